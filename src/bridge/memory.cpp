#include "bridge/memory.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

// Scopes are left out: those of an inlined function hold only within one call of it.
static MemoryLocation anywhereAround(LLVMValueRef pointer, LLVMValueRef access) {
    AAMDNodes facts;
    if (access)
        facts.TBAA = unwrap<Instruction>(access)->getMetadata(LLVMContext::MD_tbaa);
    return MemoryLocation::getBeforeOrAfter(unwrap(pointer), facts);
}

bool pointers_may_overlap(Analyses *analyses, LLVMValueRef function, LLVMValueRef first,
                          LLVMValueRef first_access, LLVMValueRef second,
                          LLVMValueRef second_access) {
    BatchAAResults aliases(analysisOf<AAManager>(analyses, *unwrap<Function>(function)));
    aliases.enableCrossIterationMode();
    return !aliases.isNoAlias(anywhereAround(first, first_access),
                              anywhereAround(second, second_access));
}

LLVMValueRef underlying_object(LLVMValueRef pointer) {
    return wrap(getUnderlyingObjectAggressive(unwrap(pointer)));
}

LLVMValueRef ir_strip_offset(LLVMValueRef pointer, LLVMModuleRef module, int64_t *offset) {
    return wrap(GetPointerBaseWithConstantOffset(unwrap(pointer), *offset,
                                                 unwrap(module)->getDataLayout()));
}

uint64_t ir_readable_bytes(LLVMValueRef pointer, LLVMValueRef function) {
    bool may_be_null = false, may_be_freed = false;
    uint64_t bytes = unwrap(pointer)->getPointerDereferenceableBytes(
        unwrap<Function>(function)->getDataLayout(), may_be_null, may_be_freed);
    return may_be_null || may_be_freed ? 0 : bytes;
}

bool ir_reads_memory(LLVMValueRef inst) {
    return unwrap<Instruction>(inst)->mayReadFromMemory();
}

bool ir_writes_memory(LLVMValueRef inst) {
    return unwrap<Instruction>(inst)->mayWriteToMemory();
}

bool ir_has_side_effects(LLVMValueRef inst) {
    return unwrap<Instruction>(inst)->mayHaveSideEffects();
}

bool ir_can_speculate(LLVMValueRef inst) {
    return isSafeToSpeculativelyExecute(unwrap<Instruction>(inst));
}

unsigned ir_known_trailing_zeros(LLVMValueRef value, LLVMValueRef function) {
    return computeKnownBits(unwrap(value), unwrap<Function>(function)->getDataLayout())
        .countMinTrailingZeros();
}

unsigned ir_known_leading_zeros(LLVMValueRef value, LLVMValueRef function) {
    return computeKnownBits(unwrap(value), unwrap<Function>(function)->getDataLayout())
        .countMinLeadingZeros();
}

unsigned ir_known_sign_bits(LLVMValueRef value, LLVMValueRef function) {
    return ComputeNumSignBits(unwrap(value), unwrap<Function>(function)->getDataLayout());
}

unsigned ir_argument_alignment(LLVMValueRef call, unsigned argument) {
    return unwrap<CallBase>(call)->getParamAlign(argument).valueOrOne().value();
}

uint64_t ir_static_alloca_bytes(LLVMValueRef alloca) {
    auto *slot = unwrap<AllocaInst>(alloca);
    std::optional<TypeSize> size = slot->getAllocationSize(slot->getDataLayout());
    return slot->isStaticAlloca() && size && size->isFixed() ? size->getFixedValue() : 0;
}

const char *ir_library_function(Analyses *analyses, LLVMValueRef call) {
    auto *site = unwrap<CallBase>(call);
    auto &library = analysisOf<TargetLibraryAnalysis>(analyses, *site->getFunction());
    // The program's own function may have the name.
    const Function *callee = site->getCalledFunction();
    if (!callee || !callee->isDeclarationForLinker())
        return nullptr;
    LibFunc function;
    if (!library.getLibFunc(*site, function) || !library.has(function))
        return nullptr;
    return library.getName(function).data();
}

bool ir_call_is_pinned(LLVMValueRef call) {
    auto *site = unwrap<CallBase>(call);
    return site->cannotDuplicate() || site->isConvergent() || site->isMustTailCall() ||
           site->hasFnAttr(Attribute::ReturnsTwice);
}

bool ir_has_vector_library(Analyses *analyses, LLVMValueRef function) {
    return analysisOf<TargetLibraryAnalysis>(analyses, *unwrap<Function>(function))
        .isFunctionVectorizable("sinf");
}

const char *ir_vector_routine(Analyses *analyses, LLVMValueRef function, const char *name,
                              unsigned lanes) {
    auto &library = analysisOf<TargetLibraryAnalysis>(analyses, *unwrap<Function>(function));
    return library.getVectorizedFunction(name, ElementCount::getFixed(lanes)).data();
}
