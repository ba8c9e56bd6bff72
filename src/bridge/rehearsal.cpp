#include "bridge/rehearsal.h"
#include "bridge/handles.hpp"

#include "llvm/Transforms/Utils/InjectTLIMappings.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"

using namespace llvm;

void ir_rehearse(Vectorizer vectorizer, Analyses *analyses, LLVMValueRef copy) {
    Function &function = *unwrap<Function>(copy);
    LLVMContext &context = function.getContext();
    std::optional<uint64_t> threshold;
    if (!context.isDiagnosticsHotnessThresholdSetFromPSI())
        threshold = context.getDiagnosticsHotnessThreshold();
    context.setDiagnosticsHotnessThreshold(UINT64_MAX);

    FunctionAnalysisManager &manager = *unwrap(analyses);
    InjectTLIMappings().run(function, manager);
    manager.invalidate(function, vectorizer == LOOP_VECTORIZER
                                     ? LoopVectorizePass().run(function, manager)
                                     : SLPVectorizerPass().run(function, manager));
    context.setDiagnosticsHotnessThreshold(threshold);
}
