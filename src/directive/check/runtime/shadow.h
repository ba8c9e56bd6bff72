/* What a program calls under -fweft-check-directives. It is built to bitcode for any 64-bit target
 * and copied into each module that needs it, so nothing has to be linked. */
#pragma once

#include <stdint.h>

/* A thread's variable, which all modules share: the shadow of the loop whose call is running, or
 * null. Its name must change with the layout of anything that a shadow holds. */
#define WEFT_CHECK_CALLER "__weft_check_caller_1"

enum {
    /* In loops nested deeper than this within the checked one, accesses are ordered by place. */
    WEFT_CHECK_DEPTH = 3,
    WEFT_CHECK_MAX_WINDOW = 1024, /* no vector loop of Weft's has more iterations in flight */
};

/* What an access has to do. A read that no write can overtake need not be remembered, and so on. */
enum { WEFT_SEES_WRITES = 1, WEFT_SEES_READS = 2, WEFT_NOTES_READ = 4, WEFT_NOTES_WRITE = 8 };

/* A load, a store, or a call that the loop makes. */
typedef struct {
    const char *place, *what;
    uint32_t is_write;
    uint32_t excuse; /* two sites with the same one, other than 0, stay in order all the same */
    /* A hash of a function's name, or 0. A call has its callee's. An access in a callee has it if
     * it runs once there, and the callee may be inlined or run as a vector. */
    uint32_t function;
    uint32_t loops[WEFT_CHECK_DEPTH]; /* a number for each inner loop around it, and then zeros */
} WeftSite;

typedef struct {
    const char *place, *directive;
    const WeftSite *sites; /* in the order in which a vector runs them */
    uint32_t window;       /* the iterations that may run at once */
    uint32_t grain; /* a power of two; every access that is noted is a multiple of so many bytes */
} WeftPromise;

/* One run of a loop, on one thread. It is null until the first iteration. */
typedef struct WeftShadow WeftShadow;

WeftShadow *weft_check_iteration(WeftShadow *shadow, const WeftPromise *promise);
void weft_check_end(WeftShadow *shadow);

/* The trips count the iterations of the site's inner loops. Ends the program if the promise is
 * broken. */
void weft_check_access(WeftShadow *shadow, const void *address, uint64_t size, uint32_t duties,
                       uint32_t site, uint32_t outer_trip, uint32_t middle_trip,
                       uint32_t inner_trip);

/* The accesses of whatever the loop calls next count as made at this site. */
void weft_check_call(WeftShadow *shadow, uint32_t site, uint32_t outer_trip, uint32_t middle_trip,
                     uint32_t inner_trip);
void weft_check_callee_access(WeftShadow *caller, const void *address, uint64_t size,
                              const WeftSite *access);

/* The memory now holds a new object, which owes nothing to what was there before. */
void weft_check_renew(WeftShadow *shadow, const void *address, uint64_t size);
