/* LLVM's natural loops, and their metadata. A loop is valid until its function's analyses are
 * invalidated. */
#pragma once

#include "bridge/passes.h"

#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct IrLoop IrLoop;

/* A function's outermost loops, and a loop's inner ones, in program order. */
unsigned ir_function_loop_count(Analyses *analyses, LLVMValueRef function);
IrLoop *ir_function_loop(Analyses *analyses, LLVMValueRef function, unsigned index);
unsigned ir_loop_child_count(const IrLoop *loop);
IrLoop *ir_loop_child(const IrLoop *loop, unsigned index);
IrLoop *ir_loop_parent(const IrLoop *loop);

/* The innermost loop around a block, or null. */
IrLoop *ir_loop_of_block(Analyses *analyses, LLVMBasicBlockRef block);

LLVMBasicBlockRef ir_loop_header(const IrLoop *loop);
LLVMBasicBlockRef ir_loop_latch(const IrLoop *loop); /* null if there are several */
unsigned ir_loop_block_count(const IrLoop *loop);
LLVMBasicBlockRef ir_loop_block(const IrLoop *loop, unsigned index);
bool ir_loop_contains(const IrLoop *loop, LLVMBasicBlockRef block);

/* Whether LLVM takes its iterations to be independent, by llvm.loop.parallel_accesses. */
bool ir_loop_is_annotated_parallel(const IrLoop *loop);

/* The llvm.loop node, or null. */
LLVMMetadataRef ir_loop_id(const IrLoop *loop);
void ir_loop_set_id(IrLoop *loop, LLVMMetadataRef id);

/* The kind of metadata under which a latch's branch holds it. */
unsigned loop_id_kind(void);

/* A property is a tuple in a loop ID whose first operand is its name. These take a null ID as an
 * empty one. An ID never changes: `with` and `without` return a new one. */
LLVMMetadataRef loop_id_property(LLVMMetadataRef id, const char *name);
int64_t loop_id_number(LLVMMetadataRef id, const char *name, int64_t absent); /* 1 if bare */
LLVMMetadataRef loop_id_with(LLVMContextRef context, LLVMMetadataRef id, const char *name,
                             const LLVMMetadataRef *operands, unsigned count);
LLVMMetadataRef loop_id_with_number(LLVMContextRef context, LLVMMetadataRef id, const char *name,
                                    int32_t number);
LLVMMetadataRef loop_id_without(LLVMContextRef context, LLVMMetadataRef id, const char *prefix);

/* An access group names a set of loads, stores and calls. Each may be in several. */
bool ir_may_access_memory(LLVMValueRef inst);
LLVMMetadataRef access_group_new(LLVMContextRef context);
void access_group_add(LLVMMetadataRef group, LLVMValueRef inst);

LLVM_C_EXTERN_C_END
