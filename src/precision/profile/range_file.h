/* The range file, which docs/precision-ranges.md describes. */
#pragma once

#include "support/text.h"

#define RANGE_FILE_MAGIC "weft-ranges"
enum { RANGE_FILE_VERSION = 1 };

typedef enum {
    RANGE_VARIABLE,
    RANGE_LOAD,
    RANGE_STORE,
    RANGE_RESULT,
    RANGE_TOLERANCE,
    RANGE_KIND_COUNT
} RangeKind;
extern const char *const range_kind_names[RANGE_KIND_COUNT];

typedef struct {
    RangeKind kind;
    const char *name; /* [FUNCTION:]VARIABLE, or LINE:COLUMN */
    double lo, hi;    /* infinite where a NaN or an infinity was seen */
    double least;     /* magnitude but zero; zero if it is not known */
    double tolerance; /* all that a line of that kind says */
    unsigned line;    /* of the range file */
} RangeEntry;

/* The entries for one source file. */
typedef struct {
    const char *name;     /* without its folder */
    const char *checksum; /* null if any contents will do */
    unsigned line;
    VEC(RangeEntry) entries;
} RangeSection;

typedef struct {
    VEC(RangeSection *) sections;
    const char *error; /* null when all is well */
    unsigned error_line;
} RangeFile;

RangeFile range_file_parse(Arena *arena, const char *text, size_t length);
