#include "vectorize/helpers/survey.h"

#include "bridge/inlining.h"
#include "bridge/memory.h"
#include "depend/recursion.h"
#include "plan/vector_abi.h"
#include "target/function_options.h"
#include "target/traps.h"
#include "vectorize/math/math.h"

enum { MAX_SIZE = 6000 }; /* instructions, in a loop with its helpers */
/* Bytes, which may join a frame that is live across other calls; or one of many such frames. */
enum { MAX_FRAME = 4096, MAX_RECURSIVE_FRAME = 256 };
enum { ACCESSES_FOR_EACH_OPERATION = 3, OPERATIONS_FOR_EACH_MATH_CALL = 12 };

static const Survey *survey_of_function(Surveyor *surveyor, LLVMValueRef function);

static LLVMValueRef defined_callee(LLVMValueRef inst) {
    LLVMValueRef callee = ir_callee(inst);
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

bool is_helper(Surveyor *surveyor, LLVMValueRef function) {
    return !survey_of_function(surveyor, function)->is_opaque;
}

bool calls_helper(Surveyor *surveyor, LLVMValueRef inst) {
    LLVMValueRef callee = defined_callee(inst);
    return callee && is_helper(surveyor, callee) && ir_suits_caller(surveyor->analyses, inst);
}

static void add_helper(Survey *sum, const Survey *helper, LLVMValueRef call) {
    sum->keeps_call |= is_kept_call(call);
    sum->size += helper->size;
    sum->arithmetic += helper->arithmetic;
    sum->accesses += helper->accesses;
    sum->math_calls += helper->math_calls;
    sum->frame += helper->frame;
    sum->helpers += helper->helpers + 1;
    sum->depth = helper->depth < sum->depth ? sum->depth : helper->depth + 1;
}

static void add_call(Surveyor *surveyor, Survey *sum, LLVMValueRef call) {
    if (calls_helper(surveyor, call))
        add_helper(sum, survey_of_function(surveyor, defined_callee(call)), call);
    else if (LLVMIsAMemIntrinsic(call))
        sum->accesses++;
    else if (LLVMIsAIntrinsicInst(call))
        sum->arithmetic += !ir_may_access_memory(call);
    else if (ir_calls(call, "sqrt") && calls_math_name(call))
        sum->arithmetic++;
    else if (LLVMIsACallInst(call) && calls_math_name(call))
        sum->math_calls++;
    else
        sum->is_opaque |= !is_complex_routine(call);
}

/* It has no vector form, and no anchor could keep it under its tests. */
static bool is_exotic_arithmetic(LLVMValueRef inst) {
    if (LLVMGetNumOperands(inst) == 0 || (LLVMIsACallInst(inst) && !LLVMIsAIntrinsicInst(inst)))
        return false;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(inst, 0)));
    return kind == LLVMX86_FP80TypeKind || kind == LLVMFP128TypeKind ||
           kind == LLVMBFloatTypeKind || may_trap_on_vectors(inst);
}

static void add_block(Surveyor *surveyor, Survey *sum, LLVMBasicBlockRef block) {
    each_ir_inst (inst, block) {
        if (sum->is_opaque)
            return;
        if (LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst))
            add_call(surveyor, sum, inst);
        else if (is_simple_access(inst))
            sum->accesses++;
        else if (LLVMIsAAllocaInst(inst))
            sum->frame += ir_static_alloca_bytes(inst) ?: MAX_FRAME + 1;
        else if (LLVMIsABinaryOperator(inst) || LLVMIsASelectInst(inst) || LLVMIsAFCmpInst(inst))
            sum->arithmetic++;
        else
            sum->is_opaque = ir_may_access_memory(inst);
        sum->is_opaque |= is_exotic_arithmetic(inst) || ++sum->size > MAX_SIZE ||
                          sum->frame > MAX_FRAME || sum->depth > MAX_CALL_DEPTH;
    }
}

