#pragma once

#include "vectorize/emit/emitter.h"

/* `progress` is a slot that counts the iterations known not to leave. Returns the vector loop's
 * header. */
LLVMBasicBlockRef emit_search(Emitter *e, LLVMValueRef progress);
