#include "support/map.h"

#include <stdint.h>

typedef struct MapSlot {
    const void *key;
    void *value;
} MapSlot;

static MapSlot *find_slot(const Map *map, const void *key) {
    size_t index = (size_t)(((uint64_t)(uintptr_t)key * 0x9E3779B97F4A7C15U) >> 32);
    for (;; index++) {
        MapSlot *slot = &map->slots[index & (map->capacity - 1)];
        if (slot->key == key || !slot->key)
            return slot;
    }
}

static void grow(Arena *arena, Map *map) {
    Map larger = {.capacity = map->capacity ? 2 * map->capacity : 16};
    larger.slots = NEW_ARRAY(arena, MapSlot, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value) {
            *find_slot(&larger, map->slots[i].key) = map->slots[i];
            larger.count++;
        }
    }
    *map = larger;
}

void *map_get(const Map *map, const void *key) {
    return map->capacity ? find_slot(map, key)->value : NULL;
}

Map map_copy(Arena *arena, const Map *map) {
    Map copy = {NEW_ARRAY(arena, MapSlot, map->capacity), map->count, map->capacity};
    for (size_t i = 0; i < map->capacity; i++)
        copy.slots[i] = map->slots[i];
    return copy;
}

void map_put(Arena *arena, Map *map, const void *key, void *value) {
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    MapSlot *slot = find_slot(map, key);
    if (!slot->key)
        map->count++;
    *slot = (MapSlot){key, value};
}
