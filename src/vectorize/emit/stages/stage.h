#pragma once

#include "vectorize/emit/emitter.h"

/* `progress` is a slot that counts the iterations done. Returns the loop's header. */
LLVMBasicBlockRef emit_stage(Emitter *e, const Stage *stage, LLVMValueRef trips,
                             LLVMValueRef progress, EmittedLoopVec *inner_loops);
