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

static bool is_power(Analyses *analyses, LLVMValueRef inst) {
    const char *name = LLVMIsACallInst(inst) ? ir_library_function(analyses, inst) : NULL;
    return name && (string_equals(name, "pow") || string_equals(name, "powf") ||
                    string_equals(name, "powl"));
}

/* All of a file's calls share one such function, so it is the call that has to be marked. */
static bool is_cxx_power(LLVMValueRef inst) {
    return ir_calls(inst, "_ZSt3pow") && LLVMGetNumArgOperands(inst) == 2;
}

/* Inlining or unrolling may yet make a constant of the exponent. */
static bool may_become_arithmetic(LLVMValueRef power) {
    LLVMValueRef exponent = LLVMGetOperand(power, 1);
    double value = LLVMIsAConstantFP(exponent)    ? LLVMConstRealGetDouble(exponent, &(LLVMBool){0})
                   : LLVMIsAConstantInt(exponent) ? (double)LLVMConstIntGetSExtValue(exponent)
                                                  : 2;
    return value == 2 || value == -1;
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

typedef struct {
    Analyses *analyses;
    Walker walker;
    ValueVec callees; /* of the calls that were met */
    bool sets_errno;  /* Else a helper that reads it only reports what the library has left there */
    bool has_changed;
} Search;

static void start_at_reads(Search *s, LLVMValueRef errno_function) {
    each_ir_use (call, errno_function)
        each_ir_use (use, LLVMGetUser(call)) {
            s->sets_errno |= LLVMIsAStoreInst(LLVMGetUser(use)) != NULL;
            if (LLVMIsALoadInst(LLVMGetUser(use)))
                walk_back_from(&s->walker, LLVMGetUser(use));
        }
}

static void walk_into(Search *s, LLVMValueRef callee) {
    each_ir_block (block, callee)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            walk_to(&s->walker, LLVMGetBasicBlockTerminator(block));
}

static void walk_out_of(Search *s, LLVMValueRef function) {
    each_ir_use (use, function)
        if (LLVMIsAInstruction(LLVMGetUser(use)) && ir_callee(LLVMGetUser(use)) == function)
            walk_back_from(&s->walker, LLVMGetUser(use));
}

static void visit(Search *s, LLVMValueRef inst, bool goes_to_callers) {
    const char *guard = is_power(s->analyses, inst) ? "nobuiltin"
                        : is_cxx_power(inst)        ? "noinline"
                                                    : NULL;
    if (!guard && ir_callee(inst)) {
        vec_push_once(s->walker.arena, &s->callees, ir_callee(inst));
    } else if (guard && may_become_arithmetic(inst)) {
        ir_add_call_attribute(inst, guard);
        s->has_changed = true;
    }
    if (overwrites_errno(inst))
        return;
    walk_back_from(&s->walker, inst);
    LLVMValueRef function = ir_function_of(inst);
    if (goes_to_callers && inst == LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)))
        walk_out_of(s, function);
}

static void visit_all(Search *s, bool goes_to_callers) {
    for (LLVMValueRef inst; (inst = next_earlier(&s->walker));)
        visit(s, inst, goes_to_callers);
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    Search s = {.analyses = analyses, .walker.arena = arena_new()};
    for (unsigned i = 0; i < COUNT_OF(errno_functions); i++)
        if (LLVMGetNamedFunction(module, errno_functions[i]))
            start_at_reads(&s, LLVMGetNamedFunction(module, errno_functions[i]));
    visit_all(&s, s.sets_errno);
    vec_each (callee, s.callees) {
        walk_into(&s, callee);
        visit_all(&s, false);
    }
    arena_free(s.walker.arena);
    return s.has_changed;
}

const IrPass pass_checked_powers = {.name = "weft-checked-powers", .run_on_module = run};
