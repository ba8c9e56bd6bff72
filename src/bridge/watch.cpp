#include "bridge/watch.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Dominators.h"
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

DominatorTree &treeOf(Analyses *analyses, LLVMBasicBlockRef block) {
    return analysisOf<DominatorTreeAnalysis>(analyses, *unwrap(block)->getParent());
}

ScalarEvolution &evolutionOf(Analyses *analyses, IrLoop *loop) {
    return analysisOf<ScalarEvolutionAnalysis>(analyses, *unwrap(loop)->getHeader()->getParent());
}

bool readConstant(const SCEV *value, int64_t *number) {
    auto *constant = dyn_cast<SCEVConstant>(value);
    *number = constant ? constant->getAPInt().trySExtValue().value_or(0) : 0;
    return constant;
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

bool watched_is_reachable(Analyses *analyses, LLVMBasicBlockRef block) {
    return treeOf(analyses, block).isReachableFromEntry(unwrap(block));
}

bool watched_dominates(Analyses *analyses, LLVMBasicBlockRef above, LLVMBasicBlockRef below) {
    return treeOf(analyses, above).dominates(unwrap(above), unwrap(below));
}

LLVMBasicBlockRef watched_dominator(Analyses *analyses, LLVMBasicBlockRef block) {
    DomTreeNode *node = treeOf(analyses, block).getNode(unwrap(block));
    return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

LLVMBasicBlockRef watched_common_dominator(Analyses *analyses, LLVMBasicBlockRef a,
                                           LLVMBasicBlockRef b) {
    return wrap(treeOf(analyses, a).findNearestCommonDominator(unwrap(a), unwrap(b)));
}

bool watched_is_affine(Analyses *analyses, IrLoop *loop, LLVMValueRef value, int64_t *step) {
    ScalarEvolution &evolution = evolutionOf(analyses, loop);
    if (!evolution.isSCEVable(unwrap(value)->getType()))
        return false;
    auto *series = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(unwrap(value)));
    if (!series || series->getLoop() != unwrap(loop) || !series->isAffine())
        return false;
    readConstant(series->getStepRecurrence(evolution), step);
    return true;
}

bool watched_is_countable(Analyses *analyses, IrLoop *loop) {
    return evolutionOf(analyses, loop).hasLoopInvariantBackedgeTakenCount(unwrap(loop));
}

bool watched_difference(Analyses *analyses, IrLoop *loop, LLVMValueRef a, LLVMValueRef b,
                        int64_t *difference) {
    ScalarEvolution &evolution = evolutionOf(analyses, loop);
    return unwrap(a)->getType() == unwrap(b)->getType() &&
           readConstant(
               evolution.getMinusSCEV(evolution.getSCEV(unwrap(a)), evolution.getSCEV(unwrap(b))),
               difference);
}

double watched_cost(Analyses *analyses, LLVMValueRef instruction) {
    auto *subject = unwrap<Instruction>(instruction);
    InstructionCost cost = analysisOf<TargetIRAnalysis>(analyses, *subject->getFunction())
                               .getInstructionCost(subject, TTI::TCK_RecipThroughput);
    return cost.isValid() ? static_cast<double>(cost.getValue()) : 1;
}

char *demangled_name(const char *symbol) {
    return strdup(demangle(symbol).c_str());
}
