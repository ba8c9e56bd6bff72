#include "bridge/rehearsal.h"
#include "bridge/handles.hpp"

#include "llvm/Transforms/Utils/InjectTLIMappings.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"

using namespace llvm;

void ir_rehearse_vectorizer(Analyses *analyses, LLVMValueRef copy) {
    Function &function = *unwrap<Function>(copy);
    LLVMContext &context = function.getContext();
    std::optional<uint64_t> threshold;
    if (!context.isDiagnosticsHotnessThresholdSetFromPSI())
        threshold = context.getDiagnosticsHotnessThreshold();
    context.setDiagnosticsHotnessThreshold(UINT64_MAX);

    FunctionAnalysisManager &manager = *unwrap(analyses);
    InjectTLIMappings().run(function, manager);
    manager.invalidate(function, LoopVectorizePass().run(function, manager));
    context.setDiagnosticsHotnessThreshold(threshold);
}
