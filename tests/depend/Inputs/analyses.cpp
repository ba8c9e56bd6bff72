// LLVM's analyses outside a pipeline, for unit tests.
#include "bridge/handles.hpp"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

template <typename... Analysis> static void add(FunctionAnalysisManager &manager) {
    (manager.registerPass([] { return Analysis(); }), ...);
}

extern "C" Analyses *analyses_create() {
    auto *manager = new FunctionAnalysisManager;
    add<PassInstrumentationAnalysis, AssumptionAnalysis, BasicAA, DominatorTreeAnalysis,
        LoopAnalysis, ScalarEvolutionAnalysis, TargetIRAnalysis, TargetLibraryAnalysis>(*manager);
    manager->registerPass([] {
        AAManager aliases;
        aliases.registerFunctionAnalysis<BasicAA>();
        return aliases;
    });
    return wrap(manager);
}

extern "C" void analyses_dispose(Analyses *analyses) {
    delete unwrap(analyses);
}
