#include "bridge/cloning.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

bool ir_inline_call(LLVMValueRef call) {
    CallBase &site = *unwrap<CallBase>(call);
    Function *callee = site.getCalledFunction();
    InlineFunctionInfo information;
    return callee && !callee->isDeclaration() && !callee->isInterposable() &&
           isInlineViable(*callee).isSuccess() && InlineFunction(site, information).isSuccess();
}

LLVMMetadataRef ir_describe_as_copy(LLVMValueRef function, LLVMValueRef original) {
    DISubprogram *from = unwrap<Function>(original)->getSubprogram();
    if (!from)
        return nullptr;
    Function *copy = unwrap<Function>(function);
    copy->setSubprogram(DISubprogram::getDistinct(
        copy->getContext(), from->getFile(), copy->getName(), "", from->getFile(), from->getLine(),
        from->getType(), from->getScopeLine(), nullptr, 0, 0, DINode::FlagArtificial,
        DISubprogram::toSPFlags(from->isLocalToUnit(), true, from->isOptimized()),
        from->getUnit()));
    return wrap(DILocation::get(copy->getContext(), from->getLine(), 0, copy->getSubprogram()));
}

LLVMValueRef ir_scratch_function(LLVMValueRef function) {
    Function *original = unwrap<Function>(function);
    Function *copy = Function::Create(original->getFunctionType(), original->getLinkage(),
                                      original->getAddressSpace(), "", original->getParent());
    copy->copyAttributesFrom(original);
    return wrap(copy);
}

LLVMValueRef ir_scratch_copy(LLVMValueRef function) {
    Function *original = unwrap<Function>(function);
    Function *copy = unwrap<Function>(ir_scratch_function(function));
    ValueToValueMapTy copies;
    for (Argument &parameter : original->args())
        copies[&parameter] = copy->getArg(parameter.getArgNo());
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(copy, original, copies, CloneFunctionChangeType::LocalChangesOnly, returns);
    return wrap(copy);
}

// Some analyses outlive any invalidation, and a later function may get the same address.
void ir_discard_copy(Analyses *analyses, LLVMValueRef copy) {
    unwrap(analyses)->clear(*unwrap<Function>(copy), "");
    unwrap<Function>(copy)->eraseFromParent();
}

void ir_keep_symbol(LLVMValueRef function) {
    Function *kept = unwrap<Function>(function);
    appendToCompilerUsed(*kept->getParent(), {kept});
}
