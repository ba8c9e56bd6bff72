/* What a program calls under -fweft-check-directives. It is built to bitcode for any 64-bit target
 * and copied into each module that needs it, so nothing has to be linked. */
#pragma once

#include <stdint.h>

/* In loops nested deeper than this within the checked one, accesses are ordered by place alone. */
enum { WEFT_CHECK_DEPTH = 3 };

/* A load or a store. */
typedef struct {
    const char *place, *what;
    uint32_t is_write;
    uint32_t excuse; /* two sites with the same one, other than 0, stay in order all the same */
    uint32_t loops[WEFT_CHECK_DEPTH]; /* a number for each inner loop around it, and then zeros */
} WeftSite;

typedef struct {
    const char *place, *directive;
    const WeftSite *sites; /* in the order in which a vector runs them */
    uint32_t window;       /* the iterations that may run at once */
    uint32_t grain;        /* a power of two; every access is a multiple of so many bytes */
} WeftPromise;

/* One run of a loop, on one thread. The loop's function keeps it in a variable that starts null. */
typedef struct WeftShadow WeftShadow;

void weft_check_iteration(WeftShadow **variable, const WeftPromise *promise);
void weft_check_end(WeftShadow **variable);

/* The trips count the iterations of the site's inner loops. Ends the program if the promise is
 * broken. */
void weft_check_access(WeftShadow **variable, const void *address, uint64_t size, uint32_t site,
                       uint32_t outer_trip, uint32_t middle_trip, uint32_t inner_trip);

/* The memory now holds a new object, which owes nothing to what was there before. */
void weft_check_renew(WeftShadow **variable, const void *address, uint64_t size);
