/* Make the calls that OpenMP's run time will make visible, and hide them again. See openmp.h. */
#include "precision/import/openmp.h"

/* The call that names the outlined function, for a call that runs it; and which operand does. */
static LLVMValueRef naming_call(LLVMValueRef call, unsigned *index) {
    const char *name = callee_name(call);
    *index = is_one_of(name, OPENMP_SPAWN)    ? TASK_ENTRY
             : is_one_of(name, OPENMP_REDUCE) ? REDUCE_FUNCTION
                                              : FORK_FUNCTION;
    if (!is_one_of(name, OPENMP_SPAWN))
        return call;
    LLVMValueRef task = LLVMGetOperand(call, SPAWN_TASK);
    if (!is_one_of(callee_name(task), "__kmpc_omp_task_alloc"))
        return NULL;
    /* An untied task runs in several parts. */
    LLVMValueRef flags = LLVMGetOperand(task, TASK_FLAGS);
    if (LLVMIsABinaryOperator(flags))
        flags = LLVMGetOperand(flags, 1);
    return LLVMIsAConstantInt(flags) && LLVMConstIntGetZExtValue(flags) & 1 ? task : NULL;
}

static const char hiding_calls[] = "__kmpc_fork_call " OPENMP_REDUCE " " OPENMP_SPAWN;

static bool has_trampoline(LLVMValueRef call) {
    unsigned index;
    LLVMValueRef naming = naming_call(call, &index);
    return naming && LLVMIsNull(LLVMGetOperand(naming, index));
}

static IrValueVec trampoline_arguments(Program *program, LLVMValueRef call) {
    Arena *arena = program->arena;
    IrValueVec arguments = {0};
    if (is_one_of(callee_name(call), OPENMP_SPAWN)) {
        vec_push(arena, &arguments, LLVMGetOperand(call, 1));
        vec_push(arena, &arguments, LLVMGetOperand(call, SPAWN_TASK));
        return arguments;
    }
    bool reduces = is_one_of(callee_name(call), OPENMP_REDUCE);
    LLVMValueRef no_thread = LLVMConstNull(LLVMTypeOf(LLVMGetOperand(call, 0)));
    for (unsigned i = 0; i < 2; i++)
        vec_push(arena, &arguments, reduces ? LLVMGetOperand(call, OPENMP_REDUCE_LIST) : no_thread);
    for (unsigned i = FORK_FUNCTION + 1; !reduces && i < LLVMGetNumArgOperands(call); i++)
        vec_push(arena, &arguments, LLVMGetOperand(call, i));
    return arguments;
}

static bool takes(LLVMValueRef function, IrValueVec arguments) {
    bool fits = LLVMCountParams(function) == arguments.count;
    vec_each (argument, arguments)
        fits = fits && LLVMTypeOf(argument) == LLVMTypeOf(LLVMGetParam(function, argument_index)) &&
               !is_real_type(LLVMTypeOf(argument));
    return fits;
}

void openmp_insert_trampolines(Program *program) {
    IrValueVec calls = calls_to(program, hiding_calls);
    vec_each (call, calls) {
        unsigned index;
        LLVMValueRef naming = naming_call(call, &index);
        LLVMValueRef outlined = naming ? LLVMIsAFunction(LLVMGetOperand(naming, index)) : NULL;
        IrValueVec arguments = trampoline_arguments(program, call);
        if (!outlined || !takes(outlined, arguments))
            continue;
        build_before(program, call);
        LLVMPositionBuilderBefore(program->builder, LLVMGetNextInstruction(call));
        LLVMBuildCall2(program->builder, LLVMGlobalGetValueType(outlined), outlined,
                       arguments.items, arguments.count, "");
        LLVMSetOperand(naming, index, LLVMConstNull(LLVMTypeOf(outlined)));
    }
}

void openmp_remove_trampolines(Program *program) {
    IrValueVec calls = calls_to(program, hiding_calls);
    vec_each (call, calls) {
        if (!has_trampoline(call))
            continue;
        unsigned index;
        LLVMValueRef naming = naming_call(call, &index), trampoline = LLVMGetNextInstruction(call);
        LLVMSetOperand(naming, index, LLVMGetCalledValue(trampoline));
        LLVMInstructionEraseFromParent(trampoline);
    }
}

bool openmp_call_is_inert(LLVMValueRef call) {
    static const char inert[] = OPENMP_LOOP_STARTS
        " __kmpc_for_static_fini __kmpc_dispatch_fini_* __kmpc_dispatch_deinit __kmpc_barrier "
        "__kmpc_global_thread_num __kmpc_push_* __kmpc_serialized_parallel __kmpc_single "
        "__kmpc_master __kmpc_masked __kmpc_critical* __kmpc_ordered __kmpc_end_* __kmpc_flush "
        "__kmpc_omp_taskwait* __kmpc_omp_taskyield __kmpc_taskgroup __kmpc_omp_task_begin_if0 "
        "__kmpc_omp_task_complete_if0 omp_get_thread_num omp_get_num_threads omp_get_max_threads";
    const char *name = callee_name(call);
    return is_one_of(name, hiding_calls) ? has_trampoline(call) : is_one_of(name, inert);
}

bool openmp_allocates_task(LLVMValueRef call) {
    return is_one_of(callee_name(call), "__kmpc_omp_task_alloc") &&
           LLVMIsNull(LLVMGetOperand(call, TASK_ENTRY));
}
