#include "bridge/cleanup.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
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

void restateConditions(Loop &loop, DominatorTree &dominators, AssumptionCache &assumptions) {
    const unsigned maxBlocks = 16;
    BasicBlock *before = loop.getLoopPredecessor();
    DomTreeNode *node = before ? dominators.getNode(before) : nullptr;
    bool isPastJoin = false;
    for (unsigned i = 0; node && i < maxBlocks; i++, node = node->getIDom()) {
        BasicBlock *source = node->getBlock()->getSinglePredecessor();
        auto *branch = source ? dyn_cast<BranchInst>(source->getTerminator()) : nullptr;
        isPastJoin |= !source;
        if (!isPastJoin || !branch || !branch->isConditional())
            continue;
        IRBuilder<> builder(before->getTerminator());
        Value *condition = branch->getCondition();
        if (branch->getSuccessor(0) != node->getBlock()) {
            auto *compare = dyn_cast<ICmpInst>(condition);
            if (!compare)
                continue;
            condition = builder.CreateICmp(compare->getInversePredicate(), compare->getOperand(0),
                                           compare->getOperand(1));
        }
        assumptions.registerAssumption(cast<AssumeInst>(builder.CreateAssumption(condition)));
    }
}

// The report knows by its name that it only runs other passes.
struct CleanupPassManager : PassInfoMixin<CleanupPassManager> {
    const char *attribute, *property;

    CleanupPassManager(const char *attribute, const char *property)
        : attribute(attribute), property(property) {}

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
        passes.run(function, analyses);
        for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
            if (findOptionMDForLoop(loop, property))
                restateConditions(*loop, analyses.getResult<DominatorTreeAnalysis>(function),
                                  analyses.getResult<AssumptionAnalysis>(function));
        return PreservedAnalyses::none();
    }
};

} // namespace

void slot_add_cleanup(const PipelineSlot *slot, const char *attribute, const char *property) {
    static_cast<FunctionPassManager *>(slot->function_passes)
        ->addPass(CleanupPassManager(attribute, property));
}
