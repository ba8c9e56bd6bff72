/* Make clang's lowering of OpenMP keep its data in typed memory. */
#include "precision/import/openmp.h"

#include "bridge/cloning.h"
#include "bridge/loops.h"
#include "bridge/modules.h"

#include <string.h>

static LLVMValueRef retype_slot(Program *program, LLVMValueRef slot, LLVMTypeRef type) {
    build_before(program, slot);
    LLVMValueRef typed = LLVMBuildAlloca(program->builder, type, "");
    if (LLVMGetAlignment(slot) > LLVMGetAlignment(typed))
        LLVMSetAlignment(typed, LLVMGetAlignment(slot));
    LLVMReplaceAllUsesWith(slot, typed);
    LLVMInstructionEraseFromParent(slot);
    return typed;
}

/* The type that was stored to a slot, if `argument` reads it back as a pointer-sized integer. */
static LLVMTypeRef packed_type(Program *program, LLVMValueRef argument) {
    if (!LLVMIsALoadInst(argument) || !LLVMIsAAllocaInst(LLVMGetOperand(argument, 0)))
        return NULL;
    IrValueVec users = users_of(program->arena, LLVMGetOperand(argument, 0));
    LLVMValueRef store = users.count == 2 ? LLVMIsAStoreInst(users.items[1]) : NULL;
    LLVMTypeRef type = store ? LLVMTypeOf(LLVMGetOperand(store, 0)) : NULL;
    return type != LLVMTypeOf(argument) ? type : NULL;
}

/* A firstprivate scalar travels as an integer. Pass the address of a typed copy instead, which the
 * run time hands on just the same. */
static void pass_firstprivates_by_address(Program *program, LLVMValueRef fork) {
    LLVMValueRef outlined = LLVMIsAFunction(LLVMGetOperand(fork, FORK_FUNCTION));
    if (!outlined || LLVMIsDeclaration(outlined) ||
        LLVMCountParams(outlined) + 1 != LLVMGetNumArgOperands(fork))
        return;
    unsigned count = LLVMCountParams(outlined);
    LLVMTypeRef *types = NEW_ARRAY(program->arena, LLVMTypeRef, count);
    LLVMTypeRef *packed = NEW_ARRAY(program->arena, LLVMTypeRef, count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(outlined), types);
    for (unsigned i = 2; i < count; i++) {
        LLVMValueRef spill = ir_only_user(LLVMGetParam(outlined, i));
        if (spill && LLVMIsAStoreInst(spill) && LLVMIsAAllocaInst(LLVMGetOperand(spill, 1)))
            packed[i] = packed_type(program, LLVMGetOperand(fork, i + 1));
        types[i] = packed[i] ? types[0] : types[i];
    }

    LLVMTypeRef result = LLVMVoidTypeInContext(program->context);
    LLVMValueRef moved = ir_move_function(outlined, LLVMFunctionType(result, types, count, false));
    ir_drop_unfit_attributes(moved);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(moved, i);
        if (!packed[i]) {
            LLVMReplaceAllUsesWith(LLVMGetParam(outlined, i), parameter);
            continue;
        }
        LLVMValueRef spill = ir_only_user(LLVMGetParam(outlined, i));
        LLVMValueRef slot = retype_slot(program, LLVMGetOperand(spill, 1), packed[i]);
        build_before(program, spill);
        LLVMBuildStore(program->builder, LLVMBuildLoad2(program->builder, packed[i], parameter, ""),
                       slot);
        LLVMInstructionEraseFromParent(spill);

        /* Under an `if` clause the same load also feeds a direct call. */
        LLVMValueRef load = LLVMGetOperand(fork, i + 1);
        LLVMValueRef copy = retype_slot(program, LLVMGetOperand(load, 0), packed[i]);
        IrValueVec calls = users_of(program->arena, load);
        vec_each (call, calls)
            LLVMSetOperand(call, call == fork ? i + 1 : i, copy);
        LLVMInstructionEraseFromParent(load);
    }
    IrValueVec users = users_of(program->arena, outlined);
    vec_each (user, users)
        if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == outlined)
            ir_retarget_call(user, moved);
    LLVMReplaceAllUsesWith(outlined, moved);
    erase_function(program, outlined);
}

/* The list of a reduction's variables is an array, whose elements would be taken together. */
static void split_reduction_list(Program *program, LLVMValueRef reduce) {
    LLVMValueRef list = LLVMIsAAllocaInst(LLVMGetOperand(reduce, OPENMP_REDUCE_LIST));
    if (!list || LLVMGetTypeKind(LLVMGetAllocatedType(list)) != LLVMArrayTypeKind)
        return;
    unsigned count = (unsigned)LLVMGetArrayLength2(LLVMGetAllocatedType(list));
    LLVMTypeRef *members = NEW_ARRAY(program->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        members[i] = LLVMTypeOf(list);
    retype_slot(program, list, LLVMStructTypeInContext(program->context, members, count, false));
}

/* A compare-and-swap gets its new value by storing a float and loading an integer. */
static void cast_swapped_value(Program *program, LLVMValueRef swap) {
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(swap, 2));
    LLVMValueRef slot = load ? LLVMIsAAllocaInst(LLVMGetOperand(load, 0)) : NULL;
    LLVMTypeRef type = slot ? LLVMGetAllocatedType(slot) : NULL;
    if (!type || !is_real_type(type) ||
        LLVMSizeOfTypeInBits(program->layout, type) !=
            LLVMSizeOfTypeInBits(program->layout, LLVMTypeOf(load)))
        return;
    build_before(program, load);
    LLVMValueRef real = LLVMBuildLoad2(program->builder, type, slot, "");
    LLVMReplaceAllUsesWith(load, LLVMBuildBitCast(program->builder, real, LLVMTypeOf(load), ""));
    LLVMInstructionEraseFromParent(load);
}

