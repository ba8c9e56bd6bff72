#include "support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WEFT_CHECKED
enum { CHUNK_BYTES = 0 }; /* a chunk per allocation, so that ASan sees every overrun */
#else
enum { CHUNK_BYTES = 32 * 1024 };
#endif

typedef struct Chunk {
    struct Chunk *previous;
    alignas(max_align_t) char bytes[];
} Chunk;

typedef struct Cleanup {
    struct Cleanup *previous;
    void (*release)(void *object);
    void *object;
} Cleanup;

struct Arena {
    Cleanup *cleanups;
    Chunk *newest;
    size_t used, capacity;
};

static void *require(void *memory) {
    if (!memory) {
        fputs("weft: error: out of memory\n", stderr);
        _Exit(1);
    }
    return memory;
}

Arena *arena_new(void) {
    return require(calloc(1, sizeof(Arena)));
}

void arena_free(Arena *arena) {
    if (!arena)
        return;
    for (const Cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->previous)
        cleanup->release(cleanup->object);
    while (arena->newest) {
        Chunk *chunk = arena->newest;
        arena->newest = chunk->previous;
        free(chunk);
    }
    free(arena);
}

void arena_on_free(Arena *arena, void (*release)(void *object), void *object) {
    Cleanup *cleanup = NEW(arena, Cleanup);
    *cleanup = (Cleanup){arena->cleanups, release, object};
    arena->cleanups = cleanup;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return require(NULL);

    size_t start = (arena->used + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || start + bytes > arena->capacity) {
        arena->capacity = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        Chunk *chunk = require(malloc(sizeof(Chunk) + arena->capacity));
        chunk->previous = arena->newest;
        arena->newest = chunk;
        start = 0;
    }
    arena->used = start + bytes;
    return memset(arena->newest->bytes + start, 0, bytes);
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = NEW_ARRAY(arena, char, length + 1);
    if (length > 0)
        memcpy(copy, text, length);
    return copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = NEW_ARRAY(arena, char, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
