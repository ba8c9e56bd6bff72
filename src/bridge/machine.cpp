#include "bridge/machine.h"

#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace {

struct WatchPass final : MachineFunctionPass {
    static inline char ID;
    const MachineWatcher &watcher;

    explicit WatchPass(const MachineWatcher &watcher) : MachineFunctionPass(ID), watcher(watcher) {}
    StringRef getPassName() const override { return "Weft's optimization report"; }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(MachineFunction &function) override {
        const TargetInstrInfo *target = function.getSubtarget().getInstrInfo();
        MachineDominatorTree dominators(function);
        MachineLoopInfo loops(dominators);
        SmallVector<MachineBlock> blocks;
        for (const MachineBasicBlock &block : function) {
            MachineBlock counts = {wrap(block.getBasicBlock()), loops.getLoopDepth(&block), 0, 0,
                                   0};
            for (const MachineInstr &inst : block) {
                counts.instructions += !inst.isMetaInstruction();
                counts.spills += inst.getSpillSize(target) || inst.getFoldedSpillSize(target);
                counts.reloads += inst.getRestoreSize(target) || inst.getFoldedRestoreSize(target);
            }
            blocks.push_back(counts);
        }
        watcher.see_function(wrap(&function.getFunction()), blocks.data(), blocks.size());
        return false;
    }

    bool doFinalization(Module &module) override {
        watcher.finish_module(wrap(&module));
        return false;
    }
};

} // namespace

void watch_machine_code(const MachineWatcher *watcher) {
    static const RegisterTargetPassConfigCallback registration(
        [watcher](TargetMachine &, PassManagerBase &, TargetPassConfig *config) {
            if (watcher->is_wanted())
                config->insertPass(&FuncletLayoutID, new WatchPass(*watcher));
        });
}
