/* Go through a function's loops, outermost first, and vectorize those that Weft should take. */
#include "vectorize/vectorize.h"

#include "bridge/ir.h"
#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "target/function_options.h"
#include "vectorize/choose/compaction.h"
#include "vectorize/choose/contest.h"
#include "vectorize/choose/entry.h"
#include "vectorize/choose/triage.h"
#include "vectorize/depend/serial_accesses.h"
#include "vectorize/emit/storage.h"
#include "vectorize/math/math.h"
#include "vectorize/winners.h"

/* LLVM's later passes take more than linear time in the size of a function. */
enum { MAX_LOOPS = 1000, MAX_LOOPS_UNASKED = 250 };
enum { MAX_EMITTED_ALONE = 16, MAX_AT_FULL_SIZE = 64 };

typedef VEC(LLVMBasicBlockRef) HeaderVec;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMValueRef function;
    bool takes_unasked;
    Contest contest;
    HeaderVec pending; /* loops are named by header, since vectorizing one renews the analyses */
    Winners winners;
    unsigned vectorized;
    bool has_changed;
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

/* Returns whether Weft is to vectorize the loop, and explains it if it cannot. */
static bool decide(Walk *walk, Verdict *verdict) {
    bool is_asked = is_directed(&verdict->request);
    if (!is_asked && ir_loop_child_count(verdict->loop) == 0 && !is_beyond_llvm(verdict))
        return false;
    if (walk->vectorized >= (is_asked ? MAX_LOOPS : MAX_LOOPS_UNASKED))
        refuse(verdict->plan, REFUSED_LIMIT, NULL,
               "%u loops of this function are vectorized already", walk->vectorized);
    *verdict = judge_prepared_loop(*verdict);
    if (!is_asked || verdict->request.is_optional)
        hold_contest(&walk->contest, verdict);
    if (is_refused(verdict->plan)) {
        explain_refusal(verdict, withdraw_directive(walk, verdict));
        return false;
    }
    return !(is_asked && is_left_to_llvm(verdict)) && bisect_allows_loop(verdict);
}

/* Returns whether the loop was vectorized. */
static bool visit_loop(Walk *walk, IrLoop *loop) {
    walk->has_changed |= mark_serial_accesses(walk->analyses, loop);
    Request request = read_request(loop);
    if (request.is_forbidden ||
        !(is_directed(&request) || (walk->takes_unasked && may_take_unasked(loop))))
        return false;

    walk->has_changed |= join_rows(&walk->contest, loop, walk->takes_unasked);
    request.is_among_many = walk->vectorized >= MAX_AT_FULL_SIZE;
    Arena *arena = arena_new();
    bool may_split = allows_vector_math(&request) && !request.options.exact_math;
    StandIns stand_ins = may_split ? split_sincos(arena, walk->analyses, loop) : (StandIns){0};
    Verdict verdict = prepare_loop(arena, walk->analyses, loop, request);
    bool is_taken = decide(walk, &verdict);
    (is_taken ? keep_stand_ins : drop_stand_ins)(stand_ins);
    if (is_taken) {
        speculation_resume(verdict.speculation);
        consider_compaction(&verdict);
        plan_entry(&verdict);
        speculation_restore_loop(verdict.speculation);
        set_short_nest_apart(&verdict);
        add_winner(&walk->winners, &verdict);
        walk->vectorized++;
        walk->has_changed = true;
    }
    /* The end of a speculation discards analyses that waiting plans refer to. */
    bool may_wait = !verdict.speculation && !walk->contest.has_stale_evolution &&
                    walk->vectorized > MAX_EMITTED_ALONE &&
                    (!is_taken || let_winner_wait(&walk->winners));
    if (!may_wait)
        emit_winners(&walk->winners);
    end_contest(&walk->contest, &verdict);
    if (!may_wait)
        release_winners(&walk->winners);
    if (!is_taken)
        arena_free(arena);
    return is_taken;
}

static void stop_waiting(Walk *walk) {
    emit_winners(&walk->winners);
    release_winners(&walk->winners);
}

static bool walk_function(LLVMValueRef function, Analyses *analyses, bool takes_unasked) {
    if (!options_of(function).vectorize)
        return false;
    Arena *arena = arena_new();
    Walk walk = {arena,
                 analyses,
                 function,
                 takes_unasked,
                 .contest = {.arena = arena, .analyses = analyses},
                 .winners = {.arena = arena}};
    for (unsigned i = ir_function_loop_count(analyses, function); i-- > 0;)
        vec_push(arena, &walk.pending, ir_loop_header(ir_function_loop(analyses, function, i)));

    while (walk.pending.count > 0) {
        LLVMBasicBlockRef header = vec_pop(&walk.pending);
        if (winners_depend_on(&walk.winners, ir_loop_of_block(analyses, header)))
            stop_waiting(&walk);
        if (visit_loop(&walk, ir_loop_of_block(analyses, header)))
            continue;
        IrLoop *loop = ir_loop_of_block(analyses, header);
        for (unsigned i = ir_loop_child_count(loop); i-- > 0;)
            vec_push(arena, &walk.pending, ir_loop_header(ir_loop_child(loop, i)));
    }
    stop_waiting(&walk);
    if (walk.vectorized > 0) {
        ir_tidy_function(analyses, function);
        settle_storage(arena, function);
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
