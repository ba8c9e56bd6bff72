/* Take back what clang says of loops that are no simd loops.
 *
 * It calls the accesses of an `omp for` loop parallel if its schedule is dynamic or guided. LLVM
 * then vectorizes it with no check, though the directive says nothing of lanes, and they would even
 * share the arrays that each iteration declares. Without that mark, LLVM needs its usual proof.
 *
 * For `distribute parallel for simd`, it also asks to vectorize the loop that starts the teams. */
#include "bridge/ir.h"
#include "bridge/loops.h"
#include "depend/loops.h"
#include "directive/directive.h"
#include "formats/loop_properties.h"
#include "support/vec.h"

static bool calls_run_time(LLVMValueRef function) {
    static const char *const dispatchers[] = {
        "__kmpc_dispatch_next_4",  "__kmpc_dispatch_next_4u", "__kmpc_dispatch_next_8",
        "__kmpc_dispatch_next_8u", "__kmpc_fork_call",        "__kmpc_serialized_parallel"};
    for (unsigned i = 0; i < COUNT_OF(dispatchers); i++) {
        LLVMValueRef callee = LLVMGetNamedFunction(LLVMGetGlobalParent(function), dispatchers[i]);
        for (LLVMUseRef use = callee ? LLVMGetFirstUse(callee) : NULL; use;
             use = LLVMGetNextUse(use)) {
            LLVMValueRef call = LLVMIsAInstruction(LLVMGetUser(use));
            if (call && ir_function_of(call) == function)
                return true;
        }
    }
    return false;
}

static bool starts_threads(const IrLoop *loop) {
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (ir_calls(inst, "__kmpc_fork_call") || ir_calls(inst, "__kmpc_serialized_parallel"))
                return true;
    return false;
}

static bool unmark_nest(LLVMContextRef context, IrLoop *loop) {
    LLVMMetadataRef id = ir_loop_id(loop);
    bool is_enabled = loop_id_number(id, LOOP_VECTORIZE_ENABLE, false);
    bool changed = is_enabled ? !loop_id_property(id, LOOP_DIRECTIVE) && starts_threads(loop)
                              : loop_id_property(id, LOOP_PARALLEL_ACCESSES) != NULL;
    if (changed && is_enabled)
        id = loop_id_without(context, id, "llvm.loop.vectorize.");
    if (changed)
        ir_loop_set_id(loop, loop_id_without(context, id, LOOP_PARALLEL_ACCESSES));
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        changed |= unmark_nest(context, ir_loop_child(loop, i));
    return changed;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!calls_run_time(function))
        return false;
    bool changed = false;
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        changed |=
            unmark_nest(LLVMGetValueContext(function), ir_function_loop(analyses, function, i));
    return changed;
}

const IrPass pass_unmark_worksharing = {.name = "weft-unmark-worksharing", .run_on_function = run};
