/* The calls through which the front end tells the passes about loops. They travel in the IR, so
 * they survive -save-temps and precompiled headers, and the first pass erases them.
 *
 *     %ok = call i1 (...) @"weft.mark.loop:omp simd:a.c"(i32 MARK_LINE, i32 7, i32 MARK_..., ...)
 *     call void @llvm.assume(i1 %ok)
 *
 * The arguments are pairs of a key and a value. A key keeps its number in every release. */
#pragma once

/* Runs first in each iteration. The directive's name, a colon and the file's name follow. The name
 * is empty if the marker is only for the report. */
#define MARKER_LOOP "weft.mark.loop:"

/* Around a region that lanes run one at a time: `ordered simd`, or `atomic` with no threads. */
#define MARKER_SERIAL "weft.mark.serial."
#define MARKER_ORDERED_BEGIN MARKER_SERIAL "ordered"
#define MARKER_ATOMIC_BEGIN MARKER_SERIAL "atomic"
#define MARKER_SERIAL_END MARKER_SERIAL "end"

/* In a `declare simd` function with a variable linear step, which counts in elements of a size that
 * the IR no longer has. A size for each parameter follows, with commas between. */
#define MARKER_POINTEE_SIZES "weft.mark.pointee_sizes:"

/* In the `llvm.assume` attribute of a `declare simd` function. For each parameter that the
 * variants' names list, the size of the scalar that it points or refers to, or 0, and a colon. */
#define NOTE_SCALAR_SIZES "weft.scalar_sizes:"
/* Likewise. The names begin with a uniform `this` that the function does not have. */
#define NOTE_STATIC_MEMBER "weft.static_member:"

enum { MARK_BLOCK_LEVELS = 8, MARK_ANY_FACTOR = -1 };

typedef enum {
    /* Numbers */
    MARK_LINE = 0,
    MARK_COLUMN = 1,
    MARK_FLAGS = 2,
    MARK_SAFELEN = 3,
    MARK_SIMDLEN = 4,
    MARK_TYPICAL_TRIPS = 5,
    MARK_SIZE = 6, /* in bytes, of the next variable */

    /* The address of a temporary. Every later alloca that the loop uses belongs to its body. */
    MARK_BODY_START = 7,

    /* Addresses of variables */
    MARK_PRIVATE = 8,      /* dead between iterations */
    MARK_CARRIED = 9,      /* a reduction or a last value */
    MARK_POINTEE = 10,     /* points to an array section that is a reduction */
    MARK_STREAMED = 11,    /* nontemporal */
    MARK_CONDITIONAL = 12, /* lastprivate(conditional:), which the front end has left shared */

    /* Where threads share the iterations: this one's number, and the last one's */
    MARK_ITERATION = 13,
    MARK_LAST_ITERATION = 14,

    MARK_REDUCTION_OPERATORS = 15, /* a number, as LOOP_REDUCTION_OPERATORS holds it */

    MARK_COUNTERS = 16, /* the number of loops that an OpenMP directive binds */

    /* The iterations in a block of this loop, or MARK_ANY_FACTOR. A key for each further level of
       the loops inside it follows. */
    MARK_BLOCK_FACTOR = 17,
    MARK_LAST_BLOCK_FACTOR = 24,

    MARK_KEY_COUNT
} MarkKey;

enum {
    MARK_IS_OPENMP = 1 << 0, /* the marker follows the loop's test; otherwise it is in the header */
    MARK_IVDEP = 1 << 1,
    MARK_ALWAYS = 1 << 2,
    MARK_REORDER = 1 << 3,
    MARK_NEVER = 1 << 4,
    MARK_STREAM_ALL = 1 << 5,
    MARK_INSIST = 1 << 6,
    MARK_ONLY_REPAIR = 1 << 7,  /* at -O0, where no loop gets properties */
    MARK_SIMD_IGNORED = 1 << 8, /* for the report: it has `omp simd`, and OpenMP is off */
    MARK_OPTIONAL = 1 << 9,
    MARK_NO_FUSION = 1 << 10,
    MARK_DISTRIBUTE = 1 << 11,
};

/* The flags of a compile unit that has source locations only because Weft asked for them. */
#define UNIT_LOCATED_FOR_WEFT "weft-locations"
