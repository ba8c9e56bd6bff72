/* With Intel's compilers a flag holds until another answers the same question. With clang a broad
 * flag resets the narrow ones before it, so `-no-fma -fp-model precise` would fuse. Such narrow
 * flags are held back, and come last. */
#pragma once

#include "driver/core/driver.h"

typedef struct {
    StringVec held;      /* as Intel spells them */
    bool is_fast;        /* the floating-point model so far may change values */
    bool forbids_fusing; /* by clang's own flag */
} FlagOrder;

/* Takes a flag before it is translated, and returns what is to be translated now, or null. */
const char *order_flag(Arena *arena, FlagOrder *order, const char *flag);

/* Sees each flag after it is translated. */
void order_note(FlagOrder *order, const char *flag);

/* Hands over the flags that were held, once all others are known. */
StringVec order_release(Arena *arena, FlagOrder *order, const Job *job);
