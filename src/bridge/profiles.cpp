#include "bridge/profiles.h"
#include "bridge/handles.hpp"

#include "llvm-c/Core.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/CalledValuePropagation.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include "llvm/Transforms/IPO/SCCP.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

template <typename Analysis> static auto &around(Analyses *analyses, LLVMBasicBlockRef block) {
    return analysisOf<Analysis>(analyses, *unwrap(block)->getParent());
}

double ir_edge_probability(Analyses *analyses, LLVMValueRef terminator, unsigned successor) {
    BasicBlock *block = unwrap<Instruction>(terminator)->getParent();
    auto &info = around<BranchProbabilityAnalysis>(analyses, wrap(block));
    return info.getEdgeProbability(block, successor).toDouble();
}

double ir_block_frequency(Analyses *analyses, LLVMBasicBlockRef block) {
    auto &info = around<BlockFrequencyAnalysis>(analyses, block);
    return double(info.getBlockFreq(unwrap(block)).getFrequency()) /
           double(info.getEntryFreq().getFrequency());
}

bool ir_is_cold_block(Analyses *analyses, LLVMBasicBlockRef block) {
    auto *summary = around<ModuleAnalysisManagerFunctionProxy>(analyses, block)
                        .getCachedResult<ProfileSummaryAnalysis>(*unwrap(block)->getModule());
    return summary &&
           summary->isColdBlock(unwrap(block), &around<BlockFrequencyAnalysis>(analyses, block));
}

WeightsOrigin ir_branch_weights(LLVMValueRef terminator, uint32_t *weights) {
    MDNode *node = getValidBranchWeightMDNode(*unwrap<Instruction>(terminator));
    SmallVector<uint32_t> found;
    if (!node || !extractBranchWeights(node, found))
        return WEIGHTS_NONE;
    copy(found, weights);
    return hasBranchWeightOrigin(node) ? WEIGHTS_FROM_EXPECT : WEIGHTS_PLAIN;
}

void ir_set_branch_weights(LLVMValueRef terminator, const uint32_t *weights) {
    Instruction &branch = *unwrap<Instruction>(terminator);
    if (weights)
        setBranchWeights(branch, ArrayRef(weights, branch.getNumSuccessors()), false);
    else
        branch.setMetadata(LLVMContext::MD_prof, nullptr);
}

int64_t ir_entry_count(LLVMValueRef function) {
    auto count = unwrap<Function>(function)->getEntryCount();
    return count ? int64_t(count->getCount()) : -1;
}

void ir_set_entry_count(LLVMValueRef function, uint64_t count) {
    unwrap<Function>(function)->setEntryCount(count);
}

struct Profile {
    std::unique_ptr<IndexedInstrProfReader> reader;
};

Profile *profile_open(const char *path, char **problem) {
    auto reader = IndexedInstrProfReader::create(path, *vfs::getRealFileSystem());
    if (reader)
        return new Profile{std::move(*reader)};
    *problem = LLVMCreateMessage(toString(reader.takeError()).c_str());
    return nullptr;
}

void profile_close(Profile *profile) {
    delete profile;
}

ProfileKind profile_kind(const Profile *profile) {
    if (profile->reader->hasCSIRLevelProfile())
        return PROFILE_CONTEXT_SENSITIVE;
    return profile->reader->isIRLevelProfile() ? PROFILE_IR : PROFILE_FRONT_END;
}

bool profile_names(Profile *profile, LLVMValueRef function) {
    const Function &named = *unwrap<Function>(function);
    bool isIr = profile->reader->isIRLevelProfile();
    for (uint64_t hash : {uint64_t(0), uint64_t(1) << NamedInstrProfRecord::CS_FLAG_IN_FUNC_HASH}) {
        auto record = profile->reader->getInstrProfRecord(
            isIr ? getIRPGOFuncName(named) : getPGOFuncName(named), hash);
        if (record ||
            InstrProfError::take(record.takeError()).first != instrprof_error::unknown_function)
            return true;
    }
    return false;
}

namespace {

struct Silence final : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

// The processor is in each function's attributes, but what an address costs depends on these too.
TargetMachine *machineFor(const Module &module) {
    const Triple &triple = module.getTargetTriple();
    auto relocation = module.getPICLevel() == PICLevel::NotPIC ? Reloc::Static : Reloc::PIC_;
    std::string problem;
    const Target *target = TargetRegistry::lookupTarget(triple, problem);
    if (!target)
        return nullptr;
    return target->createTargetMachine(triple, "", "", {}, relocation, module.getCodeModel());
}

// Analysis managers apart from those of the running pipeline.
struct Managers {
    std::unique_ptr<TargetMachine> machine;
    PassBuilder builder;
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager callGraph;
    ModuleAnalysisManager modules;

