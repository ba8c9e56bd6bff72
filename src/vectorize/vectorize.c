/* Go through a function's loops, outermost first, and vectorize those that Weft should take. */
#include "vectorize/vectorize.h"

#include "bridge/ir.h"
#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "vectorize/file_options.h"
#include "vectorize/triage.h"

typedef VEC(LLVMBasicBlockRef) HeaderVec;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMValueRef function;
    HeaderVec pending; /* loops are named by header, since vectorizing one renews the analyses */
    bool has_vectorized, has_changed;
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

/* Returns whether the loop was vectorized. */
static bool visit_loop(Walk *walk, IrLoop *loop) {
    Request request = read_request(loop);
    if (request.is_forbidden || !is_directed(&request))
        return false;

    Arena *arena = arena_new();
    Verdict verdict = judge_loop(arena, walk->analyses, loop, request);
    bool is_taken = !is_refused(verdict.plan) && !is_left_to_llvm(&verdict);
    if (is_refused(verdict.plan))
        explain_refusal(&verdict, withdraw_directive(walk, &verdict));
    if (is_taken) {
        Emission emission =
            emit_candidate(&verdict.candidates.items[0], verdict.target, verdict.dependences);
        explain_success(&verdict, &emission);
        ir_remove_unreachable_blocks(walk->analyses, walk->function);
        walk->has_vectorized = walk->has_changed = true;
    }
    arena_free(arena);
    return is_taken;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!options_of(function).vectorize)
        return false;
    Walk walk = {arena_new(), analyses, function, .pending = {0}};
    for (unsigned i = ir_function_loop_count(analyses, function); i-- > 0;)
        vec_push(walk.arena, &walk.pending,
                 ir_loop_header(ir_function_loop(analyses, function, i)));

    while (walk.pending.count > 0) {
        IrLoop *loop = ir_loop_of_block(analyses, vec_pop(&walk.pending));
        if (visit_loop(&walk, loop))
            continue;
        for (unsigned i = ir_loop_child_count(loop); i-- > 0;)
            vec_push(walk.arena, &walk.pending, ir_loop_header(ir_loop_child(loop, i)));
    }
    if (walk.has_vectorized) {
        ir_tidy_function(analyses, function);
        ir_set_string_attribute(function, VECTORIZED_ATTRIBUTE, "");
    }
    arena_free(walk.arena);
    return walk.has_changed;
}

const IrPass pass_vectorize = {.name = "weft-vectorize", .run_on_function = run};
