#include "bridge/names.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

const char *ir_opcode_name(LLVMValueRef instruction) {
    return unwrap<Instruction>(instruction)->getOpcodeName();
}

char *demangled_name(const char *symbol) {
    return strdup(demangle(symbol).c_str());
}

void ir_base_name(LLVMValueRef function, char *name, size_t size) {
    std::string symbol = unwrap(function)->getName().str();
    ItaniumPartialDemangler demangler;
    bool failed = demangler.partialDemangle(symbol.c_str());
    char *base = failed ? nullptr : demangler.getFunctionBaseName(nullptr, nullptr);
    snprintf(name, size, "%s", base ? base : symbol.c_str());
    free(base);
}
