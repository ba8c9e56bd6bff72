/* Go through a function's loops, outermost first, and vectorize those that Weft should take. */
#include "vectorize/vectorize.h"

#include "bridge/ir.h"
#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "target/function_options.h"
#include "vectorize/choose/compaction.h"
#include "vectorize/choose/entry.h"
#include "vectorize/choose/jam.h"
#include "vectorize/choose/levels.h"
#include "vectorize/choose/rival.h"
#include "vectorize/choose/short_nests.h"
#include "vectorize/choose/triage.h"
#include "vectorize/choose/trials.h"
#include "vectorize/cost/search.h"
#include "vectorize/emit/storage.h"
#include "vectorize/exits/exits.h"
#include "vectorize/explain/diagnostics.h"
#include "vectorize/judge/judge.h"
#include "vectorize/legality/serial_accesses.h"
#include "vectorize/math/sincos.h"
#include "vectorize/ordered/ordered.h"
#include "vectorize/winners.h"

/* LLVM's later passes take more than linear time in the size of a function. */
enum { MAX_LOOPS = 1000, MAX_LOOPS_UNASKED = 250 };
enum { MAX_SEARCHES = 8 }; /* a function with more is a parser, whose searches are short */
enum { MAX_EMITTED_ALONE = 16, MAX_AT_FULL_SIZE = 64 };

typedef VEC(LLVMBasicBlockRef) HeaderVec;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMValueRef function;
    bool takes_unasked;
    bool is_rehearsal;    /* of a scratch function: nothing is explained or emitted */
    const char *obstacle; /* that the rehearsal met */
    Levels levels;
    HeaderVec pending; /* loops are named by header, since vectorizing one renews the analyses */
    Winners winners;
    unsigned vectorized, searches;
    LLVMBasicBlockRef rewritten; /* the header of the last loop to be so; or null */
    bool has_changed;
    unsigned copied; /* instructions, to try rewrites and splits on */
} Walk;

/* Returns whether LLVM's vectorizer is now sure to leave the loop alone, or get it right unaided.
 */
static bool withdraw_directive(Walk *walk, const Verdict *verdict) {
    if (!verdict->request.is_demanded || !should_withdraw_directive(verdict))
        return false;
    LLVMContextRef context = verdict->plan->context;
    LLVMMetadataRef id = ir_loop_id(verdict->loop);
    id = loop_id_without(context, id, LOOP_PARALLEL_ACCESSES);
    id = loop_id_without(context, id, "llvm.loop.vectorize.");
    id = loop_id_without(context, id, "weft.loop.");
    ir_loop_set_id(verdict->loop, id);
    walk->has_changed = true;
    return true;
}

static bool bisect_allows_loop(const Verdict *verdict) {
    SourcePlace place = verdict->request.place;
    return bisect_allows(verdict->plan->context, pass_vectorize.name,
                         arena_format(verdict->plan->arena, "loop at %s:%u in %s", place.file,
                                      place.line, ir_name(verdict->plan->function)));
}

/* Sincos has a vector form only once it is split, which waits until lanes are known to be legal. */
static bool splits_sincos(Walk *walk, const Verdict *verdict) {
    LLVMValueRef culprit = verdict->plan->refusal.culprit;
    bool is_legal = verdict->scalar_plan || (culprit && is_sincos(walk->analyses, culprit));
    return is_legal && allows_vector_math(&verdict->request) &&
           !verdict->request.options.exact_math &&
           split_sincos(verdict->plan->arena, walk->analyses, verdict->loop);
}

static Verdict judge(Walk *walk, Verdict prepared) {
    if (walk->vectorized >= (is_directed(&prepared.request) ? MAX_LOOPS : MAX_LOOPS_UNASKED))
        refuse(prepared.plan, REFUSED_LIMIT, NULL,
               "%u loops of this function are vectorized already", walk->vectorized);
    if (prepared.plan->search && walk->searches >= MAX_SEARCHES && !is_directed(&prepared.request))
        refuse(prepared.plan, REFUSED_LIMIT, NULL,
               "%u searches of this function are vectorized already", walk->searches);
    Verdict verdict = judge_prepared_loop(prepared);
    if (!splits_sincos(walk, &verdict))
        return verdict;
    walk->has_changed = true;
    return judge_loop(verdict.plan->arena, walk->analyses, verdict.loop, verdict.request);
}

