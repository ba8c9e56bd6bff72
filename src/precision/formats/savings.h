/* The ways to trade accuracy for memory or time, which tolerance.c tries. */
#pragma once

#include "precision/places/places.h"

typedef struct {
    VEC(Storage *) storages; /* that become short */
    Family *packed;          /* whose objects then shrink; or null */
    Node *product;           /* that gets short factors, */
    int dropped_bits[2];     /* or whose short factors lose bits */
    double worth;
    bool is_taken;
} Saving;
typedef VEC(Saving *) SavingVec;

/* Each adds to `savings` what the present formats allow. `is_free` is by node. */
typedef void SavingFinder(Program *program, const bool *is_free, SavingVec *savings);
SavingFinder find_short_memory, find_short_products, find_needless_shifts;

void apply_saving(const Program *program, const Saving *saving);
