#include "vectorize/choose/excerpt.h"

#include "bridge/cloning.h"
#include "bridge/memory.h"
#include "bridge/profiles.h"
#include "depend/loops.h"
#include "support/map.h"

#include <math.h>

enum { DEEPEST_INPUT = 12, FARTHEST_GUARD = 16 };

typedef struct {
    Arena *arena;
    Analyses *analyses;
    const IrLoop *loop;
    LLVMValueRef function;
    LLVMBasicBlockRef preheader;
    LLVMBuilderRef inputs, body; /* the first stays at the end of the entry */
    Map copies;                  /* of values and of blocks */
} Copier;

static LLVMBasicBlockRef start_block(const Copier *copier) {
    LLVMBasicBlockRef block =
        LLVMAppendBasicBlockInContext(ir_context(copier->function), copier->function, "");
    LLVMPositionBuilderAtEnd(copier->body, block);
    return block;
}

static LLVMValueRef unknown(const Copier *copier, LLVMTypeRef type) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(LLVMGetTypeContext(type), 0);
    LLVMValueRef load = LLVMBuildLoad2(copier->inputs, type, LLVMConstNull(pointer), "");
    LLVMSetVolatile(load, true);
    return load;
}

static LLVMValueRef copy_of(Copier *copier, LLVMValueRef value, unsigned depth);

/* A pointer still points into its object, for alias analysis. */
static LLVMValueRef stand_in_for(Copier *copier, LLVMValueRef value) {
    LLVMValueRef object = type_is_pointer(LLVMTypeOf(value)) ? underlying_object(value) : value;
    if (object == value || LLVMTypeOf(object) != LLVMTypeOf(value))
        return unknown(copier, LLVMTypeOf(value));
    LLVMContextRef context = ir_context(value);
    LLVMValueRef offset = unknown(copier, LLVMInt64TypeInContext(context));
    return LLVMBuildGEP2(copier->inputs, LLVMInt8TypeInContext(context), copy_of(copier, object, 1),
                         &offset, 1, "");
}

static LLVMValueRef copy_of(Copier *copier, LLVMValueRef value, unsigned depth) {
    LLVMValueRef copy = map_get(&copier->copies, value);
    if (copy || !LLVMIsAInstruction(value))
        return copy ?: value;
    if (depth == 0 || LLVMIsAPHINode(value) || LLVMIsATerminatorInst(value) ||
        LLVMIsALandingPadInst(value)) {
        copy = stand_in_for(copier, value);
    } else {
        copy = LLVMInstructionClone(value);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LLVMSetOperand(copy, i, copy_of(copier, LLVMGetOperand(value, i), depth - 1));
        LLVMInsertIntoBuilder(copier->inputs, copy);
    }
    map_put(copier->arena, &copier->copies, value, copy);
    return copy;
}

/* A twin uses the original's operands until it is connected. */
static bool is_used_outside(const IrLoop *loop, LLVMValueRef inst) {
    each_ir_use (use, inst) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_in(loop, user) && ir_function_of(user) == ir_function_of(inst))
            return true;
    }
    return false;
}

/* It uses the loop's results, so that they are as hard to vectorize as in the original. */
static LLVMBasicBlockRef add_exit(Copier *copier, LLVMBasicBlockRef from) {
    LLVMBasicBlockRef exit = start_block(copier);
    for (LLVMBasicBlockRef block = from; block && ir_loop_contains(copier->loop, block);
         block = ir_immediate_dominator(copier->analyses, block))
        each_ir_inst (inst, block)
            if (is_used_outside(copier->loop, inst))
                LLVMBuildFreeze(copier->body, map_get(&copier->copies, inst), "");
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(copier->function));
    LLVMBuildRet(copier->body, type_is_void(type) ? NULL : LLVMGetPoison(type));
    return exit;
}