static bool is_better_under_llvm(Walk *walk, const Verdict *verdict) {
    const Request *request = &verdict->request;
    if (ir_loop_child_count(verdict->loop) > 0 || request->options.vector_lanes > 1 ||
        (is_directed(request) && !is_safe_with_llvm(verdict)))
        return false;
    /* Clang would not have vectorized this, and LLVM does not ask whether traps are on. */
    if (ir_loop_header(verdict->loop) == walk->rewritten || is_back_of_split(verdict->loop))
        return false;
    if (loop_id_property(ir_loop_id(verdict->loop), LOOP_OPENED))
        return !is_directed(request) && !loop_id_property(ir_loop_id(verdict->loop), LOOP_ROUND) &&
               cost_when_packed(verdict->plan) < REQUIRED_GAIN * verdict->candidates.items[0].cost;
    /* Clang's own pragma, with nothing vouched for, keeps the meaning that it always had. */
    if (is_directed(request) && !is_vouched(request))
        return true;
    /* It takes only searches that are known to stay inside their arrays. */
    if (verdict->plan->search && !has_constant_bound(verdict->plan))
        return false;
    double cost = cost_under_llvm(verdict);
    explain_rival(verdict, cost);
    return cost < REQUIRED_GAIN * verdict->candidates.items[0].cost;
}

/* LLVM gets a plain innermost loop next, and names an obstacle that the user can remove. That helps
 * more than to hear that Weft's way round it does not pay. */
static bool is_llvms_to_explain(const Verdict *verdict) {
    return !is_directed(&verdict->request) && ir_loop_child_count(verdict->loop) == 0 &&
           verdict->plan->searched.count == 0;
}

/* Returns whether Weft is to vectorize a judged loop, and explains it if it cannot. */
static bool decide(Walk *walk, Verdict *verdict) {
    if (has_choice(&verdict->request) && !is_refused(verdict->plan))
        compare_levels(&walk->levels, verdict);
    if (is_refused(verdict->plan)) {
        if (walk->is_rehearsal)
            walk->obstacle = arena_format(walk->arena, "%s", verdict->plan->refusal.reason);
        else if (!is_llvms_to_explain(verdict))
            explain_refusal(verdict, withdraw_directive(walk, verdict));
        return false;
    }
    if (is_better_under_llvm(walk, verdict))
        return false;
    if (has_choice(&verdict->request))
        consider_jam(verdict);
    return bisect_allows_loop(verdict);
}

static void take(Walk *walk, Verdict *verdict) {
    if (walk->is_rehearsal) {
        arena_free(verdict->plan->arena);
        return;
    }
    consider_compaction(verdict);
    plan_entry(verdict);
    set_short_nest_apart(verdict);
    add_winner(&walk->winners, verdict);
    walk->searches += verdict->plan->search != NULL;
    walk->has_changed = true;
    if (++walk->vectorized <= MAX_EMITTED_ALONE || !let_winner_wait(&walk->winners))
        emit_winners(&walk->winners);
}

static void rewrite_and_revisit(Walk *walk, LLVMBasicBlockRef header, Rewriting rewriting) {
    emit_winners(&walk->winners);
    Arena *arena = arena_new();
    header = rewriting.rewrite(arena, walk->analyses, ir_loop_of_block(walk->analyses, header),
                               rewriting.has_rival);
    arena_free(arena);
    vec_push(walk->arena, &walk->pending, header);
    walk->rewritten = header;
    walk->has_changed = true;
}

static void visit_inner_loops(Walk *walk, LLVMBasicBlockRef header) {
    IrLoop *loop = ir_loop_of_block(walk->analyses, header);
    for (unsigned i = ir_loop_child_count(loop); i-- > 0;)
        vec_push(walk->arena, &walk->pending, ir_loop_header(ir_loop_child(loop, i)));
}

/* The back of the split is visited as any other loop. */
static bool take_in_parts(Walk *walk, IrLoop *loop, const Request *request) {
    if (walk->vectorized >= MAX_AT_FULL_SIZE)
        return false;
    LLVMBasicBlockRef header = ir_loop_header(loop);
    SplitChoice choice = choose_split(walk->analyses, loop, request, &walk->copied);
    if (!choice.terms.least_trips ||
        !bisect_allows(ir_context(walk->function), pass_vectorize.name, "split of a loop"))
        return false;
    if (walk->is_rehearsal)
        return true;
    emit_winners(&walk->winners);
    walk->has_changed = true;
    walk->vectorized++;
    Built built = split_loop(walk->analyses, ir_loop_of_block(walk->analyses, header), choice);
    visit_inner_loops(walk, header);
    if (built.stretch)
        visit_inner_loops(walk, built.stretch);
    for (unsigned i = 0; i < MAX_STRANDS && built.backs[i]; i++)
        vec_push(walk->arena, &walk->pending, built.backs[i]);
    if (!built.front)
        return true;
    Arena *arena = arena_new();
    Verdict verdict = judge_part(arena, walk->analyses, built.front, request);
    if (is_refused(verdict.plan))
        arena_free(arena);
    else
        take(walk, &verdict);
    return true;
}

