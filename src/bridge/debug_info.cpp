#include "bridge/debug_info.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static const char *textOf(StringRef text, size_t *length) {
    *length = text.size();
    return text.data();
}

LLVMMetadataRef debug_variable_in(LLVMValueRef storage) {
    if (auto *global = dyn_cast<GlobalVariable>(unwrap(storage))) {
        SmallVector<DIGlobalVariableExpression *> expressions;
        global->getDebugInfo(expressions);
        return expressions.empty() ? nullptr : wrap(expressions.front()->getVariable());
    }
    auto *slot = dyn_cast<AllocaInst>(unwrap(storage));
    if (!slot)
        return nullptr;
    auto declarations = findDVRDeclares(slot);
    if (!declarations.empty())
        return wrap(declarations.front()->getVariable());
    auto assignments = at::getDVRAssignmentMarkers(slot);
    return assignments.empty() ? nullptr : wrap(assignments.front()->getVariable());
}

const char *debug_variable_name(LLVMMetadataRef variable, size_t *length) {
    return textOf(unwrap<DIVariable>(variable)->getName(), length);
}

const char *debug_function_name(LLVMMetadataRef variable, size_t *length) {
    auto *scope = dyn_cast_or_null<DILocalScope>(unwrap<DIVariable>(variable)->getScope());
    return textOf(scope ? scope->getSubprogram()->getName() : "", length);
}

static bool isPointer(const DIType *type) {
    return type->getTag() == dwarf::DW_TAG_pointer_type ||
           type->getTag() == dwarf::DW_TAG_reference_type;
}

static DIType *withoutAliases(DIType *type) {
    while (isa_and_nonnull<DIDerivedType>(type) && !isPointer(type))
        type = cast<DIDerivedType>(type)->getBaseType();
    return type;
}

const char *debug_member_name(LLVMModuleRef module, const char *type, uint64_t size,
                              uint64_t offset, size_t *length) {
    DebugInfoFinder finder;
    finder.processModule(*unwrap(module));
    SmallSetVector<StringRef, 2> names;
    for (DIType *named : finder.types()) {
        auto *whole = dyn_cast_or_null<DICompositeType>(withoutAliases(named));
        if (!whole || named->getName() != type || named->getTag() == dwarf::DW_TAG_member ||
            whole->getSizeInBits() != 8 * size)
            continue;
        for (DINode *element : whole->getElements())
            if (auto *member = dyn_cast<DIDerivedType>(element))
                if (member->getTag() == dwarf::DW_TAG_member &&
                    member->getOffsetInBits() == 8 * offset)
                    names.insert(member->getName());
    }
    return names.size() == 1 ? textOf(names.front(), length) : nullptr;
}

void debug_each_record(LLVMValueRef function, void (*visit)(void *context, DebugRecord record),
                       void *context) {
    for (Instruction &instruction : instructions(unwrap<Function>(function))) {
        for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
            bool isAddress = record.isDbgDeclare() || record.isDbgAssign();
            Value *value = record.isDbgAssign() ? record.getAddress()
                           : record.getNumVariableLocationOps() == 1
                               ? record.getVariableLocationOp(0)
                               : nullptr;
            if (value)
                visit(context, {wrap(&record), wrap(record.getVariable()), wrap(value), isAddress});
        }
    }
}

namespace {
struct Retyper {
    DIBuilder builder;
    DebugTypeChooser *choose;
    void *context;

    /* A type that differs only in its base or its members. */
    template <typename Type> static Type *copy(Type *type, Metadata *before, Metadata *after) {
        auto fresh = type->clone();
        for (unsigned i = 0; i < fresh->getNumOperands(); i++)
            if (fresh->getOperand(i) == before)
                fresh->replaceOperandWith(i, after);
        /* Under one identifier, the linker would take the two for the same type. */
        if constexpr (std::is_same_v<Type, DICompositeType>)
            for (unsigned i = 0; type->getRawIdentifier() && i < fresh->getNumOperands(); i++)
                if (fresh->getOperand(i) == type->getRawIdentifier())
                    fresh->replaceOperandWith(i, nullptr);
        return MDNode::replaceWithDistinct(std::move(fresh));
    }

    DIType *scalar(DIBasicType *type, uint64_t offset) {
        if (type->getEncoding() != dwarf::DW_ATE_float)
            return type;
        DebugFixedType fixed = choose(context, offset);
        if (fixed.width == 0)
            return type;
        return builder.createBinaryFixedPointType(
            ("fixed_" + type->getName()).str(), fixed.width, 0,
            fixed.is_unsigned ? dwarf::DW_ATE_unsigned_fixed : dwarf::DW_ATE_signed_fixed,
            DINode::FlagZero, -fixed.fraction);
    }

