/* Keep LLVM from moving a logarithm out from under the test that makes it safe.
 *
 *     if (x > 0) sum += logf(x);
 *
 * Seeing that this call cannot fail, LLVM makes an intrinsic of it, which may run anywhere. But
 * that becomes the same call in the end, and sets errno when it has been hoisted past the test. So
 * where a module's logarithms set errno, their intrinsics lose the right to be speculated. */
#include "bridge/ir.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "repair/repair.h"
#include "report/llvm/refusals.h"
#include "report/vector_remarks.h"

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

static bool has_guarded_log(Analyses *analyses, IrLoop *loop) {
    for (unsigned i = 0; ir_loop_latch(loop) && i < ir_loop_block_count(loop); i++) {
        LLVMBasicBlockRef block = ir_loop_block(loop, i);
        each_ir_inst (inst, block)
            if (ir_calls(inst, "llvm.log") &&
                !ir_has_attribute(LLVMGetCalledValue(inst), "speculatable") &&
                !ir_dominates(analyses, block, ir_loop_latch(loop)))
                return true;
    }
    return false;
}

/* LLVM's vectorizer would still take the logarithm in every lane. */
static bool keep_loops_scalar(LLVMValueRef function, Analyses *analyses) {
    if (!LLVMGetNamedMetadata(LLVMGetGlobalParent(function), MARK, sizeof MARK - 1))
        return false;
    Arena *arena = arena_new();
    LLVMContextRef context = ir_context(function);
    IrLoopVec loops = innermost_loops(arena, analyses, function);
    bool changed = false;
    vec_each (loop, loops) {
        if (!has_guarded_log(analyses, loop))
            continue;
        Report *report = loop_report(analyses, loop);
        if (report && !has_vector_verdict(report) && !is_forbidden_to_vectorize(loop) &&
            !loop_id_number(ir_loop_id(loop), LOOP_IS_VECTORIZED, 0))
            report_remark(report, GUARDED_LOG);
        LLVMMetadataRef id = loop_id_without(context, ir_loop_id(loop), LOOP_VECTORIZE_WIDTH);
        id = loop_id_without(context, id, LOOP_INTERLEAVE_COUNT);
        id = loop_id_with_number(context, id, LOOP_VECTORIZE_WIDTH, 1);
        ir_loop_set_id(loop, loop_id_with_number(context, id, LOOP_INTERLEAVE_COUNT, 1));
        changed = true;
    }
    arena_free(arena);
    return changed;
}

const IrPass pass_guarded_log_loops = {.name = "weft-guarded-log-loops",
                                       .run_on_function = keep_loops_scalar};
