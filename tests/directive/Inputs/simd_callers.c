#include "harness.h"
#include "simd_functions.h"

#define LOOP(name, statement)                                                                      \
    KERNEL(name) {                                                                                 \
        _Pragma("omp simd") for (int i = 0; i < n; i++) statement;                                 \
    }

LOOP(call_plain, y[i] = plain(x[i]))
LOOP(call_plain_if, if (y[i] > 6) y[i] = plain(x[i]))
LOOP(call_integer_if, if (c[i]) a[i] = integer(c[i]))
LOOP(call_mixed, y[i] = mixed(x[i], y[i], (signed char)b[i]))
LOOP(call_halves, y[i] = (float)halves(a[i], x[i]))
LOOP(call_shorts, a[i] = shorts((short)a[i], b[i]))
LOOP(call_long_result, y[i] = (float)long_result(x[i]))
LOOP(call_looked_up, y[i] = looked_up(x, 2 * i, (float)n))
LOOP(call_stored, stored(&a[i], b[i]))
LOOP(call_stored_if, if (c[i] > 3) stored(&a[i], b[i]))
LOOP(call_stepped, a[i] = stepped(&b[3 * i], 3))
LOOP(call_gathered, a[i] = gathered(&b[c[i]]))
LOOP(call_iterated, a[i] = iterated(a[i]))
LOOP(call_not_inlined, a[i] = recursive(c[i]) + replaceable(b[i]))
/* Arguments that no variant takes. */
LOOP(call_irregular, y[i] = looked_up(x, c[i], x[i]))
LOOP(call_unmasked_if, if (c[i] > 3) a[i] = gathered(&b[c[i]]))

int main(void) {
    RUN(call_plain);
    RUN(call_plain_if);
    RUN(call_integer_if);
    RUN(call_mixed);
    RUN(call_halves);
    RUN(call_shorts);
    RUN(call_long_result);
    RUN(call_looked_up);
    RUN(call_stored);
    RUN(call_stored_if);
    RUN(call_stepped);
    RUN(call_gathered);
    RUN(call_iterated);
    RUN(call_not_inlined);
    RUN(call_irregular);
    RUN(call_unmasked_if);
}
