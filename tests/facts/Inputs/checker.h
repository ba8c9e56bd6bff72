/* What code built with -fweft-check-facts calls. Pass this file to the compiler with -include.
 *
 * Lanes are independent if no byte is touched by a lane after a later lane has touched it, and one
 * of the two writes. A table holds who has touched each byte in this vector; where two bytes share
 * an entry, the older is forgotten, so a clash can be missed but never made up. */
#pragma once

#define CHECKER __attribute__((weak, optnone, noinline, no_sanitize("address", "thread")))

#ifdef __cplusplus
extern "C" {
#endif

CHECKER void weft_fact_is_false(const char *fact) {
    extern int dprintf(int, const char *, ...);
    dprintf(2, "weft: a claim is false: %s\n", fact);
    __builtin_trap();
}

CHECKER void weft_fact_touch(const char *const *addresses, int lanes, int how) {
    enum { WRITES = 1, IS_REPEATABLE = 2, BYTE = 4, ENTRIES = 1 << 14 };
    static __thread struct weft_touch {
        const char *address;
        unsigned vector;
        short reader, writer; /* the latest lane of each, from 1 */
    } touches[ENTRIES];
    static __thread unsigned vector;
    vector += how == 0;
    for (short lane = 1; lane <= lanes; lane++) {
        for (int byte = 0; addresses[lane - 1] && byte < how / BYTE; byte++) {
            const char *address = addresses[lane - 1] + byte;
            struct weft_touch *known = &touches[(unsigned long)address % (ENTRIES - 3)];
            if (known->address != address || known->vector != vector) {
                known->address = address;
                known->vector = vector;
                known->reader = known->writer = 0;
            }
            if (known->writer > lane || (how & WRITES && known->reader > lane))
                weft_fact_is_false("independence");
            if (how & IS_REPEATABLE && (how & WRITES ? known->reader : known->writer))
                weft_fact_is_false("that an iteration can be repeated");
            short *latest = how & WRITES ? &known->writer : &known->reader;
            *latest = lane > *latest ? lane : *latest;
        }
    }
}

#ifdef __cplusplus
}
#endif
#undef CHECKER
