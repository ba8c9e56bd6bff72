#include "bridge/evolutions.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/ScalarEvolution.h"

using namespace llvm;

Evolution *evolution_create(Analyses *analyses, LLVMValueRef function) {
    return reinterpret_cast<Evolution *>(new ScalarEvolution(
        ScalarEvolutionAnalysis().run(*unwrap<Function>(function), *unwrap(analyses))));
}

void evolution_dispose(Evolution *evolution) {
    delete reinterpret_cast<ScalarEvolution *>(evolution);
}
