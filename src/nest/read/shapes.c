/* The quick tests, which most loops fail before anything is built for them. */
#include "nest/read/reader.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/unset.h"
#include "formats/fortran_descriptor.h"
#include "formats/loop_properties.h"
#include "report/words.h"

enum { MAX_BLOCKS = 64, MAX_INSTRUCTIONS = 1200, MAX_BLOCKS_BETWEEN = 4 };

/* Calls that can set errno to one value only may run in any order. */
ErrnoEffect errno_effect(Analyses *analyses, LLVMValueRef inst) {
    const char *name = LLVMIsACallInst(inst) && ir_writes_memory(inst)
                           ? ir_library_function(analyses, inst)
                           : NULL;
    if (name && is_one_of(name, "sqrt sqrtf"))
        return ERRNO_DOMAIN;
    return name && is_one_of(name, "exp expf exp2 exp2f tanh tanhf") ? ERRNO_RANGE : ERRNO_KEPT;
}

bool is_transfer(LLVMValueRef inst) {
    return (ir_calls(inst, "llvm.memset.p0.") || ir_calls(inst, "llvm.memcpy.p0.p0.") ||
            ir_calls(inst, "llvm.memmove.p0.p0.")) &&
           LLVMIsNull(LLVMGetOperand(inst, 3));
}

bool is_stored_to(const Reader *reader, LLVMValueRef load) {
    LLVMValueRef object = underlying_object(pointer_of(load));
    vec_each (store, reader->stores)
        if (underlying_object(pointer_of(store) ?: LLVMGetOperand(store, 0)) == object)
            return true;
    return false;
}

unsigned dimension_of_stride(LLVMValueRef value) {
    enum { FIRST_OFFSET = DIMENSIONS_AT + STRIDE_AT, MAX_RANK = 7 };
    LLVMValueRef load = value ? LLVMIsALoadInst(value) : NULL;
    LLVMValueRef address = load ? LLVMIsAGetElementPtrInst(pointer_of(load)) : NULL;
    if (!address || !may_be_byte_stride(load) || LLVMGetNumOperands(address) != 2 ||
        LLVMGetGEPSourceElementType(address) != LLVMInt8TypeInContext(ir_context(load)) ||
        !LLVMIsAConstantInt(LLVMGetOperand(address, 1)))
        return 0;
    uint64_t past = LLVMConstIntGetZExtValue(LLVMGetOperand(address, 1)) - FIRST_OFFSET;
    return past % DIMENSION_BYTES == 0 && past / DIMENSION_BYTES < MAX_RANK
               ? 1 + past / DIMENSION_BYTES
               : 0;
}

/* The x87 has traps of its own. */
static bool is_plain_type(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMPointerTypeKind)
        return LLVMGetPointerAddressSpace(type) == 0;
    return kind != LLVMX86_FP80TypeKind && kind != LLVMScalableVectorTypeKind &&
           kind != LLVMTokenTypeKind && kind != LLVMX86_AMXTypeKind &&
           kind != LLVMTargetExtTypeKind;
}

static bool is_plain_call(Analyses *analyses, LLVMValueRef call) {
    if (!LLVMIsAFunction(LLVMGetCalledValue(call)) || ir_call_is_pinned(call))
        return false;
    return is_transfer(call) || ir_calls(call, "llvm.assume") ||
           ir_calls(call, "llvm.experimental.noalias.scope.decl") ||
           errno_effect(analyses, call) != ERRNO_KEPT ||
           (!ir_may_access_memory(call) && !ir_has_side_effects(call) &&
            LLVMGetNumOperandBundles(call) == 0);
}