    explicit Managers(const Module &module) : machine(machineFor(module)), builder(machine.get()) {
        builder.registerLoopAnalyses(loops);
        builder.registerFunctionAnalyses(functions);
        builder.registerCGSCCAnalyses(callGraph);
        builder.registerModuleAnalyses(modules);
        builder.crossRegisterProxies(loops, functions, callGraph, modules);
    }
};

} // namespace

void profile_apply(const char *path, bool is_context_sensitive, LLVMModuleRef module) {
    LLVMContext &context = unwrap(module)->getContext();
    std::unique_ptr<DiagnosticHandler> handler = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::make_unique<Silence>());
    Managers managers(*unwrap(module));
    PGOInstrumentationUse(path, "", is_context_sensitive).run(*unwrap(module), managers.modules);
    context.setDiagnosticHandler(std::move(handler));
}

struct ProfilePrelude {
    PipelineSlot slot;
    ModuleAnalysisManager *manager;

    // Profiles fit only if this matches PassBuilder::buildModuleSimplificationPipeline.
    void run(Module &module, ModuleAnalysisManager &analyses) const {
        if (slot.speed_level == 0)
            return;
        auto simplify = SimplifyCFGOptions().convertSwitchRangeToICmp(true);
        ModulePassManager passes;
        passes.addPass(IPSCCPPass(IPSCCPOptions(!slot.size_level && slot.lto_phase == LTO_NONE)));
        passes.addPass(CalledValuePropagationPass());
        passes.addPass(GlobalOptPass());
        FunctionPassManager cleanUp, afterInlining;
        cleanUp.addPass(PromotePass());
        cleanUp.addPass(InstCombinePass());
        cleanUp.addPass(SimplifyCFGPass(simplify));
        passes.addPass(createModuleToFunctionPassAdaptor(std::move(cleanUp), true));

        InlineParams limits;
        limits.DefaultThreshold = 75;
        limits.HintThreshold = slot.size_level ? 75 : 325;
        ModuleInlinerWrapperPass inliner(limits, true,
                                         {ThinOrFullLTOPhase::None, InlinePass::EarlyInliner});
        afterInlining.addPass(SROAPass(SROAOptions::ModifyCFG));
        afterInlining.addPass(EarlyCSEPass());
        afterInlining.addPass(SimplifyCFGPass(simplify));
        afterInlining.addPass(InstCombinePass());
        inliner.getPM().addPass(createCGSCCToFunctionPassAdaptor(std::move(afterInlining), true));
        passes.addPass(std::move(inliner));
        passes.addPass(GlobalDCEPass());
        passes.run(module, analyses);
    }
};

void prelude_run(const ProfilePrelude *prelude, LLVMModuleRef module) {
    if (prelude)
        return prelude->run(*unwrap(module), *prelude->manager);
    ProfilePrelude usual = {};
    usual.slot.speed_level = 2;
    Managers managers(*unwrap(module));
    usual.run(*unwrap(module), managers.modules);
}

namespace {

struct PreludePassInC : PassInfoMixin<PreludePassInC> {
    PipelineSlot slot;
    PreludePass *pass;

    static StringRef name() { return "weft-profile-point"; }
    static bool isRequired() { return true; }
    PreservedAnalyses run(Module &module, ModuleAnalysisManager &manager) {
        ProfilePrelude prelude = {slot, &manager};
        auto &proxy = manager.getResult<FunctionAnalysisManagerModuleProxy>(module);
        bool changed = pass(wrap(&module), wrap(&proxy.getManager()), &prelude);
        return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
};

struct OwnedCopy : ModuleCopy {
    LLVMContext context;
    std::unique_ptr<Module> owned;
    std::optional<Managers> managers;
};

} // namespace

void slot_add_prelude_pass(const PipelineSlot *slot, PreludePass *pass) {
    static_cast<ModulePassManager *>(slot->module_passes)->addPass(PreludePassInC{{}, *slot, pass});
}

// Through bitcode, which keeps the order of uses: passes depend on it, and CloneModule loses it.
ModuleCopy *module_copy_new(LLVMModuleRef module, const ProfilePrelude *prelude) {
    SmallString<0> bitcode;
    raw_svector_ostream stream(bitcode);
    WriteBitcodeToFile(*unwrap(module), stream, true);
    auto *copy = new OwnedCopy();
    copy->context.setDiagnosticHandler(std::make_unique<Silence>());
    MemoryBufferRef buffer(bitcode, unwrap(module)->getModuleIdentifier());
    copy->owned = cantFail(parseBitcodeFile(buffer, copy->context));
    Managers &managers = copy->managers.emplace(*copy->owned);
    if (prelude)
        prelude->run(*copy->owned, managers.modules);
    copy->module = wrap(copy->owned.get());
    copy->analyses = wrap(&managers.functions);
    return copy;
}

void module_copy_free(ModuleCopy *copy) {
    delete static_cast<OwnedCopy *>(copy);
}
