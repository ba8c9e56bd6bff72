/* A look at the finished machine code. */
#pragma once

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    LLVMBasicBlockRef origin; /* null if the code generator made the block */
    unsigned loop_depth;
    unsigned instructions, spills, reloads;
} MachineBlock;

typedef struct {
    bool (*is_wanted)(void); /* asked as each code generator is set up */
    void (*see_function)(LLVMValueRef function, const MachineBlock *blocks, unsigned count);
    void (*finish_module)(LLVMModuleRef module);
} MachineWatcher;

/* Watches every code generator of this process. Only the first call counts. */
void watch_machine_code(const MachineWatcher *watcher);

LLVM_C_EXTERN_C_END