static void copy_block(Copier *copier, LLVMBasicBlockRef block) {
    map_put(copier->arena, &copier->copies, block, start_block(copier));
    each_ir_inst (inst, block) {
        LLVMValueRef twin = LLVMIsAPHINode(inst) ? LLVMBuildPhi(copier->body, LLVMTypeOf(inst), "")
                                                 : LLVMInstructionClone(inst);
        if (!LLVMIsAPHINode(inst))
            LLVMInsertIntoBuilder(copier->body, twin);
        else if (LLVMCanValueUseFastMathFlags(inst))
            LLVMSetFastMathFlags(twin, LLVMGetFastMathFlags(inst));
        map_put(copier->arena, &copier->copies, inst, twin);
    }
}

static void connect_phi(Copier *copier, LLVMValueRef phi) {
    LLVMValueRef twin = map_get(&copier->copies, phi), start = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = copy_of(copier, LLVMGetIncomingValue(phi, i), DEEPEST_INPUT);
        LLVMBasicBlockRef from = map_get(&copier->copies, LLVMGetIncomingBlock(phi, i));
        if (from)
            ir_add_incoming(twin, value, from);
        else
            start = !start || start == value ? value : unknown(copier, LLVMTypeOf(phi));
    }
    if (start)
        ir_add_incoming(twin, start, copier->preheader);
}

static void connect(Copier *copier, LLVMValueRef inst) {
    LLVMValueRef twin = map_get(&copier->copies, inst);
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);
        LLVMValueRef copy = copy_of(copier, operand, DEEPEST_INPUT);
        if (copy == operand && LLVMValueIsBasicBlock(operand))
            copy = LLVMBasicBlockAsValue(add_exit(copier, LLVMGetInstructionParent(inst)));
        LLVMSetOperand(twin, i, copy);
    }
}

/* The tests on the way to the loop tell LLVM the range of its counter. */
static void copy_guards(Copier *copier, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef next = copier->preheader, exit = add_exit(copier, NULL);
    for (unsigned i = 0; block && i < FARTHEST_GUARD; i++) {
        LLVMBasicBlockRef from = only_way_into(copier->analyses, block);
        LLVMValueRef branch = from ? LLVMGetBasicBlockTerminator(from) : NULL;
        if (branch && LLVMIsConditional(branch)) {
            LLVMValueRef test = copy_of(copier, LLVMGetCondition(branch), DEEPEST_INPUT);
            bool holds = LLVMGetSuccessor(branch, 0) == block;
            LLVMBasicBlockRef guard = start_block(copier);
            LLVMBuildCondBr(copier->body, test, holds ? next : exit, holds ? exit : next);
            next = guard;
        }
        block = ir_immediate_dominator(copier->analyses, block);
    }
    LLVMBuildBr(copier->inputs, next);
}

Excerpt excerpt_of(Arena *arena, Analyses *analyses, const IrLoop *loop) {
    LLVMBasicBlockRef header = ir_loop_header(loop);
    LLVMValueRef original = LLVMGetBasicBlockParent(header);
    LLVMValueRef function = ir_scratch_function(original);
    LLVMContextRef context = ir_context(original);
    Copier copier = {arena,
                     analyses,
                     loop,
                     function,
                     .inputs = LLVMCreateBuilderInContext(context),
                     .body = LLVMCreateBuilderInContext(context)};
    LLVMPositionBuilderAtEnd(copier.inputs, start_block(&copier));
    copier.preheader = start_block(&copier);
    for (unsigned i = 0; i < LLVMCountParams(original); i++)
        map_put(arena, &copier.copies, LLVMGetParam(original, i), LLVMGetParam(function, i));

    each_loop_block (block, loop)
        copy_block(&copier, block);
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            (LLVMIsAPHINode(inst) ? connect_phi : connect)(&copier, inst);
    LLVMPositionBuilderAtEnd(copier.body, copier.preheader);
    LLVMBuildBr(copier.body, map_get(&copier.copies, header));
    copy_guards(&copier, header);
    LLVMDisposeBuilder(copier.inputs);
    LLVMDisposeBuilder(copier.body);

    /* With a profile, LLVM takes a function that has no count for a cold one. */
    int64_t calls = ir_entry_count(original);
    if (calls >= 0) {
        double starts = ir_block_frequency(analyses, ir_immediate_dominator(analyses, header));
        ir_set_entry_count(function, (uint64_t)fmin(ceil((double)calls * starts), 0x1p62));
    }
    return (Excerpt){function, map_get(&copier.copies, header)};
}
