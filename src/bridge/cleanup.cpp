#include "bridge/cleanup.h"

#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;

namespace {

// The report knows by its name that it only runs other passes.
struct CleanupPassManager : PassInfoMixin<CleanupPassManager> {
    const char *attribute;

    explicit CleanupPassManager(const char *attribute) : attribute(attribute) {}

    PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
        if (!function.hasFnAttribute(attribute))
            return PreservedAnalyses::all();
        function.removeFnAttr(attribute);
        FunctionPassManager passes;
        passes.addPass(SROAPass(SROAOptions::ModifyCFG));
        passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
        passes.addPass(InstSimplifyPass());
        passes.addPass(SimplifyCFGPass());
        passes.addPass(
            createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
        passes.addPass(GVNPass());
        passes.addPass(DSEPass());
        passes.addPass(ADCEPass());
        return passes.run(function, analyses);
    }
};

} // namespace

void slot_add_cleanup(const PipelineSlot *slot, const char *attribute) {
    static_cast<FunctionPassManager *>(slot->function_passes)
        ->addPass(CleanupPassManager(attribute));
}
