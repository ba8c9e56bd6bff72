// The entry point that clang, flang, opt and lld load. It registers, then calls down into C.
#include "bridge/handles.hpp"
#include "pipeline/pipeline.h"
extern "C" {
#include "options/options.h"
}

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

#include <deque>

using namespace llvm;

namespace {

// One row of Weft's option table, as an -mllvm option.
class TableOption final : public cl::opt<std::string> {
public:
    explicit TableOption(const OptionInfo &info)
        : opt(StringRef(info.name), cl::desc(info.help ? info.help : ""),
              info.kind == OPTION_SWITCH ? cl::ValueOptional : cl::ValueRequired),
          info(info) {}

private:
    const OptionInfo &info;
    std::string text;

    bool handleOccurrence(unsigned, StringRef, StringRef value) override {
        text = value.str();
        Arena *arena = arena_new();
        const char *problem = option_set(arena, &info, text.c_str());
        bool failed = problem && error("invalid value '" + value + "': " + problem);
        arena_free(arena);
        return failed;
    }
};

struct TableOptions : std::deque<TableOption> {
    TableOptions() noexcept {
        for (const OptionInfo &info : ArrayRef(option_table, option_count))
            emplace_back(info);
        options_read_link_variables();
    }
} const tableOptions;

LtoPhase ltoPhase(ThinOrFullLTOPhase phase) {
    switch (phase) {
    case ThinOrFullLTOPhase::ThinLTOPreLink:
        return LTO_THIN_COMPILE;
    case ThinOrFullLTOPhase::ThinLTOPostLink:
        return LTO_THIN_LINK;
    case ThinOrFullLTOPhase::FullLTOPreLink:
        return LTO_FULL_COMPILE;
    case ThinOrFullLTOPhase::FullLTOPostLink:
        return LTO_FULL_LINK;
    case ThinOrFullLTOPhase::None:
        break;
    }
    return LTO_NONE;
}

template <typename Manager> PipelineSlot slotOf(Manager &passes) {
    PipelineSlot slot = {};
    (std::is_same_v<Manager, ModulePassManager> ? slot.module_passes : slot.function_passes) =
        &passes;
    return slot;
}

// The callback for one extension point, whichever of LLVM's three signatures it has.
struct Fill {
    PipelinePoint point;
    ThinOrFullLTOPhase impliedPhase = ThinOrFullLTOPhase::None;

    template <typename Manager>
    void operator()(Manager &passes, OptimizationLevel level, ThinOrFullLTOPhase phase) const {
        PipelineSlot slot = slotOf(passes);
        slot.point = point;
        slot.speed_level = level.getSpeedupLevel();
        slot.size_level = level.getSizeLevel();
        slot.lto_phase = ltoPhase(phase);
        pipeline_fill(&slot);
    }

    template <typename Manager> void operator()(Manager &passes, OptimizationLevel level) const {
        (*this)(passes, level, impliedPhase);
    }
};

template <typename Manager>
bool parsePass(StringRef name, Manager &passes, ArrayRef<PassBuilder::PipelineElement>) {
    const IrPass *pass = pipeline_find_pass(name.str().c_str());
    PipelineSlot slot = slotOf(passes);
    if (!pass || (pass->run_on_module && !slot.module_passes))
        return false;
    slot_add_pass(&slot, pass);
    return true;
}

// The function is null for a pass over anything larger.
LlvmPass describePass(StringRef name, const Any &unit, FunctionAnalysisManager *analyses) {
    LlvmPass pass = {name.data(), name.size(), nullptr, nullptr, wrap(analyses)};
    if (auto *loop = any_cast<const Loop *>(&unit)) {
        pass.loop = wrap(*loop);
        pass.function = wrap((*loop)->getHeader()->getParent());
    } else if (auto *function = any_cast<const Function *>(&unit)) {
        pass.function = wrap(*function);
    }
    return pass;
}

using SharedAnalyses = std::shared_ptr<FunctionAnalysisManager *>;

void surroundPasses(PassInstrumentationCallbacks &callbacks, const SharedAnalyses &analyses) {
    callbacks.registerShouldRunOptionalPassCallback([=](StringRef name, const Any &unit) {
        LlvmPass pass = describePass(name, unit, *analyses);
        return !pass.function || pipeline_allows_llvm_pass(&pass);
    });
    callbacks.registerBeforeNonSkippedPassCallback([=](StringRef name, const Any &unit) {
        if (LlvmPass pass = describePass(name, unit, *analyses); pass.function)
            pipeline_before_llvm_pass(&pass);
    });
    callbacks.registerAfterPassCallback(
        [=](StringRef name, const Any &unit, const PreservedAnalyses &kept) {
            if (LlvmPass pass = describePass(name, unit, *analyses); pass.function)
                pipeline_after_llvm_pass(&pass, !kept.areAllPreserved());
        });
}

void registerCallbacks(PassBuilder &builder) {
    auto analyses = std::make_shared<FunctionAnalysisManager *>();
    if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks())
        surroundPasses(*callbacks, analyses);
    pipeline_watch(&builder);
    // The report has now set up analyses of its own, so the next are those of the pipeline.
    builder.registerAnalysisRegistrationCallback([=](FunctionAnalysisManager &manager) {
        if (!*analyses)
            *analyses = &manager;
    });
    constexpr auto fullLink = ThinOrFullLTOPhase::FullLTOPostLink;
    builder.registerPipelineStartEPCallback(Fill{AT_PIPELINE_START});
    builder.registerPipelineEarlySimplificationEPCallback(Fill{AT_EARLY_SIMPLIFICATION});
    builder.registerPeepholeEPCallback(Fill{AT_PEEPHOLE});
    builder.registerOptimizerEarlyEPCallback(Fill{AT_OPTIMIZER_EARLY});
    builder.registerVectorizerStartEPCallback(Fill{AT_VECTORIZER_START});
    builder.registerVectorizerEndEPCallback(Fill{AT_VECTORIZER_END});
    builder.registerOptimizerLastEPCallback(Fill{AT_OPTIMIZER_LAST});
    builder.registerFullLinkTimeOptimizationEarlyEPCallback(Fill{AT_FULL_LTO_EARLY, fullLink});
    builder.registerFullLinkTimeOptimizationLastEPCallback(Fill{AT_FULL_LTO_LAST, fullLink});
    builder.registerPipelineParsingCallback(parsePass<ModulePassManager>);
    builder.registerPipelineParsingCallback(parsePass<FunctionPassManager>);
}

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "Weft", WEFT_VERSION, registerCallbacks};
}
