/* A turn for LLVM's scalar passes, on code that Weft has made late in the pipeline. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

/* They promote stack slots, hoist, and drop repeated loads and stores. They run only on a function
 * that has this attribute, which they take away. The slot must take function passes.
 *
 * Scalar evolution looks for a loop's guards only as far back as the first join. So those of the
 * loops with this property are then stated again, as assumptions. */
void slot_add_cleanup(const PipelineSlot *slot, const char *attribute, const char *property);

LLVM_C_EXTERN_C_END