static bool reads_before_writing(Program *program, LLVMValueRef slot, IrLoop *loop) {
    VEC(LLVMBasicBlockRef) blocks = {0};
    Map is_queued = {0};
    vec_push(program->arena, &blocks, ir_loop_header(loop));
    vec_each (block, blocks) {
        bool is_written = false;
        each_ir_inst (inst, block) {
            if (!is_written && LLVMIsALoadInst(inst) && LLVMGetOperand(inst, 0) == slot)
                return true;
            is_written |= LLVMIsAStoreInst(inst) && LLVMGetOperand(inst, 1) == slot;
        }
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; !is_written && i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
            if (!map_get(&is_queued, next))
                vec_push(program->arena, &blocks, next);
            map_put(program->arena, &is_queued, next, next);
        }
    }
    return false;
}

/* A thread's variable that carries a value from one iteration of a worksharing loop to another sees
 * any of the iterations, in any order. That is analysed for memory, so it stays there for now. */
static void keep_carried_variables(Program *program, LLVMValueRef start) {
    bool has_chunk_loop;
    IrLoop *loop = openmp_shared_loop(program, start, &has_chunk_loop);
    if (!loop)
        return;
    LLVMValueRef first = LLVMGetFirstInstruction(ir_loop_header(loop));
    LLVMValueRef counter = LLVMIsALoadInst(first) ? LLVMGetOperand(first, 0) : NULL;
    each_ir_inst (slot, LLVMGetEntryBasicBlock(ir_function_of(start))) {
        if (!LLVMIsAAllocaInst(slot) || slot == counter)
            continue;
        bool is_written = false;
        IrValueVec users = users_of(program->arena, slot);
        vec_each (user, users)
            is_written |=
                LLVMIsAStoreInst(user) && ir_loop_contains(loop, LLVMGetInstructionParent(user));
        if (!is_written || !reads_before_writing(program, slot, loop))
            continue;
        LLVMTypeRef pointer = LLVMTypeOf(slot);
        LLVMTypeRef type =
            LLVMFunctionType(LLVMVoidTypeInContext(program->context), &pointer, 1, 0);
        build_before(program, start);
        LLVMBuildCall2(program->builder, type, declare_function(program, "weft.keep", type), &slot,
                       1, "");
    }
}

IrLoop *openmp_shared_loop(Program *program, LLVMValueRef call, bool *has_chunk_loop) {
    enum { SCHEDULE = 2, SCHEDULE_KIND = 0xff, STATIC_UNCHUNKED = 34, MAX_BLOCKS_BETWEEN = 16 };
    LLVMValueRef schedule = LLVMIsAConstantInt(LLVMGetOperand(call, SCHEDULE));
    *has_chunk_loop =
        !schedule || (LLVMConstIntGetZExtValue(schedule) & SCHEDULE_KIND) != STATIC_UNCHUNKED;

    LLVMBasicBlockRef start = LLVMGetInstructionParent(call), block = start;
    for (unsigned steps = 0; steps < MAX_BLOCKS_BETWEEN; steps++) {
        IrLoop *loop = ir_loop_of_block(program->analyses, block);
        if (loop && !ir_loop_contains(loop, start)) {
            if (!*has_chunk_loop)
                return loop;
            return ir_loop_child_count(loop) == 1 ? ir_loop_child(loop, 0) : NULL;
        }
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (LLVMGetNumSuccessors(branch) == 0)
            break;
        block = LLVMGetSuccessor(branch, 0);
    }
    return NULL;
}

void openmp_expose_data(Program *program) {
    IrValueVec calls = calls_to(program, "__kmpc_fork_call");
    vec_each (fork, calls)
        pass_firstprivates_by_address(program, fork);
    calls = calls_to(program, OPENMP_REDUCE);
    vec_each (reduce, calls)
        split_reduction_list(program, reduce);
    calls = calls_to(program, OPENMP_LOOP_STARTS);
    vec_each (start, calls)
        keep_carried_variables(program, start);
    each_function (function, program->module)
        each_ir_block (block, function)
            each_ir_inst (inst, block)
                if (LLVMIsAAtomicCmpXchgInst(inst))
                    cast_swapped_value(program, inst);
}

static LLVMValueRef find_call(LLVMValueRef function, const char *names) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsACallInst(inst) && is_one_of(callee_name(inst), names))
                return inst;
    return NULL;
}

bool openmp_flatten_tasks(Program *program) {
    IrValueVec allocations = calls_to(program, "__kmpc_omp_task_alloc");
    vec_each (allocation, allocations) {
        LLVMValueRef entry = LLVMIsAFunction(LLVMGetOperand(allocation, TASK_ENTRY)), call;
        /* The call that finds the private variables is direct once the body has been inlined. */
        while (entry && (call = find_call(entry, ".omp_outlined.* .omp_task_privates_map.*"))) {
            LLVMValueRef callee = LLVMGetCalledValue(call);
            if (!ir_inline_call(call))
                break;
            if (!LLVMGetFirstUse(callee))
                erase_function(program, callee);
        }
    }
    return allocations.count > 0;
}

bool openmp_names_dependence(LLVMValueRef user) {
    LLVMValueRef field =
        LLVMIsAStoreInst(user) ? LLVMIsAGetElementPtrInst(LLVMGetOperand(user, 1)) : NULL;
    LLVMTypeRef type = field ? LLVMGetGEPSourceElementType(field) : NULL;
    return type && LLVMGetTypeKind(type) == LLVMStructTypeKind && !LLVMIsLiteralStruct(type) &&
           is_one_of(LLVMGetStructName(type), "struct.kmp_depend_info*");
}
