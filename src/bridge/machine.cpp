#include "bridge/machine.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace {

DEFINE_SIMPLE_CONVERSION_FUNCTIONS(MCSymbol, MachineLabel *)
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(AsmPrinter, ObjectWriter *)

const char *outside_callee(const MachineInstr &inst) {
    if (!inst.isCall())
        return nullptr;
    for (const MachineOperand &operand : inst.explicit_operands()) {
        if (operand.isSymbol())
            return operand.getSymbolName();
        const auto *callee = operand.isGlobal() ? dyn_cast<Function>(operand.getGlobal()) : nullptr;
        if (callee && callee->isDeclarationForLinker())
            return callee->getName().data();
    }
    return nullptr;
}

class Listener final : public AsmPrinterHandler {
    const MachineWatcher &watcher;
    AsmPrinter &printer;
    Module &module;
    DenseMap<const MachineInstr *, MCSymbol *> starts;
    DenseMap<MBBSectionID, MCSymbol *> ends;

    MachineLabel *new_label(MCSymbol *&place) {
        return wrap(place = printer.OutContext.createTempSymbol());
    }

public:
    Listener(const MachineWatcher &watcher, AsmPrinter &printer, Module &module)
        : watcher(watcher), printer(printer), module(module) {}

    void beginFunction(const MachineFunction *function) override {
        const TargetInstrInfo *target = function->getSubtarget().getInstrInfo();
        MachineDominatorTree dominators(*printer.MF);
        const MachineLoopInfo loops(dominators);
        SmallVector<MachineRun> runs;
        for (const MachineBasicBlock &block : *function) {
            const MachineLoop *loop = loops.getLoopFor(&block);
            bool starts_run = true;
            for (const MachineInstr &inst : block) {
                if (inst.isMetaInstruction())
                    continue;
                const char *callee = outside_callee(inst);
                LLVMMetadataRef location = wrap(inst.getDebugLoc().get());
                if (starts_run || callee || location != runs.back().location) {
                    MachineLabel *start = new_label(starts[&inst]);
                    if (!runs.empty() && !runs.back().end)
                        runs.back().end = start;
                    runs.push_back({wrap(block.getBasicBlock()),
                                    wrap(loop ? loop->getHeader()->getBasicBlock() : nullptr),
                                    location, loop != nullptr, callee, 0, 0, 0, start, nullptr});
                }
                starts_run = callee;
                MachineRun &run = runs.back();
                run.instructions++;
                run.spills += inst.getSpillSize(target) || inst.getFoldedSpillSize(target);
                run.reloads += inst.getRestoreSize(target) || inst.getFoldedRestoreSize(target);
            }
            bool is_last = block.isEndSection() || &block == &function->back();
            if (is_last && !runs.empty() && !runs.back().end)
                runs.back().end = new_label(ends[block.getSectionID()]);
        }
        watcher.see_function(wrap(&function->getFunction()), runs.data(), runs.size());
    }

    void beginInstruction(const MachineInstr *inst) override {
        if (MCSymbol *label = starts.lookup(inst))
            printer.OutStreamer->emitLabel(label);
    }

    void endBasicBlockSection(const MachineBasicBlock &block) override {
        if (MCSymbol *label = ends.lookup(block.getSectionID()))
            printer.OutStreamer->emitLabel(label);
    }

    void endFunction(const MachineFunction *) override {
        starts.clear();
        ends.clear();
    }

    void endModule() override { watcher.finish_module(wrap(&module), wrap(&printer)); }
};

/* A plugin is called before the printer exists. This pass starts once all are in place, and finds
 * it among the last of them. */
struct FindPrinter final : ImmutablePass {
    static inline char ID;
    const MachineWatcher &watcher;

    explicit FindPrinter(const MachineWatcher &watcher) : ImmutablePass(ID), watcher(watcher) {}
    StringRef getPassName() const override { return "Weft's optimization report"; }

    bool doInitialization(Module &module) override {
        const PMStack &stack = getResolver()->getPMDataManager().getTopLevelManager()->activeStack;
        if (stack.top()->getPassManagerType() != PMT_FunctionPassManager)
            return false;
        auto *last = static_cast<FPPassManager *>(stack.top());
        for (unsigned i = 0; i < last->getNumContainedPasses(); i++)
            if (auto *printer = dynamic_cast<AsmPrinter *>(last->getContainedPass(i)))
                printer->addAsmPrinterHandler(
                    std::make_unique<Listener>(watcher, *printer, module));
        return false;
    }
};

} // namespace

void watch_machine_code(const MachineWatcher *watcher) {
    static const RegisterTargetPassConfigCallback registration(
        [watcher](TargetMachine &, legacy::PassManagerBase &passes, TargetPassConfig *) {
            if (watcher->is_wanted())
                passes.add(new FindPrinter(*watcher));
        });
}

bool object_begin_section(ObjectWriter *object, const char *name) {
    MCContext &context = unwrap(object)->OutContext;
    if (context.getObjectFileType() != MCContext::IsELF)
        return false;
    unwrap(object)->OutStreamer->switchSection(context.getELFSection(name, ELF::SHT_PROGBITS, 0));
    return true;
}

void object_write_bytes(ObjectWriter *object, const char *bytes, size_t length) {
    unwrap(object)->OutStreamer->emitBytes(StringRef(bytes, length));
}

void object_write_number(ObjectWriter *object, uint32_t number) {
    unwrap(object)->OutStreamer->emitInt32(number);
}

void object_write_address(ObjectWriter *object, MachineLabel *label) {
    unwrap(object)->OutStreamer->emitSymbolValue(unwrap(label), unwrap(object)->getPointerSize());
}

void object_write_distance(ObjectWriter *object, MachineLabel *from, MachineLabel *to) {
    unwrap(object)->emitLabelDifference(unwrap(to), unwrap(from), sizeof(uint32_t));
}
