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

/* The place that the front end wrote into a loop ID. */
LLVMMetadataRef location_in_loop_id(LLVMMetadataRef id);

/* Null too for a value that is no instruction, or whose line was lost when it was merged. */
LLVMMetadataRef location_of(LLVMValueRef value);
