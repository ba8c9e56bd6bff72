/* Keep LLVM's vectorizer from trusting a `restrict` promise for longer than it was made.
 *
 *     for (i...) for (j...) copy(&a[i + 1], &a[i]);
 *
 * Inlining `copy` puts its accesses in alias scopes, and leaves a declaration to say that they hold
 * for one call. LLVM may then move the accesses out of the inner loop and delete that loop, with
 * the declaration in it. Its vectorizer takes a scope that a loop does not declare to hold across
 * all iterations. So a scope that has lost its declaration is dropped, wherever it is all that
 * keeps two accesses apart. */
#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "repair/repair.h"
#include "support/map.h"
#include "target/function_options.h"

/* Past this many accesses in a scope, any two are taken to overlap. */
enum { MAX_COMPARED = 64 };

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMValueRef function;
    unsigned scope_kind, noalias_kind;
    Map declarations; /* a scope to a ValueVec */
} Scopes;

static bool is_declaration(LLVMValueRef inst) {
    return ir_calls(inst, "llvm.experimental.noalias.scope.decl");
}

static void add_to_each(Arena *arena, Map *map, LLVMMetadataRef scopes, LLVMValueRef inst) {
    for (unsigned i = 0; i < md_count(scopes); i++) {
        ValueVec *insts = map_get(map, md_operand(scopes, i)) ?: NEW(arena, ValueVec);
        vec_push(arena, insts, inst);
        map_put(arena, map, md_operand(scopes, i), insts);
    }
}

/* A declaration in an inner loop does not count: that loop may be about to go. */
static bool is_declared_for(const Scopes *scopes, LLVMMetadataRef scope, IrLoop *loop) {
    const ValueVec *declarations = map_get(&scopes->declarations, scope);
    for (unsigned i = 0; declarations && i < declarations->count; i++) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(declarations->items[i]);
        if (ir_loop_of_block(scopes->analyses, block) == loop ||
            ir_dominates(scopes->analyses, block, ir_loop_header(loop)))
            return true;
    }
    return false;
}

static bool conflicts_with_any(const Scopes *scopes, LLVMValueRef access, const ValueVec *others) {
    vec_each (other, *others)
        if (other_index == MAX_COMPARED ||
            ((ir_writes_memory(access) || ir_writes_memory(other)) &&
             pointers_may_overlap(scopes->analyses, scopes->function, pointer_of(access), access,
                                  pointer_of(other), other)))
            return true;
    return false;
}

/* `members` maps each scope to the loop's accesses that are in it. */
static bool drop_lost_scopes(Scopes *scopes, IrLoop *loop, const Map *members,
                             LLVMValueRef access) {
    LLVMMetadataRef avoided = md_attached(access, scopes->noalias_kind);
    VEC(LLVMMetadataRef) kept = {0};
    for (unsigned i = 0; i < md_count(avoided); i++) {
        LLVMMetadataRef scope = md_operand(avoided, i);
        const ValueVec *others = map_get(members, scope);
        if (!others || is_declared_for(scopes, scope, loop) ||
            !conflicts_with_any(scopes, access, others))
            vec_push(scopes->arena, &kept, scope);
    }
    if (kept.count == md_count(avoided))
        return false;
    md_attach(access, scopes->noalias_kind,
              kept.count ? LLVMMDNodeInContext2(ir_context(access), kept.items, kept.count) : NULL);
    return true;
}

/* LLVM vectorizes only a loop that has no other inside, or none that it cannot delete first. */
static bool mend_loop(Scopes *scopes, IrLoop *loop) {
    ValueVec accesses = {0};
    Map members = {0};
    each_loop_block (block, loop) {
        bool is_own = ir_loop_of_block(scopes->analyses, block) == loop;
        each_ir_inst (inst, block) {
            if (!is_own && LLVMIsAStoreInst(inst))
                return false;
            if (is_own && pointer_of(inst)) {
                vec_push(scopes->arena, &accesses, inst);
                add_to_each(scopes->arena, &members, md_attached(inst, scopes->scope_kind), inst);
            }
        }
    }
    bool changed = false;
    vec_each (access, accesses)
        changed |= drop_lost_scopes(scopes, loop, &members, access);
    return changed;
}

static bool survey_function(Scopes *scopes) {
    bool has_scopes = false;
    each_ir_block (block, scopes->function) {
        each_ir_inst (inst, block) {
            has_scopes |= md_attached(inst, scopes->scope_kind) != NULL;
            if (is_declaration(inst))
                add_to_each(scopes->arena, &scopes->declarations,
                            LLVMValueAsMetadata(LLVMGetOperand(inst, 0)), inst);
        }
    }
    return has_scopes;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!options_of(function).vectorize)
        return false;
    LLVMContextRef context = ir_context(function);
    Scopes scopes = {arena_new(), analyses, function, .scope_kind = md_kind(context, "alias.scope"),
                     .noalias_kind = md_kind(context, "noalias")};
    VEC(IrLoop *) loops = {0};
    unsigned count = survey_function(&scopes) ? ir_function_loop_count(analyses, function) : 0;
    for (unsigned i = 0; i < count; i++)
        vec_push(scopes.arena, &loops, ir_function_loop(analyses, function, i));

    bool changed = false;
    vec_each (loop, loops) {
        for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
            vec_push(scopes.arena, &loops, ir_loop_child(loop, i));
        /* The scopes that LLVM's own run-time checks justify never had a declaration. */
        if (!loop_id_number(ir_loop_id(loop), LOOP_IS_VECTORIZED, 0))
            changed |= mend_loop(&scopes, loop);
    }
    arena_free(scopes.arena);
    return changed;
}

const IrPass pass_alias_scopes = {.name = "weft-alias-scopes", .run_on_function = run};
