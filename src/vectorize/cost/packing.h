/* How the lanes that are on are moved to the front. The cost model and the emitter both ask. */
#pragma once

#include "vectorize/cost/layout.h"

typedef enum {
    PACK_NUMBERS,  /* of a value that counts the lanes: a row of a table, and an addition */
    PACK_COMPRESS, /* the target's instruction */
    PACK_WORDS,    /* a permutation of 32-bit words, by a row of a table */
    PACK_BYTES,    /* the same for bytes */
    PACK_LANES,    /* a store for each lane, where the next overwrites one that is off */
} PackMethod;

typedef struct {
    PackMethod method;
    unsigned lanes; /* in each piece */
} Packing;

enum { MOST_LANES_IN_TABLE = 8, SHUFFLED_BYTES = 16 };

static inline bool counts_lanes(const Inst *value) {
    return value->shape.kind == SHAPE_STRIDED && value->shape.stride == 1 &&
           type_is_integer(value->type);
}

static inline Packing packing_of(const Plan *plan, const Inst *value, Layout layout) {
    const Machine *machine = &plan->machine;
    unsigned bits = type_bits(plan, value->type), bytes = bits / 8;
    if (counts_lanes(value))
        return (Packing){PACK_NUMBERS, MOST_LANES_IN_TABLE};
    if (type_is_pointer(value->type) || (bits != 8 && bits != 16 && bits != 32 && bits != 64))
        return (Packing){PACK_LANES, 1};
    /* No piece reaches past the last lane, where a compaction's queue holds what is yet to come. */
    unsigned lanes = lanes_of(layout), most = lanes & -lanes, fit = machine->vector_bits / bits;
    if (machine->has_compress && bytes >= 4 && layout.width * bytes >= SHUFFLED_BYTES)
        return (Packing){PACK_COMPRESS, fit < layout.width ? fit : layout.width};
    if (machine->permuted_words > 0 && bytes >= 4 && most * bytes >= 4 * machine->permuted_words)
        return (Packing){PACK_WORDS, 4 * machine->permuted_words / bytes};
    fit = bytes == 1 ? MOST_LANES_IN_TABLE : SHUFFLED_BYTES / bytes;
    if (machine->looked_up_bytes > 0)
        return (Packing){PACK_BYTES, fit < most ? fit : most};
    return (Packing){PACK_LANES, 1};
}

/* With no columns, it only sets a bit for each iteration that is a hit. */
static inline bool only_marks(const Inst *pack) {
    return pack->operands.count == 1;
}
