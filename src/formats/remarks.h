/* The remarks of the optimization report, as listed in remarks.def. */
#pragma once

#include "support/text.h"
#include "support/vec.h"

typedef enum {
    PHASE_CG,
    PHASE_IPO,
    PHASE_LOOP,
    PHASE_OPENMP,
    PHASE_PGO,
    PHASE_VEC,
    PHASE_PRECISION,
    PHASE_COUNT
} Phase;

extern const char *const phase_names[PHASE_COUNT];

typedef enum {
    REMARK_IS_DONE,    /* a transformation happened */
    REMARK_IS_REFUSAL, /* one did not, and why */
    REMARK_IS_NOTE,    /* a detail of either */
    REMARK_IS_ORIGIN,  /* which copy of a source loop this is */
} RemarkKind;

typedef enum {
#define REMARK(id, ...) REMARK_##id,
#include "formats/remarks.def"
#undef REMARK
    REMARK_COUNT
} RemarkId;

/* Each text again under a name of its own, so that the compiler can check a remark's arguments. */
#define REMARK(id, number, level, phase, kind, text, ...)                                          \
    static const char REMARK_TEXT_##id[] = text;
#include "formats/remarks.def"
#undef REMARK

typedef struct {
    unsigned number, level;
    Phase phase;
    RemarkKind kind;
    const char *text, *explanation, *example;
} RemarkInfo;

extern const RemarkInfo remark_table[REMARK_COUNT];

/* Null for a number that this release does not know. */
const RemarkInfo *remark_numbered(unsigned number);

/* The next conversion in a remark's text, and its length; null if there is none. */
const char *remark_next_conversion(const char *format, size_t *length);

/* The text with each conversion replaced by the next argument, or by "..." when they run out. */
const char *remark_fill(Arena *arena, const char *format, StringVec arguments);
const char *remark_outline(Arena *arena, const RemarkInfo *info);
