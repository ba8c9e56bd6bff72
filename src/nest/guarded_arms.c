/* Keep the clean-up after this stage from the source's guarded divisions.
 *
 *     if (sum != 0)
 *         sum += b[k] / sum;
 *
 * It could empty such an arm of its loads, and LLVM would then run the rest without the test, in
 * the very code that runs when traps are on. So those loads are volatile while it lasts. */
#include "nest/guarded_arms.h"

#include "bridge/metadata.h"
#include "depend/loops.h"

static const char PINNED[] = "weft.pinned";

static unsigned pinned_kind(LLVMValueRef function) {
    return md_kind(ir_context(function), PINNED);
}

static bool may_trap_on_operands(LLVMValueRef inst) {
    return LLVMGetInstructionOpcode(inst) == LLVMFDiv || LLVMIsAFPToSIInst(inst) ||
           LLVMIsAFPToUIInst(inst) || ir_calls(inst, "llvm.sqrt");
}

static bool is_guarded_arm(Analyses *analyses, LLVMBasicBlockRef block) {
    each_ir_inst (inst, block) {
        if (!may_trap_on_operands(inst))
            continue;
        IrLoop *loop = ir_loop_of_block(analyses, block);
        return block != (loop ? ir_loop_header(loop)
                              : LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block)));
    }
    return false;
}

/* Copies of the source's loops inherit the mark. A new nest has loads of its own. */
void note_guarded_loads(Analyses *analyses, LLVMValueRef function) {
    LLVMMetadataRef mark = LLVMMDNodeInContext2(ir_context(function), NULL, 0);
    each_ir_block (block, function) {
        if (!is_guarded_arm(analyses, block))
            continue;
        each_ir_inst (inst, block)
            if (LLVMIsALoadInst(inst) && !LLVMGetVolatile(inst))
                md_attach(inst, pinned_kind(function), mark);
    }
}

static bool set_pinned(LLVMValueRef function, bool is_pinned) {
    unsigned kind = pinned_kind(function);
    bool has_any = false;
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            if (!LLVMIsALoadInst(inst) || !md_attached(inst, kind))
                continue;
            LLVMSetVolatile(inst, is_pinned);
            if (!is_pinned)
                md_attach(inst, kind, NULL);
            has_any = true;
        }
    }
    return has_any;
}

void pin_guarded_loads(LLVMValueRef function) {
    if (set_pinned(function, true))
        ir_set_string_attribute(function, PINNED, "");
}

static bool unpin(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    if (!ir_string_attribute(function, PINNED))
        return false;
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, PINNED,
                                     sizeof PINNED - 1);
    return set_pinned(function, false);
}

const IrPass pass_unpin_guarded_loads = {
    .name = "weft-unpin-guarded-loads", .run_on_function = unpin, .is_required = true};
