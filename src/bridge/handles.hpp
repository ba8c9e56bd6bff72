// Conversions between the bridge's C handles and LLVM's objects.
#pragma once

#include "bridge/loops.h"
#include "bridge/passes.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/CBindingWrapping.h"

namespace llvm {
class Loop;
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(FunctionAnalysisManager, Analyses *)
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(Loop, IrLoop *)

inline const Loop *unwrap(const IrLoop *loop) {
    return reinterpret_cast<const Loop *>(loop);
}

template <typename Analysis>
typename Analysis::Result &analysisOf(Analyses *analyses, const Function &function) {
    return unwrap(analyses)->getResult<Analysis>(const_cast<Function &>(function));
}
} // namespace llvm
