#include "bridge/handles.hpp"

#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"

using namespace llvm;

namespace {

PreservedAnalyses preserved(bool changed) {
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

// Written against LLVM's pass interface directly, since PassInfoMixin gives one name to a class.
template <typename Unit> struct PassInC final : detail::PassConcept<Unit, AnalysisManager<Unit>> {
    const IrPass *pass;

    explicit PassInC(const IrPass *pass) : pass(pass) {}
    StringRef name() const override { return pass->name; }
    bool isRequired() const override { return pass->is_required; }
    void printPipeline(raw_ostream &out, function_ref<StringRef(StringRef)>) override {
        out << pass->name;
    }

    PreservedAnalyses run(Unit &unit, AnalysisManager<Unit> &manager) override {
        if constexpr (std::is_same_v<Unit, Function>) {
            return preserved(pass->run_on_function(wrap(&unit), wrap(&manager)));
        } else {
            auto &proxy = manager.template getResult<FunctionAnalysisManagerModuleProxy>(unit);
            return preserved(pass->run_on_module(wrap(&unit), wrap(&proxy.getManager())));
        }
    }
};

template <typename Unit> struct SinglePass : PassManager<Unit> {
    explicit SinglePass(const IrPass *pass) {
        this->Passes.push_back(std::make_unique<PassInC<Unit>>(pass));
    }
    PassManager<Unit> take() { return std::move(*this); }
};

} // namespace

void analyses_invalidate(Analyses *analyses, LLVMValueRef function) {
    unwrap(analyses)->invalidate(*unwrap<Function>(function), PreservedAnalyses::none());
}

bool bisect_allows(LLVMContextRef context, const char *pass, const char *step) {
    OptPassGate &gate = unwrap(context)->getOptPassGate();
    return !gate.isEnabled() || gate.shouldRunPass(pass, step);
}

void slot_add_pass(const PipelineSlot *slot, const IrPass *pass) {
    auto *modulePasses = static_cast<ModulePassManager *>(slot->module_passes);
    auto *functionPasses = static_cast<FunctionPassManager *>(slot->function_passes);
    if (pass->run_on_module)
        modulePasses->addPass(SinglePass<Module>(pass).take());
    else if (modulePasses)
        modulePasses->addPass(createModuleToFunctionPassAdaptor(SinglePass<Function>(pass).take()));
    else
        functionPasses->addPass(SinglePass<Function>(pass).take());
}
