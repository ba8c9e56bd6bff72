#include "precision/ranges/slots.h"

enum { DIGIT_BITS = 4, FANOUT = 1 << DIGIT_BITS, TOP_SHIFT = 16 };
_Static_assert(MAX_SLOTS == FANOUT << TOP_SHIFT, "the trie's depth must match its size");

typedef struct SlotNode {
    void *children[FANOUT]; /* nodes, or slots at the last level */
    uint64_t owner;
} SlotNode;

const Slot *slot_get(const Slots *slots, unsigned index) {
    const void *at = slots->root;
    for (int shift = TOP_SHIFT; at && shift >= 0; shift -= DIGIT_BITS)
        at = ((const SlotNode *)at)->children[index >> shift & (FANOUT - 1)];
    return at;
}

static SlotNode *own_node(SlotPool *pool, SlotNode *node, uint64_t owner) {
    if (node && node->owner == owner)
        return node;
    SlotNode *copy = NEW(pool->arena, SlotNode);
    if (node)
        *copy = *node;
    copy->owner = owner;
    pool->copies++;
    return copy;
}

void slot_set(SlotPool *pool, Slots *slots, unsigned index, const Value *value, Symbol tag) {
    SlotNode *node = slots->root = own_node(pool, slots->root, slots->owner);
    for (int shift = TOP_SHIFT; shift > 0; shift -= DIGIT_BITS) {
        void **child = &node->children[index >> shift & (FANOUT - 1)];
        node = *child = own_node(pool, *child, slots->owner);
    }
    Slot *slot = node->children[index & (FANOUT - 1)];
    if (!slot || slot->owner != slots->owner) {
        slot = node->children[index & (FANOUT - 1)] = NEW(pool->arena, Slot);
        pool->copies++;
    }
    *slot = (Slot){*value, tag, slots->owner};
}

Slots slots_fork(SlotPool *pool, Slots *slots) {
    slots->owner = ++pool->owners;
    return (Slots){slots->root, ++pool->owners};
}

static void compare(SlotPool *pool, const SlotNode *a, const SlotNode *b, unsigned first, int shift,
                    IndexVec *indices) {
    for (unsigned i = 0; i < FANOUT; i++) {
        const void *ours = a ? a->children[i] : NULL, *theirs = b ? b->children[i] : NULL;
        if (ours != theirs && shift == 0)
            vec_push(pool->arena, indices, first + i);
        else if (ours != theirs)
            compare(pool, ours, theirs, first + (i << shift), shift - DIGIT_BITS, indices);
    }
}

void slots_differences(SlotPool *pool, const Slots *a, const Slots *b, IndexVec *indices) {
    if (a->root != b->root)
        compare(pool, a->root, b->root, 0, TOP_SHIFT, indices);
}
