/* Keep LLVM from making arithmetic of a power whose error the program asks for.
 *
 *     errno = 0; y = pow(x, 2); if (errno == ERANGE) ...
 *
 * `x * x` and `1 / x` set no errno. Any other function of the library may change errno at will, so
 * a program can rely on it only if it reads it before it calls one. There, the power stays a call.
 */
#include "bridge/memory.h"
#include "depend/loops.h"
#include "depend/walker.h"
#include "repair/repair.h"
#include "support/text.h"

static const char *const errno_functions[] = {"__errno_location", "__errno"};

static bool becomes_arithmetic(Analyses *analyses, LLVMValueRef inst) {
    const char *name = LLVMIsACallInst(inst) ? ir_library_function(analyses, inst) : NULL;
    if (!name ||
        !(string_equals(name, "pow") || string_equals(name, "powf") ||
          string_equals(name, "powl")) ||
        !LLVMIsAConstantFP(LLVMGetOperand(inst, 1)))
        return false;
    double exponent = LLVMConstRealGetDouble(LLVMGetOperand(inst, 1), &(LLVMBool){0});
    return exponent == 2 || exponent == -1;
}

/* A math function leaves errno alone unless it fails, and so does whatever writes nothing. */
static bool overwrites_errno(LLVMValueRef inst) {
    if (LLVMIsAStoreInst(inst))
        return ir_calls(pointer_of(inst), "__errno");
    LLVMValueRef callee = ir_callee(inst);
    if (!callee || !LLVMIsDeclaration(callee) || LLVMIsAIntrinsicInst(inst) ||
        !ir_writes_memory(inst))
        return false;
    return LLVMGetNumArgOperands(inst) == 0 || !type_is_float(LLVMTypeOf(LLVMGetOperand(inst, 0)));
}

static void start_at_reads(Walker *walker, LLVMValueRef errno_function) {
    each_ir_use (call, errno_function)
        each_ir_use (use, LLVMGetUser(call))
            if (LLVMIsALoadInst(LLVMGetUser(use)))
                walk_back_from(walker, LLVMGetUser(use));
}

static void walk_into(Walker *walker, Map *entered, LLVMValueRef callee) {
    if (!callee || map_get(entered, callee))
        return;
    map_put(walker->arena, entered, callee, callee);
    each_ir_block (block, callee)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            walk_to(walker, LLVMGetBasicBlockTerminator(block));
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    Walker walker = {.arena = arena_new()};
    for (unsigned i = 0; i < COUNT_OF(errno_functions); i++)
        if (LLVMGetNamedFunction(module, errno_functions[i]))
            start_at_reads(&walker, LLVMGetNamedFunction(module, errno_functions[i]));
    Map entered = {0};
    bool has_changed = false;
    for (LLVMValueRef inst; (inst = next_earlier(&walker));) {
        if (becomes_arithmetic(analyses, inst)) {
            ir_add_call_attribute(inst, "nobuiltin");
            has_changed = true;
        }
        walk_into(&walker, &entered, ir_callee(inst));
        if (!overwrites_errno(inst))
            walk_back_from(&walker, inst);
    }
    arena_free(walker.arena);
    return has_changed;
}

const IrPass pass_checked_powers = {.name = "weft-checked-powers", .run_on_module = run};
