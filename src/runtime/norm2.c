/* Do Fortran's `norm2` of a vector in a loop, which for three elements is a few instructions.
 *
 * The result has the runtime's very bits. That keeps the greatest magnitude so far, and the sum of
 * the squares of the others divided by it, both as doubles. On other targets than x86 its products
 * may have been fused with their sums. */
#include "runtime/runtime.h"
#include "runtime/stand_in.h"
#include "target/tested_targets.h"

enum { ARRAY, ARGUMENTS = 4, MAX_IN_FUNCTION = 32 };

typedef struct {
    LLVMValueRef greatest, sum;
} Norm;

static LLVMValueRef real(const StandIn *s, double value) {
    return LLVMConstReal(LLVMDoubleTypeInContext(s->context), value);
}

static Norm add_element(const StandIn *s, Norm norm, LLVMValueRef element) {
    LLVMValueRef size =
        ir_build_unary(s->builder, "llvm.fabs", BUILD(s, FPCast, element, LLVMTypeOf(norm.sum)));
    LLVMValueRef is_first = BUILD(s, FCmp, LLVMRealOEQ, norm.greatest, real(s, 0));
    LLVMValueRef is_greater = BUILD(s, FCmp, LLVMRealOGT, size, norm.greatest);
    LLVMValueRef greatest =
        BUILD(s, Select, BUILD(s, Or, is_first, is_greater), size, norm.greatest);
    LLVMValueRef ratio = BUILD(s, FDiv, BUILD(s, Select, is_greater, norm.greatest, size),
                               BUILD(s, Select, is_first, real(s, 1), greatest));
    LLVMValueRef square = BUILD(s, FMul, ratio, ratio);
    LLVMValueRef scaled =
        BUILD(s, FMul, norm.sum, BUILD(s, Select, is_greater, square, real(s, 1)));
    return (Norm){greatest, BUILD(s, FAdd, scaled, square)};
}

static LLVMValueRef new_variable(const StandIn *s) {
    LLVMValueRef variable = BUILD(s, Alloca, LLVMDoubleTypeInContext(s->context));
    LLVMBuildStore(s->builder, real(s, 0), variable);
    return variable;
}

static Norm load_norm(const StandIn *s, Norm variables) {
    return (Norm){ir_load_variable(s->builder, variables.greatest),
                  ir_load_variable(s->builder, variables.sum)};
}

static void build_norm(const StandIn *s) {
    Norm variables = {new_variable(s), new_variable(s)};
    LLVMValueRef array = argument(s, ARRAY);
    LLVMTypeRef type = LLVMTypeOf(s->call);
    require(s, LLVMIntEQ, load_field(s, array, RANK_AT, 8), number(s, 8, 1));
    LLVMValueRef base = load_field(s, array, BASE_AT, 0);
    LLVMValueRef extent = load_field(s, array, dimension_at(0) + EXTENT_AT, 64);
    LLVMValueRef stride = load_field(s, array, dimension_at(0) + STRIDE_AT, 64);
    LLVMBasicBlockRef end = add_block(s);
    go_on_if(s, BUILD(s, ICmp, LLVMIntSGT, extent, number(s, 64, 0)), end);

    LLVMValueRef index = begin_loop(s);
    LLVMValueRef element = BUILD(s, Load2, type, offset(s, base, BUILD(s, NSWMul, index, stride)));
    Norm norm = add_element(s, load_norm(s, variables), element);
    LLVMBuildStore(s->builder, norm.greatest, variables.greatest);
    LLVMBuildStore(s->builder, norm.sum, variables.sum);
    end_loop(s, index, extent);
    LLVMBuildBr(s->builder, end);

    LLVMPositionBuilderAtEnd(s->builder, end);
    norm = load_norm(s, variables);
    LLVMValueRef root =
        ir_build_unary(s->builder, "llvm.sqrt", BUILD(s, FAdd, real(s, 1), norm.sum));
    LLVMBuildRet(s->builder, BUILD(s, FPCast, BUILD(s, FMul, norm.greatest, root), type));
}

static bool is_plain_norm(LLVMValueRef call) {
    return LLVMGetNumArgOperands(call) == ARGUMENTS && type_is_float(LLVMTypeOf(call)) &&
           LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMHalfTypeKind &&
           is_for_x86(ir_function_of(call)) && !ir_has_attribute(ir_function_of(call), "strictfp");
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    static const Replacement norm2 = {"inline-norm2", "_FortranANorm2_", MAX_IN_FUNCTION,
                                      is_plain_norm, build_norm};
    return replace_runtime_calls(module, &norm2);
}

const IrPass pass_inline_norm2 = {.name = "weft-inline-norm2", .run_on_module = run};
