/* DILocations, and the chains of call sites that inlining gives them. Null is accepted throughout.
 */
#pragma once

#include "bridge/ir.h"
#include "bridge/loops.h"

LLVMMetadataRef location_new(LLVMMetadataRef scope, unsigned line, unsigned column,
                             LLVMMetadataRef call_site);
unsigned location_line(LLVMMetadataRef location);
unsigned location_column(LLVMMetadataRef location);
LLVMMetadataRef location_file(LLVMMetadataRef location);
LLVMMetadataRef location_call_site(LLVMMetadataRef location);

/* The same place in the source; and that, reached through the same calls. */
bool same_source_place(LLVMMetadataRef a, LLVMMetadataRef b);
bool same_inlined_place(LLVMMetadataRef a, LLVMMetadataRef b);

/* What `location` becomes when its function is inlined at `call`. */
LLVMMetadataRef location_inlined_at(LLVMMetadataRef location, LLVMMetadataRef call);

/* The DILocation of the loop's first token, or null. */
LLVMMetadataRef ir_loop_location(const IrLoop *loop);

/* The place that the front end wrote into a loop ID. */
LLVMMetadataRef location_in_loop_id(LLVMMetadataRef id);

/* LLVM's verifier allows a DILocation under llvm.loop, but under no other attachment. There it is
 * spelled out after a tag: a scope, a line and a column, and the same for each call site. */
LLVMMetadataRef spell_location(const char *tag, LLVMMetadataRef location);
LLVMMetadataRef location_spelled_in(LLVMMetadataRef tuple);

/* Null too for a value that is no instruction, or whose line was lost when it was merged. */
LLVMMetadataRef location_of(LLVMValueRef value);

/* Lets location_of find an instruction that has lost its location, without giving it back. */
void remember_location(LLVMValueRef inst, LLVMMetadataRef location);

LLVMMetadataRef md_from_integer(LLVMContextRef context, unsigned number);
