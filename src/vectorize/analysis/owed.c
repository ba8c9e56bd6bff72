#include "vectorize/analysis/owed.h"

static Owed merge(Arena *arena, Owed a, Owed b) {
    if (a.count == 0 || b.count == 0)
        return a.count ? a : b;
    Owed both = {NEW_ARRAY(arena, Block *, a.count + b.count), 0, 0};
    for (unsigned i = 0, j = 0; i < a.count || j < b.count;) {
        bool takes_a = j == b.count || (i < a.count && a.items[i]->order <= b.items[j]->order);
        Block *next = takes_a ? a.items[i++] : b.items[j++];
        if (both.count == 0 || vec_last(both) != next)
            both.items[both.count++] = next;
    }
    return both;
}

Owed owed_with(Arena *arena, Owed owed, Block *block) {
    Owed single = {NEW(arena, Block *), 1, 0};
    single.items[0] = block;
    return merge(arena, owed, single);
}

bool is_owed(Owed owed, const Block *block) {
    return vec_has(owed, block);
}

Block *owed_advance(Arena *arena, Owed owed, Owed *owed_at) {
    Block *next = owed.items[0];
    owed_at[next->id] = merge(arena, owed_at[next->id], (Owed){owed.items + 1, owed.count - 1, 0});
    return next;
}
