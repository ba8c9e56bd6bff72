// Copies of arrays that hold no more than the source reads. Each touches an unmapped page at one
// end, or with EXACT set in the environment is a block of its own from malloc, for Valgrind.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SEARCH __attribute__((noinline)) long

enum { LONGEST = 260, SLOTS = 3, ROOM = 65536 };

// A shift of 0 ends at the upper fence, and one below 0 starts at the lower. Others move the copy.
static inline void *place(int slot, const void *data, size_t bytes, int shift) {
    static char *rooms[SLOTS];
    if (getenv("EXACT")) {
        size_t skipped = shift > 0 ? (size_t)shift : 0;
        free(rooms[slot]);
        rooms[slot] = (char *)malloc(skipped + bytes);
        return memcpy(rooms[slot] + skipped, data, bytes);
    }
    if (!rooms[slot]) {
        rooms[slot] = (char *)mmap(0, 3 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mprotect(rooms[slot] += ROOM, ROOM, PROT_READ | PROT_WRITE) != 0)
            abort();
    }
    return memcpy(rooms[slot] + (shift < 0 ? 0 : ROOM - bytes - (size_t)shift), data, bytes);
}

#define PLACED(slot, array, count, shift)                                                          \
    ((__typeof__(&(array)[0]))place(slot, array, (count) * sizeof *(array),                        \
                                    (shift) * (int)sizeof *(array)))

// Sets `count` elements of a static array, from an expression in i.
#define FILL(array, count, value)                                                                  \
    for (int i = 0; i < (count); i++)                                                              \
    (array)[i] = (__typeof__(*(array) + 0))(value)

// Every length around the first steps and the first windows, with a few shifts for each.
#define EACH_CASE(n, shift)                                                                        \
    for (int n = 1; n < LONGEST; n += n < 25 || n > 140 ? 7 : 1)                                   \
        for (int shift = -1; shift < 32; shift += shift < 1 ? 1 : 5 + n * 7 % 13)

#define SHOW(call) printf("%d %d %.12s %ld\n", n, shift, #call, (long)(call))
