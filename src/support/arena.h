/* Memory that is freed all at once. Weft lives inside clang and the linker, so each job owns an
 * arena and nothing outlives it. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

/* For what belongs to the same job but is not the arena's memory. The last to be added runs first.
 */
void arena_on_free(Arena *arena, void (*release)(void *object), void *object);

/* Zeroed, and aligned for any type. Running out of memory ends the process. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
#define NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
__attribute__((format(printf, 2, 3))) char *arena_format(Arena *arena, const char *format, ...);
char *arena_vformat(Arena *arena, const char *format, va_list arguments);
