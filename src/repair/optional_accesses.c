/* Keep LLVM from trusting `restrict` for a place that some calls do not touch.
 *
 *     void step(const int *restrict from, int *restrict to, bool reads);
 *     for (i...) step(&a[3], &a[i], i != 3);
 *
 * The call that writes a[3] does not read it, so the promise is kept. Once `step` is inlined, LLVM
 * takes it to say that no iteration writes what another reads, and loads a[3] ahead of the loop.
 * So an access to one place loses its alias scopes, unless it runs whenever those do that they keep
 * it apart from. Fortran's arguments have the same scopes. */
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/loops.h"
#include "repair/invariance.h"
#include "repair/repair.h"
#include "support/map.h"
#include "target/function_options.h"

enum { MAX_COMPARED = 20000 }; /* in one loop; past that, any two are taken to overlap */

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    unsigned scope_kind, noalias_kind, budget;
    Map declared;      /* the scopes that hold for no more than one iteration */
    ValueVec accesses; /* that have any */
} Search;

static bool avoids(const Search *search, LLVMValueRef access, LLVMValueRef other) {
    LLVMMetadataRef own = md_attached(other, search->scope_kind);
    for (unsigned i = 0; i < md_count(own); i++)
        if (map_get(&search->declared, md_operand(own, i)) &&
            md_has_operand(md_attached(access, search->noalias_kind), md_operand(own, i)))
            return true;
    return false;
}

static bool may_meet_in_other_call(const Search *search, LLVMValueRef access, LLVMValueRef other) {
    return (ir_writes_memory(access) || ir_writes_memory(other)) &&
           (avoids(search, access, other) || avoids(search, other, access)) &&
           !ir_dominates(search->analyses, LLVMGetInstructionParent(access),
                         LLVMGetInstructionParent(other)) &&
           (!pointer_of(other) ||
            pointers_may_overlap(search->analyses, ir_function_of(access), pointer_of(access),
                                 access, pointer_of(other), other));
}

static bool is_exposed(Search *search, LLVMValueRef access) {
    if (!pointer_of(access) ||
        !may_be_invariant_from(search->loop, pointer_of(access), 0, NULL, NULL) ||
        (ir_loop_latch(search->loop) &&
         runs_in_every_iteration(search->analyses, search->loop, access)))
        return false;
    vec_each (other, search->accesses)
        if (!spend(&search->budget) || may_meet_in_other_call(search, access, other))
            return true;
    return false;
}

static void note_instruction(Search *search, LLVMValueRef inst) {
    if (ir_calls(inst, "llvm.experimental.noalias.scope.decl")) {
        LLVMMetadataRef scope = md_operand(LLVMValueAsMetadata(LLVMGetOperand(inst, 0)), 0);
        map_put(search->arena, &search->declared, scope, scope);
    } else if (md_attached(inst, search->scope_kind) || md_attached(inst, search->noalias_kind)) {
        vec_push(search->arena, &search->accesses, inst);
    }
}

/* Only LICM moves an access out of two loops, and it has then seen to the inner one. Until that
 * time the inner loop keeps its scopes, which are true of it. */
static void mend_loop(Analyses *analyses, IrLoop *loop, bool with_inner_loops) {
    LLVMContextRef context = ir_context(ir_loop_function(loop));
    Search search = {arena_new(),
                     analyses,
                     loop,
                     md_kind(context, "alias.scope"),
                     md_kind(context, "noalias"),
                     .budget = MAX_COMPARED};
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            note_instruction(&search, inst);
    vec_each (access, search.accesses) {
        bool is_inner = ir_loop_of_block(analyses, LLVMGetInstructionParent(access)) != loop;
        if (search.declared.count == 0 || (is_inner && !with_inner_loops) ||
            !is_exposed(&search, access))
            continue;
        md_attach(access, search.scope_kind, NULL);
        md_attach(access, search.noalias_kind, NULL);
    }
    arena_free(search.arena);
}

static void mend_nest(Analyses *analyses, IrLoop *loop) {
    mend_loop(analyses, loop, false);
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        mend_nest(analyses, ir_loop_child(loop, i));
}

/* Most functions have none, and are spared the analysis of their loops. */
static bool declares_scope(LLVMValueRef function, LLVMValueRef declaration) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsACallInst(inst) && LLVMGetCalledValue(inst) == declaration)
                return true;
    return false;
}

void unscope_optional_accesses(Analyses *analyses, LLVMValueRef function, IrLoop *loop) {
    LLVMValueRef declaration =
        LLVMGetNamedFunction(LLVMGetGlobalParent(function), "llvm.experimental.noalias.scope.decl");
    if (!declaration || !options_of(function).vectorize)
        return;
    if (loop)
        mend_loop(analyses, loop, true);
    else if (declares_scope(function, declaration))
        for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
            mend_nest(analyses, ir_function_loop(analyses, function, i));
}