static void take_in_rounds(Walk *walk, LLVMBasicBlockRef header) {
    if (walk->is_rehearsal)
        return;
    emit_winners(&walk->winners);
    add_rounds(walk->analyses, ir_loop_of_block(walk->analyses, header));
    visit_inner_loops(walk, header);
    walk->has_changed = true;
}

/* Returns whether the loop was vectorized. */
static bool visit_loop(Walk *walk, LLVMBasicBlockRef header) {
    IrLoop *loop = ir_loop_of_block(walk->analyses, header);
    walk->has_changed |= mark_serial_accesses(walk->analyses, loop);
    Request request = read_request(loop);
    request.is_among_many = walk->vectorized >= MAX_AT_FULL_SIZE;
    if (request.is_forbidden ||
        !(is_directed(&request) || (walk->takes_unasked && may_take_unasked(walk->analyses, loop))))
        return false;

    if (take_in_parts(walk, loop, &request))
        return true;
    Arena *arena = arena_new();
    Verdict verdict = judge(walk, prepare_loop(arena, walk->analyses, NULL, loop, request));
    Rewriting rewriting = find_gainful_rewrite(&verdict, &walk->copied);
    if (rewriting.rewrite && bisect_allows_loop(&verdict)) {
        arena_free(arena);
        rewrite_and_revisit(walk, header, rewriting);
        return true;
    }
    if (is_refused(verdict.plan) && walk->vectorized < MAX_AT_FULL_SIZE &&
        gains_by_rounds(&verdict, &walk->copied) && bisect_allows_loop(&verdict)) {
        arena_free(arena);
        take_in_rounds(walk, header);
        return true;
    }
    if (!decide(walk, &verdict)) {
        keep_back_from_llvm(loop);
        arena_free(arena);
        return false;
    }
    take(walk, &verdict);
    return true;
}

const char *find_obstacle(Arena *arena, Analyses *analyses, IrLoop *loop) {
    LLVMBasicBlockRef header = ir_loop_header(loop);
    Walk walk = {arena,
                 analyses,
                 LLVMGetBasicBlockParent(header),
                 .takes_unasked = true,
                 .is_rehearsal = true,
                 .obstacle = "it would be left to LLVM",
                 .levels = {.arena = arena, .analyses = analyses}};
    return visit_loop(&walk, header) ? NULL : walk.obstacle;
}

static bool walk_function(LLVMValueRef function, Analyses *analyses, bool takes_unasked) {
    if (!options_of(function).vectorize)
        return false;
    Arena *arena = arena_new();
    Walk walk = {arena,
                 analyses,
                 function,
                 takes_unasked,
                 .levels = {.arena = arena, .analyses = analyses},
                 .winners = {.arena = arena}};
    for (unsigned i = ir_function_loop_count(analyses, function); i-- > 0;)
        vec_push(arena, &walk.pending, ir_loop_header(ir_function_loop(analyses, function, i)));

    while (walk.pending.count > 0) {
        LLVMBasicBlockRef header = vec_pop(&walk.pending);
        if (winners_depend_on(&walk.winners, ir_loop_of_block(analyses, header)))
            emit_winners(&walk.winners);
        if (!visit_loop(&walk, header))
            visit_inner_loops(&walk, header);
    }
    emit_winners(&walk.winners);
    if (walk.vectorized > 0 || walk.rewritten) {
        ir_tidy_function(analyses, function);
        settle_storage(arena, function);
        allow_wide_intrinsics(function);
        ir_set_string_attribute(function, VECTORIZED_ATTRIBUTE, "");
    }
    arena_free(arena);
    return walk.has_changed;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    return walk_function(function, analyses, true);
}

static bool run_on_directives(LLVMValueRef function, Analyses *analyses) {
    return walk_function(function, analyses, false);
}

const IrPass pass_vectorize_directed = {.name = "weft-vectorize-directed",
                                        .run_on_function = run_on_directives};
const IrPass pass_vectorize = {.name = "weft-vectorize", .run_on_function = run};
