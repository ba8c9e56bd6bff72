/* A look at the finished machine code as it is written out, and a way to write data beside it. */
#pragma once

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* An address in the code, which the assembler and the linker work out. It changes no instruction,
 * and lasts until the module is finished. */
typedef struct MachineLabel MachineLabel;

/* Instructions of one block and one place in the source that follow each other. A call by name is
 * a run of its own. */
typedef struct {
    LLVMBasicBlockRef origin;      /* null if the code generator made the block */
    LLVMBasicBlockRef loop_origin; /* that of the header of the innermost loop around it */
    LLVMMetadataRef location;
    bool is_in_loop;
    const char *callee; /* if it is a call of a function that the module does not define */
    unsigned instructions, spills, reloads;
    MachineLabel *start, *end; /* the end is the next run's start, unless that lies elsewhere */
} MachineRun;

typedef struct ObjectWriter ObjectWriter;

typedef struct {
    bool (*is_wanted)(void); /* asked as each code generator is set up */
    void (*see_function)(LLVMValueRef function, const MachineRun *runs, unsigned count);
    void (*finish_module)(LLVMModuleRef module, ObjectWriter *object);
} MachineWatcher;

/* Watches every code generator of this process. Only the first call counts. */
void watch_machine_code(const MachineWatcher *watcher);

/* Goes on in a section that is not loaded at run time. Fails unless the object is ELF. */
bool object_begin_section(ObjectWriter *object, const char *name);

/* Numbers and distances take 32 bits, and addresses a pointer, in the target's byte order. */
void object_write_bytes(ObjectWriter *object, const char *bytes, size_t length);
void object_write_number(ObjectWriter *object, uint32_t number);
void object_write_address(ObjectWriter *object, MachineLabel *label);
void object_write_distance(ObjectWriter *object, MachineLabel *from, MachineLabel *to);

LLVM_C_EXTERN_C_END
