#pragma once

#include "vectorize/cost/layout.h"

/* How an access is done. The cost model and the emitter both ask, so that they agree. */
typedef enum {
    METHOD_SCALAR,     /* once, for all lanes */
    METHOD_CONTIGUOUS, /* a vector access, reversed if the stride is negative */
    METHOD_GROUP,      /* wide accesses and shuffles, at the group's leader */
    METHOD_RECORDS,    /* a short access for each lane, and shuffles, at the group's leader */
    METHOD_PERMUTE,    /* all of a small constant table in registers, and a permutation */
    METHOD_GATHER,     /* the target's gather or scatter instruction */
    METHOD_SET_BITS,   /* a loop of scalar accesses, over the lanes that are on */
    METHOD_LANES,      /* a scalar access for each lane */
} AccessMethod;

static inline unsigned padded_record_size(unsigned fields) {
    return fields == 3 ? 4 : fields;
}

/* `is_masked` is false for the version that runs when all lanes turn out to be on. */
AccessMethod access_method(const Plan *plan, const Inst *access, unsigned width, bool is_masked);

/* Whether METHOD_RECORDS takes two words as one element of a gather, which is known to be fast. */
bool gathers_pairs(const Plan *plan, const Inst *load);

/* For an indexed access that is done lane by lane: its index, or the unsigned 32-bit one that this
 * extends; and the first load of its block to have the same indices, which the others share. */
const Inst *narrow_index(const Plan *plan, const Inst *access);
const Inst *first_with_same_indices(const Inst *access);
bool reads_fixed_table(const Inst *access); /* its base is the same throughout the loop */

/* The elements of the array that a load indexes, if it is short and can be read whole, or is so
 * by every `width` lanes; or 0. */
unsigned small_table_length(const Plan *plan, const Inst *load, unsigned width);
double cost_of_permuting(const Plan *plan, const Inst *load, unsigned width); /* or infinite */

/* Whether a masked access tests for all lanes being on, and then does without the mask. */
bool has_unmasked_version(const Plan *plan, const Inst *access, unsigned width);

/* Whether that version may also run if only the first lane and the last are on. All that lies
 * between them is then in the same object. */
bool may_load_idle_lanes(const Plan *plan, const Inst *access);

/* For a load that the target cannot mask: the lanes in each aligned block that it can read instead,
 * wherever one of them is on. 0 if it cannot. */
unsigned lanes_in_readable_block(const Plan *plan, const Inst *access, unsigned width);
double chance_of_needing_no_mask(const Plan *plan, const Inst *access);

/* The longest aligned block that may be read for the sake of one byte in it. Memory tags on AArch64
 * cover 16 bytes, and Valgrind judges each register's load by itself. */
unsigned readable_block_bytes(const Plan *plan);
