/* A hash map from pointers to pointers, in an arena. A zeroed one is empty.
 * It cannot be iterated, since that order would depend on addresses. */
#pragma once

#include "support/arena.h"

typedef struct {
    struct MapSlot *slots;
    size_t count, capacity;
} Map;

/* Null when the key is absent. */
void *map_get(const Map *map, const void *key);

Map map_copy(Arena *arena, const Map *map);

/* The key must not be null. Putting a null value removes the key. */
void map_put(Arena *arena, Map *map, const void *key, void *value);