static bool is_plain(Analyses *analyses, LLVMValueRef inst) {
    if (!is_plain_type(LLVMTypeOf(inst)))
        return false;
    if (pointer_of(inst))
        return !LLVMGetVolatile(inst) && LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic &&
               is_plain_type(LLVMTypeOf(pointer_of(inst))) &&
               is_plain_type(LLVMTypeOf(LLVMGetOperand(inst, 0)));
    if (LLVMIsACallInst(inst))
        return is_plain_call(analyses, inst);
    if (LLVMIsATerminatorInst(inst))
        return LLVMIsABranchInst(inst) &&
               (!LLVMIsConditional(inst) || LLVMGetSuccessor(inst, 0) != LLVMGetSuccessor(inst, 1));
    return !LLVMIsAAllocaInst(inst) && !ir_may_access_memory(inst) && !ir_has_side_effects(inst);
}

static LLVMValueRef obstacle_in(Analyses *analyses, LLVMBasicBlockRef block, unsigned *size) {
    each_ir_inst (inst, block) {
        ++*size;
        if (!is_plain(analyses, inst))
            return inst;
    }
    return NULL;
}

static bool ends_iteration(const IrLoop *loop, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef latch = ir_loop_latch(loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block),
                 back = LLVMGetBasicBlockTerminator(latch);
    LLVMValueRef before = LLVMGetPreviousInstruction(back);
    if (block == latch || LLVMGetNumSuccessors(branch) != 2)
        return LLVMGetNumSuccessors(branch) == 2;
    return (LLVMGetSuccessor(branch, 0) == latch || LLVMGetSuccessor(branch, 1) == latch) &&
           LLVMGetNumSuccessors(back) == 1 && (!before || LLVMIsAPHINode(before));
}

/* Jump threading may have given the way around an inner loop a copy of the test. The guard rules
 * that way out, so the test that counts is the one after the loop. */
LLVMBasicBlockRef exiting_block(Analyses *analyses, const IrLoop *loop) {
    LLVMBasicBlockRef best = NULL;
    unsigned most = 0;
    for (unsigned i = 0; ir_loop_latch(loop) && i < ir_loop_block_count(loop); i++) {
        LLVMBasicBlockRef block = ir_loop_block(loop, i);
        if (!exit_from(loop, block))
            continue;
        if (!ends_iteration(loop, block) || ir_loop_of_block(analyses, block) != loop)
            return NULL;
        unsigned loops_before = 1;
        for (unsigned j = 0; j < ir_loop_child_count(loop); j++)
            loops_before += ir_dominates(analyses, ir_loop_header(ir_loop_child(loop, j)), block);
        best = loops_before > most ? block : best;
        most = loops_before > most ? loops_before : most;
    }
    return best;
}

LLVMBasicBlockRef exit_of_loop(Analyses *analyses, const IrLoop *loop) {
    return exit_from(loop, exiting_block(analyses, loop));
}

/* Any property but these comes from a pragma or a directive, or marks a loop that Weft has made. */
bool is_marked_loop(IrLoop *loop) {
    static const char harmless[] = "llvm.loop.mustprogress llvm.loop.unroll.disable "
                                   "llvm.loop.peeled.count llvm.loop.unswitch.* "
                                   "llvm.loop.estimated_trip_count intel.optreport* " LOOP_NO_FUSION
                                   " " LOOP_DISTRIBUTE " " LOOP_BLOCK;
    LLVMMetadataRef id = ir_loop_id(loop);
    for (unsigned i = 1; i < md_count(id); i++) {
        const char *name = md_text(md_operand(md_operand(id, i), 0));
        if (name && !is_one_of(name, harmless))
            return true;
    }
    return false;
}

static const char *objection_to_shape(Analyses *analyses, IrLoop *nest, IrLoop *loop,
                                      unsigned depth) {
    if (depth == MAX_NEST_DEPTH)
        return "it is too deep";
    if (is_marked_loop(loop))
        return "a pragma or a directive marks one of its loops";
    if (!exiting_block(analyses, loop))
        return "one of its loops can be left early";
    if (!only_way_into(analyses, ir_loop_header(loop)))
        return "one of its loops has several ways in";
    if (may_have_unset_trips(analyses, loop, nest))
        return "one of its loops may be skipped, and its size may then be unset";
    const char *objection = NULL;
    for (unsigned i = 0; !objection && i < ir_loop_child_count(loop); i++)
        objection = objection_to_shape(analyses, nest, ir_loop_child(loop, i), depth + 1);
    return objection;
}

