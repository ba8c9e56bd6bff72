/* Where a split loop has got to: what its rounds, its stretches and the original hand on. */
#pragma once

#include "vectorize/ordered/build.h"
#include "vectorize/ordered/parts.h"

typedef struct {
    Rounds r;
    Parts parts;
    Built built;
    SplitTerms terms;
    LLVMBasicBlockRef preheader, scalar;
    LLVMValueRef progress, room; /* slots: the iterations that are done, and sure to come */
    Map firsts;                  /* each header phi to its first value */
    LLVMValueRef bad_runs;       /* a slot: runs of the loop since the last good round; or null */

    LLVMValueRef version; /* the branch that leads to the copy for now */
    LLVMBasicBlockRef stretch_entry, stretch_latch;
    LLVMValueRef stretch_length; /* a slot */
    Map restarts;                /* each header phi to the slot that it starts from */
} Splitter;

/* Makes the slots, and fills them as the loop starts. */
void start_state(Splitter *b);

/* Sets the `done` and the `state` of the rounds from the slots. */
void load_state(Splitter *b);

/* Branches to the header of the loop or of its copy, in place of `entered_from`, with the phis as
 * the rounds have left them. */
void resume_loop(Splitter *b, LLVMBasicBlockRef header, LLVMBasicBlockRef entered_from);

/* Leaves the loop if the rounds have run all of it, and otherwise goes on in a new block. */
void leave_if_done(Splitter *b);