/* The blocks from which it can return. The others are error exits, and will lie outside a loop. */
static void add_returning_blocks(Surveyor *surveyor, Survey *sum, LLVMValueRef function) {
    Arena *arena = arena_new();
    VEC(LLVMBasicBlockRef) blocks = {0};
    Map seen = {0};
    each_ir_block (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            vec_push(arena, &blocks, block);
    sum->is_opaque = blocks.count == 0;
    vec_each (block, blocks) {
        add_block(surveyor, sum, block);
        if (sum->is_opaque)
            break;
        each_ir_use (use, LLVMBasicBlockAsValue(block)) {
            LLVMValueRef branch = LLVMIsAInstruction(LLVMGetUser(use));
            if (!branch || map_get(&seen, branch))
                continue;
            map_put(arena, &seen, branch, branch);
            vec_push(arena, &blocks, LLVMGetInstructionParent(branch));
        }
    }
    arena_free(arena);
}

/* A function counts as opaque while it is being surveyed, which ends a recursion. */
static const Survey *survey_of_function(Surveyor *surveyor, LLVMValueRef function) {
    static const char *const stays_a_function[] = {"noinline", "optnone", "strictfp"};
    static const Survey opaque = {.is_opaque = true};
    const Survey *known = map_get(&surveyor->functions, function);
    if (known)
        return known;
    map_put(surveyor->arena, &surveyor->functions, function, (void *)&opaque);
    for (unsigned i = 0; i < COUNT_OF(stays_a_function); i++)
        if (ir_has_attribute(function, stays_a_function[i]))
            return &opaque;
    if (surveyor->nesting > MAX_CALL_DEPTH ||
        variants_of(surveyor->arena, function, &(const char *){NULL}).count > 0)
        return &opaque;

    Survey *survey = NEW(surveyor->arena, Survey);
    surveyor->nesting++;
    add_returning_blocks(surveyor, survey, function);
    surveyor->nesting--;
    survey->is_opaque = survey->is_opaque || survey->keeps_call || !ir_is_inlinable(function);
    map_put(surveyor->arena, &surveyor->functions, function, survey);
    return survey;
}

/* A helper may write anything, for all that LLVM knows, so the bound may be loaded anew each time,
 * and the trips be unknown as yet. But a loop that walks a list has no counter at all. */
static bool has_counter(IrLoop *loop) {
    if (!ir_loop_latch(loop))
        return false;
    each_ir_phi (phi, ir_loop_header(loop)) {
        LLVMValueRef next = LLVMIsAInstruction(value_at_latch(loop, phi));
        LLVMOpcode opcode = next ? LLVMGetInstructionOpcode(next) : LLVMPHI;
        if ((opcode == LLVMAdd || opcode == LLVMGetElementPtr) &&
            (LLVMGetOperand(next, 0) == phi || LLVMGetOperand(next, 1) == phi))
            return true;
    }
    return false;
}

/* As a Fortran counter is, which is passed by reference. */
static bool is_filled_in(IrLoop *loop, LLVMValueRef argument) {
    if (!type_is_pointer(LLVMTypeOf(argument)))
        return false;
    LLVMValueRef object = underlying_object(argument);
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (LLVMIsAStoreInst(inst) && underlying_object(pointer_of(inst)) == object)
                return true;
    return false;
}

/* Steps in time, and repetitions, call the same thing again and again. */
static bool has_varying_call(Surveyor *surveyor, IrLoop *loop) {
    each_loop_block (block, loop) {
        each_ir_inst (inst, block) {
            unsigned count = calls_helper(surveyor, inst) ? LLVMGetNumArgOperands(inst) : 0;
            for (unsigned i = 0; i < count; i++)
                if (is_in(loop, LLVMGetOperand(inst, i)) ||
                    is_filled_in(loop, LLVMGetOperand(inst, i)))
                    return true;
        }
    }
    return false;
}

bool is_worth_a_trial(Surveyor *surveyor, IrLoop *loop, Survey *survey) {
    *survey = (Survey){0};
    LLVMValueRef function = ir_loop_function(loop);
    bool is_forced = options_of(function).vector_lanes > 1;
    if (!is_forced && !has_counter(loop))
        return false;
    each_loop_block (block, loop)
        add_block(surveyor, survey, block);
    if (survey->is_opaque || survey->helpers == 0 ||
        (survey->frame > MAX_RECURSIVE_FRAME && may_recurse(surveyor->analyses, function)))
        return false;
    Request request = read_request(loop);
    bool has_vector_math =
        allows_vector_math(&request) || ir_has_vector_library(surveyor->analyses, function);
    return is_forced ||
           (has_varying_call(surveyor, loop) &&
            survey->arithmetic * ACCESSES_FOR_EACH_OPERATION >= survey->accesses &&
            (survey->arithmetic >= survey->math_calls * OPERATIONS_FOR_EACH_MATH_CALL ||
             has_vector_math));
}