const char *objection_to_loop(Arena *arena, Analyses *analyses, IrLoop *loop) {
    if (ir_loop_block_count(loop) > MAX_BLOCKS)
        return "it is too large";
    unsigned size = 0;
    each_loop_block (block, loop) {
        LLVMValueRef obstacle = obstacle_in(analyses, block, &size);
        if (obstacle && ir_calls(obstacle, "llvm.lifetime"))
            return "it declares an array";
        if (obstacle && (LLVMIsACallInst(obstacle) || LLVMIsAInvokeInst(obstacle)))
            return arena_format(arena, "%s may have effects", words_for_call(arena, obstacle));
        if (obstacle && LLVMIsATerminatorInst(obstacle))
            return "it has a switch or a computed jump";
        if (obstacle && LLVMIsAAllocaInst(obstacle))
            return "it declares an array";
        if (obstacle)
            return "it has a volatile or atomic access, or a long double";
    }
    return size > MAX_INSTRUCTIONS ? "it is too large"
                                   : objection_to_shape(analyses, loop, loop, 0);
}

bool has_store(IrLoop *loop) {
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (ir_writes_memory(inst))
                return true;
    return false;
}

static bool is_changing_row(const IrLoop *loop, LLVMValueRef row) {
    if (is_header_phi(loop, row))
        return ir_loop_latch(loop) && is_header_phi(loop, value_at_latch(loop, row));
    if (!LLVMIsALoadInst(row) || !is_in(loop, row))
        return false;
    LLVMValueRef entry = pointer_of(row);
    if (!LLVMIsAGetElementPtrInst(entry))
        return is_header_phi(loop, entry);
    for (int i = 1; i < LLVMGetNumOperands(entry); i++)
        if (is_in(loop, LLVMGetOperand(entry, i)))
            return true;
    return false;
}

bool writes_changing_row(IrLoop *loop) {
    each_loop_block (block, loop) {
        each_ir_inst (inst, block) {
            LLVMValueRef row = LLVMIsAStoreInst(inst) ? underlying_object(pointer_of(inst)) : NULL;
            if (row && !is_in(loop, row) && is_changing_row(ir_loop_parent(loop), row))
                return true;
        }
    }
    return false;
}

bool has_effectful_call(Analyses *analyses, IrLoop *loop) {
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++)
        each_ir_inst (inst, ir_loop_block(loop, i))
            if (i >= MAX_BLOCKS || LLVMIsAInvokeInst(inst) ||
                (LLVMIsACallInst(inst) && !ir_calls(inst, "llvm.") && ir_has_side_effects(inst) &&
                 !ir_library_function(analyses, inst)))
                return true;
    return false;
}

static bool extend_way(Arena *arena, Analyses *analyses, LLVMBasicBlockRef block, IrLoop *next,
                       IrBlockVec *way) {
    unsigned size = 0;
    if (block == ir_loop_header(next))
        return true;
    IrLoop *around = ir_loop_of_block(analyses, block);
    if (way->count == MAX_BLOCKS_BETWEEN || around != ir_loop_parent(next) ||
        (around && block == ir_loop_header(around)) || obstacle_in(analyses, block, &size))
        return false;
    vec_push(arena, way, block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (extend_way(arena, analyses, LLVMGetSuccessor(branch, i), next, way))
            return true;
    way->count--;
    return false;
}

bool find_way_between(Arena *arena, Analyses *analyses, IrLoop *loop, IrLoop *next,
                      IrBlockVec *way) {
    return extend_way(arena, analyses, exit_of_loop(analyses, loop), next, way);
}
