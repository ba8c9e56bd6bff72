// Lengths round each size of round and vector, and shares of hits from none to all.
#pragma once

#include "../../vectorize/Inputs/fenced.h"

#include <string.h>

#define COUNTER __attribute__((noinline)) int

static const int lengths[] = {0, 1, 3, 9, 33, 70, 257, 1025, 1060, 2500};
static const int shares[] = {0, 2, 40, 500, 990, 1000}; // in a thousand

#define EACH_CASE(n, share)                                                                        \
    for (int at_ = 0, n, share; at_ < 60 && (n = lengths[at_ / 6], share = shares[at_ % 6], 1);    \
         at_++)

static unsigned seed = 1;

static inline int draw(int below) {
    seed = seed * 1664525 + 1013904223;
    return (int)((seed >> 8) % (unsigned)below);
}

// A hit is 100 or more.
#define MAKE(type, name, n, share)                                                                 \
    type *name = (type *)fenced((n) * sizeof(type));                                               \
    for (int i_ = 0; i_ < (n); i_++) {                                                             \
        int is_hit_ = draw(1000) < (share);                                                        \
        name[i_] = (type)(is_hit_ ? 100 + draw(27) : draw(100));                                   \
    }

#define HITS(name, n)                                                                              \
    ({                                                                                             \
        int hits_ = 0;                                                                             \
        for (volatile int i_ = 0; i_ < (n); i_ = i_ + 1)                                           \
            hits_ += name[i_] >= 100;                                                              \
        hits_;                                                                                     \
    })

#define ROOM(type, name, n) type *name = (type *)fenced((n) * sizeof(type))
#define SHOW(name, array, n) print_digest(name, array, (n) * sizeof *(array))
