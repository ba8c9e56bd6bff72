#include "bridge/target.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

static const TTI &describe(TargetInfo *target) {
    return *reinterpret_cast<const TTI *>(target);
}

static TTI::TargetCostKind costKind(CostKind kind) {
    return kind == COST_LATENCY ? TTI::TCK_Latency : TTI::TCK_RecipThroughput;
}

static unsigned number(InstructionCost cost) {
    constexpr unsigned prohibitive = 1000;
    return cost.isValid() ? cost.getValue() : prohibitive;
}

static unsigned instructionOpcode(LLVMOpcode opcode) {
    switch (opcode) {
#define HANDLE_INST(number, name, type)                                                            \
    case LLVM##name:                                                                               \
        return number;
#include "llvm/IR/Instruction.def"
    }
    return 0;
}

TargetInfo *target_of(Analyses *analyses, LLVMValueRef function) {
    return reinterpret_cast<TargetInfo *>(
        &analysisOf<TargetIRAnalysis>(analyses, *unwrap<Function>(function)));
}

// The description is made for a stand-in, and refers only to its subtarget and its module.
TargetInfo *target_with_attribute(Analyses *analyses, LLVMValueRef function, const char *name,
                                  const char *value) {
    Function &model = *unwrap<Function>(function);
    Function *standIn = Function::Create(model.getFunctionType(), GlobalValue::ExternalLinkage, "",
                                         model.getParent());
    standIn->setAttributes(model.getAttributes());
    standIn->addFnAttr(name, value);
    auto *target = new TTI(std::move(analysisOf<TargetIRAnalysis>(analyses, *standIn)));
    unwrap(analyses)->clear(*standIn, "");
    standIn->eraseFromParent();
    return reinterpret_cast<TargetInfo *>(target);
}

void target_dispose(TargetInfo *target) {
    delete &describe(target);
}

bool function_has_feature(LLVMValueRef function, const char *feature) {
    auto attribute = [&](StringRef name) {
        return unwrap<Function>(function)->getFnAttribute(name).getValueAsString();
    };
    SmallVector<StringRef, 128> features;
    if (X86::parseArchX86(attribute("target-cpu")) != X86::CK_None)
        X86::getFeaturesForCPU(attribute("target-cpu"), features, /*NeedPlus=*/true);
    attribute("target-features").split(features, ',', -1, /*KeepEmpty=*/false);
    for (StringRef listed : reverse(features))
        if (listed.drop_front() == feature + 1)
            return listed == feature;
    return false;
}

unsigned target_vector_bits(TargetInfo *target) {
    return describe(target).getRegisterBitWidth(TTI::RGK_FixedWidthVector).getFixedValue();
}

unsigned target_vector_registers(TargetInfo *target) {
    return describe(target).getNumberOfRegisters(describe(target).getRegisterClassForType(true));
}

bool target_has_register_for(TargetInfo *target, LLVMTypeRef type) {
    return describe(target).isTypeLegal(unwrap(type));
}

bool target_has_masked_access(TargetInfo *target, LLVMTypeRef vector, bool is_store) {
    return is_store ? describe(target).isLegalMaskedStore(unwrap(vector), Align(), 0)
                    : describe(target).isLegalMaskedLoad(unwrap(vector), Align(), 0);
}

bool target_has_fast_gather(TargetInfo *target, LLVMTypeRef vector, bool is_store) {
    const TTI &info = describe(target);
    auto *type = unwrap<VectorType>(vector);
    if (is_store)
        return info.isLegalMaskedScatter(type, Align()) &&
               !info.forceScalarizeMaskedScatter(type, Align());
    return info.isLegalMaskedGather(type, Align()) &&
           !info.forceScalarizeMaskedGather(type, Align());
}

unsigned target_operation_cost(TargetInfo *target, CostKind kind, LLVMOpcode opcode,
                               LLVMTypeRef result, LLVMTypeRef operand, LLVMValueRef constant) {
    const TTI &info = describe(target);
    unsigned code = instructionOpcode(opcode);
    Type *type = unwrap(result);
    if (Instruction::isCast(code))
        return number(info.getCastInstrCost(code, type, unwrap(operand), TTI::CastContextHint::None,
                                            costKind(kind)));
    if (code == Instruction::ICmp || code == Instruction::FCmp)
        return number(info.getCmpSelInstrCost(
            code, unwrap(operand), type,
            code == Instruction::ICmp ? CmpInst::ICMP_SGT : CmpInst::FCMP_OGT, costKind(kind)));
    if (code == Instruction::Select)
        return number(info.getCmpSelInstrCost(code, type, unwrap(operand),
                                              CmpInst::BAD_ICMP_PREDICATE, costKind(kind)));
    TTI::OperandValueInfo second;
    if (constant)
        second = TTI::getOperandInfo(unwrap(constant));
    return number(info.getArithmeticInstrCost(code, type, costKind(kind), {}, second));
}

unsigned target_intrinsic_cost(TargetInfo *target, CostKind kind, unsigned intrinsic,
                               LLVMTypeRef result, LLVMTypeRef *arguments, unsigned count) {
    IntrinsicCostAttributes call(intrinsic, unwrap(result), ArrayRef(unwrap(arguments), count));
    return number(describe(target).getIntrinsicInstrCost(call, costKind(kind)));
}

unsigned target_masked_access_cost(TargetInfo *target, LLVMTypeRef vector, bool is_store) {
    MemIntrinsicCostAttributes access(is_store ? Intrinsic::masked_store : Intrinsic::masked_load,
                                      unwrap(vector), Align(), 0);
    return number(describe(target).getMemIntrinsicInstrCost(access, TTI::TCK_RecipThroughput));
}

double ir_instruction_cost(Analyses *analyses, LLVMValueRef instruction) {
    auto *subject = unwrap<Instruction>(instruction);
    InstructionCost cost = analysisOf<TargetIRAnalysis>(analyses, *subject->getFunction())
                               .getInstructionCost(subject, TTI::TCK_RecipThroughput);
    return cost.isValid() ? static_cast<double>(cost.getValue()) : 1;
}

bool intrinsic_is_elementwise(unsigned intrinsic) {
    return isTriviallyVectorizable(intrinsic);
}

bool intrinsic_takes_scalar(unsigned intrinsic, unsigned argument) {
    return isVectorIntrinsicWithScalarOpAtArg(intrinsic, argument, nullptr);
}

bool intrinsic_is_overloaded_on(unsigned intrinsic, int argument) {
    return isVectorIntrinsicWithOverloadTypeAtArg(intrinsic, argument, nullptr);
}

const char *intrinsic_base_name(unsigned intrinsic) {
    return Intrinsic::getBaseName(intrinsic).data();
}
