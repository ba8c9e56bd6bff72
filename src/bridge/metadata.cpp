#include "bridge/metadata.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/GlobalObject.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

LLVMMetadataRef md_distinct(LLVMContextRef context, const LLVMMetadataRef *operands,
                            unsigned count) {
    ArrayRef list(reinterpret_cast<Metadata *const *>(operands), count);
    return wrap(MDTuple::getDistinct(*unwrap(context), list));
}

LLVMContextRef md_context(LLVMMetadataRef node) {
    return wrap(&unwrap<MDNode>(node)->getContext());
}

unsigned md_count(LLVMMetadataRef tuple) {
    auto *node = dyn_cast_or_null<MDTuple>(unwrap(tuple));
    return node ? node->getNumOperands() : 0;
}

LLVMMetadataRef md_operand(LLVMMetadataRef tuple, unsigned index) {
    return index < md_count(tuple) ? wrap(unwrap<MDTuple>(tuple)->getOperand(index).get())
                                   : nullptr;
}

bool md_is_distinct(LLVMMetadataRef tuple) {
    return md_count(tuple) > 0 && unwrap<MDTuple>(tuple)->isDistinct();
}

bool md_is_location(LLVMMetadataRef node) {
    return isa_and_nonnull<DILocation>(unwrap(node));
}

const char *md_text(LLVMMetadataRef string) {
    auto *text = dyn_cast_or_null<MDString>(unwrap(string));
    return text ? text->getString().data() : nullptr; // a StringMap key, which ends in a null
}

int64_t md_integer(LLVMMetadataRef constant, int64_t otherwise) {
    auto *number = mdconst::dyn_extract_or_null<ConstantInt>(unwrap(constant));
    return number ? number->getValue().trySExtValue().value_or(otherwise) : otherwise;
}

LLVMMetadataRef md_subprogram(LLVMMetadataRef location) {
    return wrap(unwrap<DILocation>(location)->getScope()->getSubprogram());
}

const char *md_subprogram_name(LLVMMetadataRef subprogram) {
    return md_text(wrap(unwrap<DISubprogram>(subprogram)->getRawName()));
}

const char *md_unit_flags(LLVMMetadataRef subprogram) {
    DICompileUnit *unit = unwrap<DISubprogram>(subprogram)->getUnit();
    return unit ? md_text(wrap(unit->getRawFlags())) : nullptr;
}

void md_append(LLVMMetadataRef tuple, LLVMMetadataRef operand) {
    unwrap<MDTuple>(tuple)->push_back(unwrap(operand));
}

void md_remove(LLVMMetadataRef tuple, unsigned index) {
    auto *node = unwrap<MDTuple>(tuple);
    node->replaceOperandWith(index, node->operands().back());
    node->pop_back();
}

LLVMMetadataRef md_attached(LLVMValueRef value, unsigned kind) {
    if (auto *instruction = dyn_cast<Instruction>(unwrap(value)))
        return wrap(instruction->getMetadata(kind));
    return wrap(unwrap<GlobalObject>(value)->getMetadata(kind));
}

void md_attach(LLVMValueRef value, unsigned kind, LLVMMetadataRef node) {
    if (auto *instruction = dyn_cast<Instruction>(unwrap(value)))
        instruction->setMetadata(kind, cast_or_null<MDNode>(unwrap(node)));
    else
        unwrap<GlobalObject>(value)->setMetadata(kind, cast_or_null<MDNode>(unwrap(node)));
}
