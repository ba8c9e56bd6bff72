#include "support/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, void *items, unsigned count, unsigned *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = count < 2 ? 2 : 2 * count;
    void *larger = arena_alloc(arena, *capacity, item_size);
    return count > 0 ? memcpy(larger, items, count * item_size) : larger;
}
