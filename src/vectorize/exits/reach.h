#pragma once

#include "vectorize/exits/round.h"

/* How many iterations of the copy, up to `most`, can run their early part without a fault, whatever
 * the tests say. The code goes at the builder, which must stand before a block's branch, and is
 * left at the end of a block that has none. Null if that cannot be known. The analyses must be up
 * to date, and go stale. */
LLVMValueRef emit_safe_trips(Round *r, IrLoop *copy, LLVMValueRef most);
