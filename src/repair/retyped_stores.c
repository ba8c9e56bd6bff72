/* Keep LLVM's vectorizer from letting a store overtake an access of another type.
 *
 *     for (int i = 0; i < n; i++) count[i] = k, record[i] = x;
 *
 * Allocated memory takes the type of what is stored in it, so the two arrays may be one. LLVM takes
 * different types for different places, and runs a vector of the first stores before one of the
 * second. So an access that follows a store of another type loses its type, and LLVM checks at run
 * time that the two are apart. Scalar accesses then get their types back, so that a loop which
 * stays scalar compiles as it does with clang. */
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/scev.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "plan/plan.h"
#include "repair/repair.h"
#include "vectorize/analysis/file_options.h"

enum { MAX_STORES = 64 }; /* in a loop with more, any access is taken to follow such a store */

static const char TYPE[] = "tbaa", HIDDEN_TYPE[] = "weft.tbaa";

typedef struct {
    Analyses *analyses;
    LLVMValueRef function;
    IrLoop *loop;
    ValueVec stores;
} Body;

/* As in Weft's own loops, loads of pointers and loads from one place are trusted. */
static bool is_trusted(const Body *body, LLVMValueRef access) {
    Evolution *evolution = evolution_of(body->analyses, body->function);
    return LLVMIsALoadInst(access) &&
           (type_is_pointer(LLVMTypeOf(access)) ||
            scev_is_invariant(evolution, scev_of(evolution, pointer_of(access)), body->loop));
}

static bool comes_before(const Body *body, LLVMValueRef first, LLVMValueRef second) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(first);
    if (block != LLVMGetInstructionParent(second))
        return ir_dominates(body->analyses, block, LLVMGetInstructionParent(second));
    while (first && first != second)
        first = LLVMGetNextInstruction(first);
    return first;
}

/* A tag starts with its struct, or else with its own type. */
static LLVMMetadataRef outermost_type(LLVMValueRef access) {
    unsigned kind = LLVMGetMDKindIDInContext(ir_context(access), TYPE, sizeof TYPE - 1);
    return md_operand(md_attached(access, kind), 0);
}

static bool follows_store_of_other_type(const Body *body, LLVMValueRef access) {
    LLVMValueRef pointer = pointer_of(access);
    vec_each (store, body->stores) {
        LLVMValueRef written = pointer_of(store);
        if (outermost_type(store) != outermost_type(access) &&
            !pointers_may_overlap(body->analyses, body->function, written, store, pointer,
                                  access) &&
            pointers_may_overlap(body->analyses, body->function, written, NULL, pointer, NULL) &&
            !comes_before(body, access, store))
            return true;
    }
    return false;
}

static void find_exposed_accesses(Arena *arena, Body *body, ValueVec *exposed) {
    ValueVec accesses = {0};
    for (unsigned i = 0; i < ir_loop_block_count(body->loop); i++) {
        each_ir_inst (inst, ir_loop_block(body->loop, i)) {
            if (LLVMIsAStoreInst(inst))
                vec_push(arena, &body->stores, inst);
            if (pointer_of(inst))
                vec_push(arena, &accesses, inst);
        }
    }
    vec_each (access, accesses)
        if (!is_trusted(body, access) &&
            (body->stores.count > MAX_STORES || follows_store_of_other_type(body, access)))
            vec_push(arena, exposed, access);
}

static void move_tag(LLVMValueRef access, const char *from, const char *to) {
    LLVMContextRef context = ir_context(access);
    unsigned kind = LLVMGetMDKindIDInContext(context, from, (unsigned)strlen(from));
    LLVMMetadataRef tag = md_attached(access, kind);
    if (!tag)
        return;
    md_attach(access, kind, NULL);
    md_attach(access, LLVMGetMDKindIDInContext(context, to, (unsigned)strlen(to)), tag);
}

void restore_hidden_types(LLVMValueRef function) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (pointer_of(inst))
                move_tag(inst, HIDDEN_TYPE, TYPE);
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!options_of(function).vectorize)
        return false;
    Arena *arena = arena_new();
    ValueVec exposed = {0};
    IrLoopVec loops = innermost_loops(arena, analyses, function);
    vec_each (loop, loops)
        if (!loop_id_number(ir_loop_id(loop), LOOP_IS_VECTORIZED, 0))
            find_exposed_accesses(arena, &(Body){analyses, function, loop, {0}}, &exposed);
    vec_each (access, exposed)
        move_tag(access, TYPE, HIDDEN_TYPE);
    arena_free(arena);
    return exposed.count > 0;
}

const IrPass pass_retyped_stores = {.name = "weft-retyped-stores", .run_on_function = run};
