// Prints each of LLVM's x86 processors with all that its back end knows of it: its features, its
// tuning and its scheduling model. Names that agree in these get the same code.
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>

using namespace llvm;

int main() {
    InitializeAllTargetInfos();
    InitializeAllTargetMCs();
    Triple triple("x86_64-linux-gnu");
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(triple, error);
    auto describe = [&](StringRef name) {
        return std::unique_ptr<MCSubtargetInfo>(target->createMCSubtargetInfo(triple, name, ""));
    };
    auto generic = describe("");
    for (const SubtargetSubTypeKV &processor : generic->getAllProcessorDescriptions()) {
        outs() << processor.Key << ' ' << static_cast<const void *>(processor.SchedModel);
        for (const SubtargetFeatureKV &feature :
             describe(processor.Key)->getEnabledProcessorFeatures())
            outs() << ',' << feature.Key;
        outs() << '\n';
    }
    return 0;
}
