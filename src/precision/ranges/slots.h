/* An array of values that can be copied in constant time, and compared in time proportional to the
 * differences: a trie whose nodes are shared until they are written. */
#pragma once

#include "precision/ranges/value.h"

enum { MAX_SLOTS = 1 << 20 };

typedef struct {
    Value value;
    Symbol tag;
    uint64_t owner;
} Slot;

typedef struct {
    struct SlotNode *root;
    uint64_t owner; /* what was made under this number is written in place */
} Slots;

typedef struct {
    Arena *arena;
    uint64_t owners, copies;
} SlotPool;

typedef VEC(unsigned) IndexVec;

/* Null if the slot has never been set. */
const Slot *slot_get(const Slots *slots, unsigned index);
void slot_set(SlotPool *pool, Slots *slots, unsigned index, const Value *value, Symbol tag);

/* The copy and the original can then change apart. */
Slots slots_fork(SlotPool *pool, Slots *slots);

/* Appends, in order, the indices that have been set in either since the two were one. */
void slots_differences(SlotPool *pool, const Slots *a, const Slots *b, IndexVec *indices);