    DIType *packed(DIType *type, uint64_t offset) {
        unsigned packing = choose(context, offset).packing;
        if (packing == 0)
            return type;
        auto fresh = type->clone();
        for (unsigned i = 0; i < fresh->getNumOperands(); i++) {
            Metadata *part = type->getOperand(i);
            if (part != type->getRawSizeInBits() && part != type->getRawOffsetInBits())
                continue;
            if (auto *bits = mdconst::dyn_extract_or_null<ConstantInt>(part))
                fresh->replaceOperandWith(i, ConstantAsMetadata::get(ConstantInt::get(
                                                 bits->getType(), bits->getZExtValue() / packing)));
        }
        return MDNode::replaceWithDistinct(std::move(fresh));
    }

    DIType *record(DICompositeType *type, uint64_t offset) {
        SmallVector<Metadata *> elements;
        for (DINode *element : type->getElements()) {
            auto *member = dyn_cast<DIDerivedType>(element);
            bool isField =
                member && member->getTag() == dwarf::DW_TAG_member && !member->isStaticMember();
            elements.push_back(
                isField ? retyped(member, offset + member->getOffsetInBits() / 8, false) : element);
        }
        if (equal(elements, type->getElements()))
            return type;
        return copy(type, type->getRawElements(), MDTuple::get(type->getContext(), elements));
    }

    template <typename Type> DIType *rebased(Type *type, uint64_t offset, bool isThroughPointer) {
        DIType *base = retyped(type->getBaseType(), offset, isThroughPointer);
        return base == type->getBaseType() ? type : copy(type, type->getBaseType(), base);
    }

    DIType *retyped(DIType *type, uint64_t offset, bool isThroughPointer) {
        if (auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
            if (isPointer(derived))
                return isThroughPointer ? rebased(derived, offset, false) : type;
            DIType *after = rebased(derived, offset, isThroughPointer);
            return derived->getTag() == dwarf::DW_TAG_member ? packed(after, offset) : after;
        }
        if (!type || isThroughPointer)
            return type;
        if (auto *whole = dyn_cast<DICompositeType>(type))
            return packed(whole->getTag() == dwarf::DW_TAG_array_type
                              ? rebased(whole, offset, false)
                              : record(whole, offset),
                          offset);
        return isa<DIBasicType>(type) ? scalar(cast<DIBasicType>(type), offset) : type;
    }
};
} // namespace

void debug_retype(LLVMModuleRef module, LLVMMetadataRef variable, bool is_through_pointer,
                  DebugTypeChooser *choose, void *context) {
    auto *described = unwrap<DIVariable>(variable);
    DIType *before = described->getType();
    DIType *after =
        Retyper{DIBuilder(*unwrap(module)), choose, context}.retyped(before, 0, is_through_pointer);
    for (unsigned i = 0; after != before && i < described->getNumOperands(); i++) {
        if (described->getOperand(i) == before) {
            described->replaceOperandWith(i, after);
            return;
        }
    }
}

void debug_set_value(LLVMDbgRecordRef record, LLVMValueRef value, bool is_unsigned, int shift) {
    auto *statement = cast<DbgVariableRecord>(unwrap(record));
    if (!value) {
        statement->setKillLocation();
        return;
    }
    unsigned width = unwrap(value)->getType()->getIntegerBitWidth();
    SmallVector<uint64_t> steps;
    if (width < 64)
        append_range(steps, DIExpression::getExtOps(width, 64, !is_unsigned));
    if (shift != 0)
        steps.append({dwarf::DW_OP_constu, uint64_t(std::abs(shift)), dwarf::DW_OP_LLVM_convert, 64,
                      uint64_t(is_unsigned ? dwarf::DW_ATE_unsigned : dwarf::DW_ATE_signed),
                      uint64_t(shift > 0 ? dwarf::DW_OP_shl : dwarf::DW_OP_shra)});
    statement->replaceVariableLocationOp(0U, unwrap(value));
    if (!steps.empty())
        statement->setExpression(DIExpression::appendToStack(statement->getExpression(), steps));
}

void debug_keep_locations(LLVMModuleRef module, bool emits_lines) {
    Module &whole = *unwrap(module);
    stripNonLineTableDebugInfo(whole);
    NamedMDNode *units = whole.getNamedMetadata("llvm.dbg.cu");
    if (emits_lines || !units || units->getNumOperands() == 0)
        return;
    DebugInfoFinder finder;
    finder.processModule(whole);
    /* A loop's own locations may name a function that is gone. */
    for (Function &function : whole)
        for (Instruction &instruction : instructions(function))
            if (MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop))
                for (const MDOperand &part : loop->operands())
                    if (auto *location = dyn_cast_or_null<DILocation>(part.get()))
                        finder.processLocation(whole, location);
    auto *old = cast<DICompileUnit>(units->getOperand(0));
    units->clearOperands();
    DIBuilder builder(whole);
    DICompileUnit *silent =
        builder.createCompileUnit(old->getSourceLanguage(), old->getFile(), old->getProducer(),
                                  old->isOptimized(), "", 0, "", DICompileUnit::NoDebug);
    builder.finalize();
    for (DISubprogram *subprogram : finder.subprograms())
        if (subprogram->getUnit())
            subprogram->replaceUnit(silent);
}
