#include "bridge/alias.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

LLVMMetadataRef ir_type_tag(LLVMValueRef access) {
    return wrap(unwrap<Instruction>(access)->getMetadata(LLVMContext::MD_tbaa));
}

void ir_set_type_tag(LLVMValueRef access, LLVMMetadataRef tag) {
    unwrap<Instruction>(access)->setMetadata(LLVMContext::MD_tbaa,
                                             cast_or_null<MDNode>(unwrap(tag)));
}

static MemoryLocation locationOf(const Instruction *access, bool withType) {
    auto *masked = dyn_cast<CallInst>(access);
    MemoryLocation location =
        masked ? MemoryLocation::getForArgument(masked, masked->getType()->isVoidTy(), nullptr)
               : MemoryLocation::get(access);
    if (!withType)
        location.AATags.TBAA = nullptr;
    return location;
}

bool accesses_may_alias(Analyses *analyses, LLVMValueRef first, LLVMValueRef second,
                        bool trusts_types) {
    const auto *a = unwrap<Instruction>(first), *b = unwrap<Instruction>(second);
    return !analysisOf<AAManager>(analyses, *a->getFunction())
                .isNoAlias(locationOf(a, trusts_types), locationOf(b, trusts_types));
}
