/* Keep LLVM from moving a logarithm out from under the test that makes it safe.
 *
 *     if (x > 0) sum += logf(x);
 *
 * Seeing that this call cannot fail, LLVM makes an intrinsic of it, which may run anywhere. But
 * that becomes the same call in the end, and sets errno when it has been hoisted past the test. So
 * where a module's logarithms set errno, their intrinsics lose the right to be speculated. */
#include "bridge/ir.h"
#include "support/vec.h"
#include "vectorize/vectorize.h"

/* Tells the link step, where intrinsics have all their attributes again. */
static const char MARK[] = "weft.guarded_logs";

static const struct {
    const char *library, *intrinsic;
} logarithms[] = {
    {"logf", "llvm.log.f32"},     {"log", "llvm.log.f64"},     {"logl", "llvm.log.f80"},
    {"log2f", "llvm.log2.f32"},   {"log2", "llvm.log2.f64"},   {"log2l", "llvm.log2.f80"},
    {"log10f", "llvm.log10.f32"}, {"log10", "llvm.log10.f64"}, {"log10l", "llvm.log10.f80"},
    {"logl", "llvm.log.f128"},    {"log2l", "llvm.log2.f128"}, {"log10l", "llvm.log10.f128"},
};

/* Without errno the front end writes the intrinsic itself, and declares no library function. */
static bool run(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    for (unsigned i = 0; i < COUNT_OF(logarithms); i++) {
        LLVMValueRef intrinsic = LLVMGetNamedFunction(module, logarithms[i].intrinsic);
        if (!intrinsic || (!LLVMGetNamedFunction(module, logarithms[i].library) &&
                           !LLVMGetNamedMetadata(module, MARK, sizeof MARK - 1)))
            continue;
        LLVMRemoveEnumAttributeAtIndex(intrinsic, LLVMAttributeFunctionIndex,
                                       ir_attribute_kind("speculatable"));
        LLVMGetOrInsertNamedMetadata(module, MARK, sizeof MARK - 1);
    }
    return false;
}

const IrPass pass_guarded_logs = {
    .name = "weft-guarded-logs", .run_on_function = run, .is_required = true};
