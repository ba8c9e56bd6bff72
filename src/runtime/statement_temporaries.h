/* An array that one of flang's nests writes, and that a later one reads. */
#pragma once

#include "runtime/statement_nests.h"

typedef struct {
    Statement s;
    LLVMValueRef allocation;
    Versions writer, reader;
    ValueVec loads, stores; /* all others, from the allocation to the end of the reader */
} Temporary;

/* False unless the allocation is used in just that way. */
bool find_sites(Temporary *t);

/* False if anything but the reader's innermost loop writes. */
bool find_other_accesses(Temporary *t);

/* Computes in or before one nest what another does. With no builder, it only finds whether it can.
 * `copies` starts with what the counters are to be. */
typedef struct {
    const Temporary *t;
    const Site *from, *to;
    LLVMBuilderRef builder;
    Map copies;
} Mover;
LLVMValueRef move_to_nest(Mover *m, LLVMValueRef value); /* null if it cannot */

/* The same, just ahead of a site's access and for its iteration. */
LLVMValueRef copy_to_site(Temporary *t, LLVMValueRef value, const Site *from, const Site *to,
                          LLVMBuilderRef builder);
