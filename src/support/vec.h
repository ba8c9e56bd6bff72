/* Growable arrays in an arena. A zeroed one is empty.
 *
 *     typedef VEC(Block *) BlockVec;
 *     vec_push(arena, &blocks, block);
 *     vec_each (block, blocks) { ... }
 *
 * All macros but vec_last evaluate their vector argument more than once. */
#pragma once

#include "support/arena.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        unsigned count, capacity;                                                                  \
    }

typedef VEC(const char *) StringVec;

/* Returns storage with room for one more item. */
void *vec_grow(Arena *arena, void *items, unsigned count, unsigned *capacity, size_t item_size);

/* The item is evaluated first, so computing it may itself push to the vector. */
#define vec_push(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__);                                         \
        (vec)->items = (__typeof__((vec)->items))vec_grow(                                         \
            arena, (void *)(vec)->items, (vec)->count, &(vec)->capacity, sizeof pushed_);          \
        (vec)->items[(vec)->count++] = pushed_;                                                    \
    } while (0)

/* For vectors of pointers or numbers. Both take linear time. */
#define vec_has(vec, item)                                                                         \
    ({                                                                                             \
        __auto_type sought_ = (item);                                                              \
        unsigned at_ = 0;                                                                          \
        while (at_ < (vec).count && (vec).items[at_] != sought_)                                   \
            at_ += 1;                                                                              \
        at_ < (vec).count;                                                                         \
    })

#define vec_push_once(arena, vec, item)                                                            \
    do {                                                                                           \
        __typeof__(*(vec)->items) once_ = (item);                                                  \
        if (!vec_has(*(vec), once_))                                                               \
            vec_push(arena, vec, once_);                                                           \
    } while (0)

#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec)                                                                              \
    (*({                                                                                           \
        __auto_type whole_ = (vec);                                                                \
        &whole_.items[whole_.count - 1];                                                           \
    }))

/* Declares `item` as a copy of each element in turn, including those pushed along the way.
 * `break` and `continue` work as in any loop. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define vec_each(item, vec)                                                                        \
    for (unsigned item##_index = 0, item##_going = 1; item##_going && item##_index < (vec).count;  \
         item##_going = !item##_going, item##_index++)                                             \
        for (__typeof__(*(vec).items) item = (vec).items[item##_index]; item##_going;              \
             item##_going = 0)

#define vec_each_reversed(item, vec)                                                               \
    for (unsigned item##_index = (vec).count, item##_going = 1;                                    \
         item##_going && item##_index-- > 0; item##_going = !item##_going)                         \
        for (__typeof__(*(vec).items) item = (vec).items[item##_index]; item##_going;              \
             item##_going = 0)
// NOLINTEND(bugprone-macro-parentheses)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
