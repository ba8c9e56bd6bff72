#include "vectorize/steady/registers.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/rewrite.h"
#include "depend/clobbers.h"

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    LLVMBasicBlockRef certain;
    LLVMBuilderRef builder;
    LLVMValueRef place; /* that instructions are hoisted ahead of */
} Keeper;

/* The one value that a phi can have, or null. */
static LLVMValueRef only_value(LLVMValueRef phi) {
    LLVMValueRef found = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (value != phi && found && value != found)
            return NULL;
        found = value == phi ? found : value;
    }
    return found;
}

static bool fold_phi(LLVMValueRef phi) {
    LLVMValueRef value = only_value(phi);
    if (!value)
        return false;
    LLVMReplaceAllUsesWith(phi, value);
    LLVMInstructionEraseFromParent(phi);
    return true;
}

static void hoist(const Keeper *k, LLVMValueRef inst) {
    ir_drop_promises(inst);
    LLVMInstructionRemoveFromParent(inst);
    LLVMPositionBuilderBefore(k->builder, k->place);
    LLVMInsertIntoBuilder(k->builder, inst);
}

static bool updates(const Keeper *k, LLVMValueRef store, LLVMValueRef load) {
    LLVMBasicBlockRef reader = LLVMGetInstructionParent(load),
                      writer = LLVMGetInstructionParent(store);
    return LLVMIsAStoreInst(store) && is_simple_access(store) &&
           pointer_of(store) == pointer_of(load) &&
           LLVMTypeOf(LLVMGetOperand(store, 0)) == LLVMTypeOf(load) && reader != writer &&
           ir_dominates(k->analyses, reader, writer) &&
           ir_loop_of_block(k->analyses, writer) == k->loop &&
           runs_in_every_iteration(k->analyses, k->loop, store);
}

static void carry(const Keeper *k, LLVMValueRef load, LLVMValueRef store) {
    LLVMBasicBlockRef header = ir_loop_header(k->loop);
    LLVMPositionBuilderBefore(k->builder, LLVMGetFirstInstruction(header));
    LLVMValueRef phi = LLVMBuildPhi(k->builder, LLVMTypeOf(load), "");
    LLVMReplaceAllUsesWith(load, phi);
    ir_add_incoming(phi, load, only_way_into(k->analyses, header));
    ir_add_incoming(phi, LLVMGetOperand(store, 0), ir_loop_latch(k->loop));
}

/* LLVM takes what a reference leads to for readable even after a call has freed it. But the latch
 * has just run, after any call. */
static bool can_load_early(const Keeper *k, LLVMValueRef load) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(load);
    bool is_alive = block == ir_loop_latch(k->loop) ||
                    LLVMIsAGlobalVariable(underlying_object(pointer_of(load)));
    return ir_dominates(k->analyses, block, k->certain) || (is_alive && ir_can_speculate(load));
}

static bool keep_load(const Keeper *k, LLVMValueRef load) {
    if (!is_simple_access(load) || !can_load_early(k, load))
        return false;
    ValueVec clobbers = clobbers_in_loop(k->arena, k->analyses, k->loop, load, TRUST_TYPES);
    if (clobbers.count > 1 || (clobbers.count == 1 && !updates(k, clobbers.items[0], load)))
        return false;
    if (clobbers.count == 1)
        carry(k, load, clobbers.items[0]);
    hoist(k, load);
    return true;
}

/* Floating-point arithmetic might trap ahead of its place, and counts no trips. */
static bool take_out(const Keeper *k, LLVMValueRef inst) {
    if (LLVMIsAPHINode(inst))
        return fold_phi(inst);
    bool is_plain = type_is_integer(LLVMTypeOf(inst)) || type_is_pointer(LLVMTypeOf(inst));
    for (int i = 0; is_plain && i < LLVMGetNumOperands(inst); i++)
        is_plain = !is_in(k->loop, LLVMGetOperand(inst, i)) &&
                   !type_is_float(LLVMTypeOf(LLVMGetOperand(inst, i)));
    if (is_plain && LLVMIsALoadInst(inst))
        return keep_load(k, inst);
    if (!is_plain || ir_reads_memory(inst) || !ir_can_speculate(inst))
        return false;
    hoist(k, inst);
    return true;
}

/* With no call left in the loop, LLVM would take a conditional load out of it on that same promise.
 */
static void withdraw_promise(LLVMValueRef load) {
    LLVMValueRef object = underlying_object(pointer_of(load)), function = ir_function_of(load);
    if (LLVMIsALoadInst(object))
        md_attach(object, md_kind(ir_context(load), "dereferenceable"), NULL);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (LLVMGetParam(function, i) == object)
            LLVMRemoveEnumAttributeAtIndex(function, i + 1, ir_attribute_kind("dereferenceable"));
}

void keep_in_registers(Arena *arena, Analyses *analyses, IrLoop *loop, LLVMBasicBlockRef ahead,
                       LLVMBasicBlockRef certain) {
    LLVMValueRef function = ir_loop_function(loop);
    Keeper k = {arena,
                analyses,
                loop,
                certain,
                LLVMCreateBuilderInContext(ir_context(function)),
                LLVMGetBasicBlockTerminator(ahead)};
    ValueVec insts = {0};
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            vec_push(arena, &insts, inst);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        vec_each (inst, insts) {
            if (inst && take_out(&k, inst)) {
                insts.items[inst_index] = NULL;
                has_changed = true;
            }
        }
    }
    vec_each (inst, insts)
        if (inst && LLVMIsALoadInst(inst) && !runs_in_every_iteration(analyses, loop, inst))
            withdraw_promise(inst);
    LLVMDisposeBuilder(k.builder);
    analyses_invalidate(analyses, function);
}
