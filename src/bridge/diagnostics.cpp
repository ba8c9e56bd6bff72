#include "bridge/diagnostics.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

void emit_llvm_remark(LlvmRemarkKind kind, const char *pass, const char *name,
                      LLVMMetadataRef location, LLVMBasicBlockRef block, const char *message) {
    DebugLoc place(cast_or_null<DILocation>(unwrap(location)));
    BasicBlock *region = unwrap(block);
    OptimizationRemarkEmitter emitter(region->getParent());
    if (kind == LLVM_REMARK_PASSED)
        emitter.emit([&] { return OptimizationRemark(pass, name, place, region) << message; });
    else if (kind == LLVM_REMARK_MISSED)
        emitter.emit(
            [&] { return OptimizationRemarkMissed(pass, name, place, region) << message; });
    else
        emitter.emit(
            [&] { return OptimizationRemarkAnalysis(pass, name, place, region) << message; });
}

void emit_llvm_error(LLVMContextRef context, const char *message) {
    unwrap(context)->emitError(message);
}
