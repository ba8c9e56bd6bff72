#include "bridge/handles.hpp"
#include "bridge/loop_start.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

static LoopInfo &loopsOf(Analyses *analyses, LLVMValueRef function) {
    return analysisOf<LoopAnalysis>(analyses, *unwrap<Function>(function));
}

unsigned ir_function_loop_count(Analyses *analyses, LLVMValueRef function) {
    return loopsOf(analyses, function).getTopLevelLoops().size();
}

IrLoop *ir_function_loop(Analyses *analyses, LLVMValueRef function, unsigned index) {
    return wrap(loopsOf(analyses, function).rbegin()[index]);
}

unsigned ir_loop_child_count(const IrLoop *loop) {
    return unwrap(loop)->getSubLoops().size();
}

IrLoop *ir_loop_child(const IrLoop *loop, unsigned index) {
    return wrap(unwrap(loop)->getSubLoops()[index]);
}

IrLoop *ir_loop_parent(const IrLoop *loop) {
    return wrap(unwrap(loop)->getParentLoop());
}

IrLoop *ir_loop_of_block(Analyses *analyses, LLVMBasicBlockRef block) {
    return wrap(loopsOf(analyses, wrap(unwrap(block)->getParent())).getLoopFor(unwrap(block)));
}

LLVMBasicBlockRef ir_loop_header(const IrLoop *loop) {
    return wrap(unwrap(loop)->getHeader());
}

LLVMBasicBlockRef ir_loop_latch(const IrLoop *loop) {
    return wrap(unwrap(loop)->getLoopLatch());
}

unsigned ir_loop_block_count(const IrLoop *loop) {
    return unwrap(loop)->getNumBlocks();
}

LLVMBasicBlockRef ir_loop_block(const IrLoop *loop, unsigned index) {
    return wrap(unwrap(loop)->getBlocks()[index]);
}

bool ir_loop_contains(const IrLoop *loop, LLVMBasicBlockRef block) {
    return unwrap(loop)->contains(unwrap(block));
}

bool ir_loop_is_annotated_parallel(const IrLoop *loop) {
    return unwrap(loop)->isAnnotatedParallel();
}

LLVMMetadataRef ir_loop_start(const IrLoop *loop) {
    return wrap(unwrap(loop)->getStartLoc().get());
}

bool ir_is_written_in_fortran(LLVMValueRef function) {
    DISubprogram *routine = unwrap<Function>(function)->getSubprogram();
    return routine && routine->getUnit()->getSourceLanguage().getName() == dwarf::DW_LANG_Fortran95;
}

LLVMMetadataRef ir_loop_id(const IrLoop *loop) {
    return wrap(unwrap(loop)->getLoopID());
}

void ir_loop_set_id(IrLoop *loop, LLVMMetadataRef id) {
    unwrap(loop)->setLoopID(cast_or_null<MDNode>(unwrap(id)));
}

unsigned loop_id_kind() {
    return LLVMContext::MD_loop;
}

LLVMMetadataRef loop_id_property(LLVMMetadataRef id, const char *name) {
    return wrap(findOptionMDForLoopID(cast_or_null<MDNode>(unwrap(id)), name));
}

int64_t loop_id_number(LLVMMetadataRef id, const char *name, int64_t absent) {
    auto *property = cast_or_null<MDNode>(unwrap(loop_id_property(id, name)));
    if (!property)
        return absent;
    if (property->getNumOperands() == 1)
        return 1;
    auto *number = mdconst::dyn_extract_or_null<ConstantInt>(property->getOperand(1));
    if (!number || number->getBitWidth() > 64)
        return absent;
    return number->getBitWidth() == 1 ? number->isOne() : number->getSExtValue();
}

static LLVMMetadataRef rebuildId(LLVMContext &context, LLVMMetadataRef id,
                                 function_ref<bool(StringRef)> drops, Metadata *added) {
    SmallVector<Metadata *> operands = {nullptr};
    if (id) {
        for (const MDOperand &operand : drop_begin(unwrap<MDNode>(id)->operands())) {
            auto *tuple = dyn_cast_or_null<MDTuple>(operand.get());
            auto *name = tuple && tuple->getNumOperands() > 0
                             ? dyn_cast_or_null<MDString>(tuple->getOperand(0))
                             : nullptr;
            if (!name || !drops(name->getString()))
                operands.push_back(operand);
        }
    }
    if (added)
        operands.push_back(added);
    MDNode *result = MDNode::getDistinct(context, operands);
    result->replaceOperandWith(0, result);
    return wrap(result);
}

LLVMMetadataRef loop_id_with(LLVMContextRef context, LLVMMetadataRef id, const char *name,
                             const LLVMMetadataRef *operands, unsigned count) {
    SmallVector<Metadata *> property = {MDString::get(*unwrap(context), name)};
    for (LLVMMetadataRef operand : ArrayRef(operands, count))
        property.push_back(unwrap(operand));
    return rebuildId(
        *unwrap(context), id, [&](StringRef other) { return other == name; },
        MDNode::get(*unwrap(context), property));
}

LLVMMetadataRef loop_id_with_number(LLVMContextRef context, LLVMMetadataRef id, const char *name,
                                    int32_t number) {
    LLVMMetadataRef operand = wrap(ConstantAsMetadata::get(
        ConstantInt::getSigned(Type::getInt32Ty(*unwrap(context)), number)));
    return loop_id_with(context, id, name, &operand, 1);
}

LLVMMetadataRef loop_id_without(LLVMContextRef context, LLVMMetadataRef id, const char *prefix) {
    return rebuildId(
        *unwrap(context), id, [&](StringRef name) { return name.starts_with(prefix); }, nullptr);
}

bool ir_may_access_memory(LLVMValueRef inst) {
    return unwrap<Instruction>(inst)->mayReadOrWriteMemory();
}

LLVMMetadataRef access_group_new(LLVMContextRef context) {
    return wrap(MDNode::getDistinct(*unwrap(context), {}));
}

void access_group_add(LLVMMetadataRef group, LLVMValueRef inst) {
    Instruction *access = unwrap<Instruction>(inst);
    MDNode *groups = access->getMetadata(LLVMContext::MD_access_group);
    access->setMetadata(LLVMContext::MD_access_group,
                        uniteAccessGroups(groups, unwrap<MDNode>(group)));
}
