/* Dumps of branch features: CSV with a header, or a JSON array of objects with the same keys. */
#pragma once

#include "formats/branch_features.h"

#include <stdint.h>

typedef struct {
    const char *profile; /* tells programs apart; empty if nothing was measured */
    const char *module, *function;
    unsigned branch; /* counts within the function; the rows of a switch share it */
    const char *file;
    unsigned line, column;
    uint64_t count;
    /* The chance of the `taken` side. The measured one is negative if the branch never ran. */
    double measured, llvm, predicted;
    bool is_late;
    Features features;
} DumpRow;
typedef VEC(DumpRow) DumpRows;

typedef struct {
    bool is_json, has_places, has_predictions;
} DumpLayout;

/* These return null, or a message that names the file and the cause. */

/* Adds all of the rows or none, whatever other processes append meanwhile. */
const char *dump_append(Arena *arena, const char *path, DumpLayout layout, DumpRows rows);

/* Calls `take` on each row, with what training needs filled in. Its strings do not last. */
typedef void RowTaker(void *context, const DumpRow *row);
const char *dump_read(Arena *arena, const char *path, RowTaker *take, void *context);
