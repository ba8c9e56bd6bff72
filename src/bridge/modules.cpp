#include "bridge/modules.h"
#include "bridge/handles.hpp"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/MergeFunctions.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

LLVMValueRef ir_clone_function(LLVMValueRef function) {
    ValueToValueMapTy copies;
    Function *clone = CloneFunction(unwrap<Function>(function), copies);
    clone->setLinkage(GlobalValue::InternalLinkage);
    clone->setComdat(nullptr);
    return wrap(clone);
}

LLVMValueRef ir_move_function(LLVMValueRef function, LLVMTypeRef type) {
    Function *from = unwrap<Function>(function);
    Function *to =
        Function::Create(unwrap<FunctionType>(type), from->getLinkage(), from->getAddressSpace());
    from->getParent()->getFunctionList().insert(from->getIterator(), to);
    to->takeName(from);
    to->copyAttributesFrom(from);
    to->copyMetadata(from, 0);
    from->clearMetadata();
    to->splice(to->begin(), from);
    return wrap(to);
}

template <typename Holder> static void dropUnfitAttributes(Holder *holder) {
    FunctionType *type = holder->getFunctionType();
    AttributeList list = holder->getAttributes();
    holder->removeRetAttrs(
        AttributeFuncs::typeIncompatible(type->getReturnType(), list.getRetAttrs()));
    for (unsigned i = 0; i < type->getNumParams(); i++)
        holder->removeParamAttrs(
            i, AttributeFuncs::typeIncompatible(type->getParamType(i), list.getParamAttrs(i)));
}

void ir_drop_unfit_attributes(LLVMValueRef function) {
    dropUnfitAttributes(unwrap<Function>(function));
}

void ir_retarget_call(LLVMValueRef call, LLVMValueRef function) {
    unwrap<CallBase>(call)->setCalledFunction(unwrap<Function>(function));
    dropUnfitAttributes(unwrap<CallBase>(call));
}

void ir_copy_call_attributes(LLVMValueRef to, LLVMValueRef from) {
    auto *call = unwrap<CallBase>(to);
    call->setAttributes(unwrap<CallBase>(from)->getAttributes());
    call->setCallingConv(unwrap<CallBase>(from)->getCallingConv());
    dropUnfitAttributes(call);
}

void ir_merge_functions(const LLVMValueRef *functions, unsigned count) {
    SmallVector<Function *> list;
    for (LLVMValueRef function : ArrayRef(functions, count))
        list.push_back(unwrap<Function>(function));
    MergeFunctionsPass::runOnFunctions(list);
}

void ir_replace_initializer(LLVMValueRef global, LLVMValueRef initializer) {
    unwrap<GlobalVariable>(global)->replaceInitializer(unwrap<Constant>(initializer));
}

void ir_run_at_exit(LLVMValueRef function) {
    /* The lowest number that is not reserved, so after the program's own destructors. */
    appendToGlobalDtors(*unwrap<Function>(function)->getParent(), unwrap<Function>(function), 101);
}

void ir_link_library(LLVMModuleRef module, const void *bitcode, size_t length) {
    Module &into = *unwrap(module);
    MemoryBufferRef buffer(StringRef(static_cast<const char *>(bitcode), length), "library");
    std::unique_ptr<Module> library = cantFail(parseBitcodeFile(buffer, into.getContext()));
    library->setTargetTriple(into.getTargetTriple());
    library->setDataLayout(into.getDataLayout());
    while (!library->named_metadata_empty())
        library->eraseNamedMetadata(&*library->named_metadata_begin());
    Linker::linkModules(into, std::move(library), Linker::LinkOnlyNeeded,
                        [](Module &linked, const StringSet<> &names) {
                            for (StringRef name : names.keys())
                                if (Function *function = linked.getFunction(name))
                                    function->setLinkage(GlobalValue::InternalLinkage);
                        });
}
