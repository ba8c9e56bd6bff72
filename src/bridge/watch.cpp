#include "bridge/watch.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace {

struct Watch {
    struct Running {
        PassRun run;
        bool isHeard;
    };
    const PassWatcher &watcher;
    FunctionAnalysisManager analyses;
    void *state;
    SmallVector<Running> stack;
    bool isListening = false;

    Watch(const PassWatcher &watcher, const void *settings)
        : watcher(watcher), state(watcher.create(wrap(&analyses), settings)) {}
    ~Watch() { watcher.destroy(state); }
    bool hears() const { return !stack.empty() && stack.back().isHeard; }

    void finish(StringRef name, PassEffect effect, bool unitIsGone) {
        PassRun run = stack.pop_back_val().run;
        if (!run.name)
            return;
        SmallString<64> text(name);
        run.name = text.c_str();
        run.loop = unitIsGone ? nullptr : run.loop;
        watcher.after(state, &run, effect);
    }

    void hear(const DiagnosticInfoIROptimization &info) const {
        SmallVector<LlvmRemarkArgument> arguments;
        for (const auto &argument : info.getArgs())
            arguments.push_back({argument.Key.c_str(), argument.Val.c_str()});
        DiagnosticLocation place = info.getLocation();
        std::string pass(info.getPassName()), name(info.getRemarkName()), message = info.getMsg();
        std::string path = place.isValid() ? place.getAbsolutePath() : "";
        LlvmRemark remark = {pass.c_str(),
                             name.c_str(),
                             message.c_str(),
                             wrap(&info.getFunction()),
                             wrap(info.getCodeRegion()),
                             place.isValid() ? path.c_str() : nullptr,
                             place.getLine(),
                             place.getColumn(),
                             arguments.data(),
                             static_cast<unsigned>(arguments.size())};
        watcher.hear(state, &remark);
    }
};

// Hears every remark, and passes on those that the user asked for. It enables no pass by name,
// since that would make the pass analyse more.
struct Listener final : DiagnosticHandler {
    std::shared_ptr<Watch> watch;
    std::unique_ptr<DiagnosticHandler> next;

    bool handleDiagnostics(const DiagnosticInfo &info) override {
        if (auto *remark = dyn_cast<DiagnosticInfoIROptimization>(&info); remark && watch->hears())
            watch->hear(*remark);
        auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
        next->HasErrors |= HasErrors;
        return (remark && !remark->isEnabled()) || next->handleDiagnostics(info);
    }
    bool isAnalysisRemarkEnabled(StringRef pass) const override {
        return next->isAnalysisRemarkEnabled(pass);
    }
    bool isMissedOptRemarkEnabled(StringRef pass) const override {
        return next->isMissedOptRemarkEnabled(pass);
    }
    bool isPassedOptRemarkEnabled(StringRef pass) const override {
        return next->isPassedOptRemarkEnabled(pass);
    }
    bool isAnyRemarkEnabled() const override {
        return watch->hears() || next->isAnyRemarkEnabled();
    }
};

PassRun runOn(const Any &unit) {
    PassRun run = {};
    const Function *function = nullptr;
    if (auto *loop = any_cast<const Loop *>(&unit)) {
        run.loop = wrap(*loop);
        function = (*loop)->getHeader()->getParent();
    } else if (auto *whole = any_cast<const Function *>(&unit)) {
        function = *whole;
    } else if (auto *cycle = any_cast<const LazyCallGraph::SCC *>(&unit)) {
        run.module = wrap((*cycle)->begin()->getFunction().getParent());
    } else if (auto *module = any_cast<const Module *>(&unit)) {
        run.module = wrap(*module);
        run.is_on_module = true;
    }
    run.function = wrap(function);
    run.module = function ? wrap(function->getParent()) : run.module;
    return run;
}

} // namespace

void watch_passes(void *pass_builder, const PassWatcher *watcher, const void *settings) {
    auto &builder = *static_cast<PassBuilder *>(pass_builder);
    PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks();
    if (!callbacks)
        return;
    auto watch = std::make_shared<Watch>(*watcher, settings);
    watch->analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    watch->analyses.registerPass([] { // without those that need a module's analyses
        AAManager aliases;
        aliases.registerFunctionAnalysis<BasicAA>();
        aliases.registerFunctionAnalysis<ScopedNoAliasAA>();
        aliases.registerFunctionAnalysis<TypeBasedAA>();
        return aliases;
    });
    builder.registerFunctionAnalyses(watch->analyses);

    callbacks->registerBeforeNonSkippedPassCallback([watch](StringRef name, const Any &unit) {
        PassRun run = runOn(unit);
        if (run.function && !unwrap(run.function)->hasName()) { // a scratch function
            watch->stack.push_back({run, false});
            return;
        }
        if (run.module && !std::exchange(watch->isListening, true)) {
            LLVMContext &context = unwrap(run.module)->getContext();
            auto listener = std::make_unique<Listener>();
            listener->watch = watch;
            listener->next = context.getDiagnosticHandler();
            context.setDiagnosticHandler(std::move(listener));
        }
        SmallString<64> text(name);
        run.name = text.c_str();
        watch->stack.push_back({run, watch->watcher.before(watch->state, &run)});
    });
    callbacks->registerAfterPassCallback(
        [watch](StringRef name, const Any &, const PreservedAnalyses &kept) {
            bool keepsBlocks = kept.allAnalysesInSetPreserved<CFGAnalyses>();
            PassEffect change = keepsBlocks ? CHANGED_INSTRUCTIONS : CHANGED_CONTROL_FLOW;
            watch->finish(name, kept.areAllPreserved() ? CHANGED_NOTHING : change, false);
        });
    callbacks->registerAfterPassInvalidatedCallback(
        [watch](StringRef name, const PreservedAnalyses &) {
            watch->finish(name, CHANGED_CONTROL_FLOW, true);
        });
}

void *watcher_state(LLVMContextRef context) {
    auto *listener = dynamic_cast<const Listener *>(unwrap(context)->getDiagHandlerPtr());
    return listener ? listener->watch->state : nullptr;
}

void analyses_clear(Analyses *analyses) {
    unwrap(analyses)->clear();
}
