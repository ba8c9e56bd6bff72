#include "bridge/inlining.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/InlineAdvisor.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

bool ir_is_inlinable(LLVMValueRef function) {
    Function &callee = *unwrap<Function>(function);
    return !callee.isDeclaration() && !callee.isInterposable() && !callee.isVarArg() &&
           !callee.isPresplitCoroutine() && isInlineViable(callee).isSuccess();
}

bool ir_suits_caller(Analyses *analyses, LLVMValueRef call) {
    CallBase &site = *unwrap<CallBase>(call);
    Function &caller = *site.getCaller(), *callee = site.getCalledFunction();
    return callee && site.getCallingConv() == callee->getCallingConv() &&
           (caller.nullPointerIsDefined() || !callee->nullPointerIsDefined()) &&
           AttributeFuncs::areInlineCompatible(caller, *callee) &&
           analysisOf<TargetIRAnalysis>(analyses, caller).areInlineCompatible(&caller, callee) &&
           analysisOf<TargetLibraryAnalysis>(analyses, caller)
               .areInlineCompatible(analysisOf<TargetLibraryAnalysis>(analyses, *callee), true);
}

bool ir_inline_as_llvm(LLVMValueRef call, const char *pass) {
    CallBase &site = *unwrap<CallBase>(call);
    Function &caller = *site.getCaller(), &callee = *site.getCalledFunction();
    DebugLoc place = site.getDebugLoc();
    BasicBlock *block = site.getParent();
    InlineFunctionInfo information;
    information.UpdateProfile = pass != nullptr;
    if (!InlineFunction(site, information, /*MergeAttributes=*/true).isSuccess())
        return false;
    if (pass) {
        OptimizationRemarkEmitter emitter(&caller);
        emitInlinedInto(emitter, place, block, callee, caller, /*IsMandatory=*/false, {}, pass);
    }
    return true;
}

static void simplify(Function &function, FunctionAnalysisManager &analyses, Restraint *restrain) {
    const int thresholdsOfO3 = 3;
    LoopPassManager hoisting, unrolling;
    hoisting.addPass(LICMPass(LICMOptions()));
    hoisting.addPass(LoopRotatePass());
    unrolling.addPass(IndVarSimplifyPass());
    unrolling.addPass(LoopDeletionPass());
    unrolling.addPass(LoopFullUnrollPass(thresholdsOfO3));

    FunctionPassManager tidying;
    tidying.addPass(SROAPass(SROAOptions::ModifyCFG));
    tidying.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
    tidying.addPass(InstCombinePass());
    tidying.run(function, analyses);
    restrain(wrap(&function), wrap(&analyses));

    FunctionPassManager passes;
    passes.addPass(SimplifyCFGPass());
    passes.addPass(createFunctionToLoopPassAdaptor(std::move(hoisting), /*UseMemorySSA=*/true));
    passes.addPass(createFunctionToLoopPassAdaptor(std::move(unrolling)));
    passes.addPass(SROAPass(SROAOptions::ModifyCFG));
    passes.addPass(GVNPass());
    passes.addPass(DSEPass());
    passes.addPass(ADCEPass());
    passes.addPass(SimplifyCFGPass());
    passes.addPass(InstCombinePass());
    passes.run(function, analyses);
    restrain(wrap(&function), wrap(&analyses));
}

void ir_simplify_inlined(Analyses *analyses, LLVMValueRef function, Restraint *restrain) {
    analyses_invalidate(analyses, function);
    simplify(*unwrap<Function>(function), *unwrap(analyses), restrain);
}

namespace {

// The report knows by its name that it only runs other passes.
struct SimplifyingPassManager : PassInfoMixin<SimplifyingPassManager> {
    const char *attribute;
    Restraint *restrain;

    SimplifyingPassManager(const char *attribute, Restraint *restrain)
        : attribute(attribute), restrain(restrain) {}

    PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
        if (!function.hasFnAttribute(attribute))
            return PreservedAnalyses::all();
        function.removeFnAttr(attribute);
        simplify(function, analyses, restrain);
        return PreservedAnalyses::none();
    }
};

} // namespace

void slot_add_simplification(const PipelineSlot *slot, const char *attribute, Restraint *restrain) {
    static_cast<ModulePassManager *>(slot->module_passes)
        ->addPass(createModuleToFunctionPassAdaptor(SimplifyingPassManager(attribute, restrain)));
}

void ir_run_quietly(LLVMContextRef context, void (*work)(void *state), void *state) {
    std::optional<uint64_t> threshold;
    if (!unwrap(context)->isDiagnosticsHotnessThresholdSetFromPSI())
        threshold = unwrap(context)->getDiagnosticsHotnessThreshold();
    unwrap(context)->setDiagnosticsHotnessThreshold(UINT64_MAX);
    work(state);
    unwrap(context)->setDiagnosticsHotnessThreshold(threshold);
}
