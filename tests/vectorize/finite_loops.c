// A narrow counter is taken not to wrap only where the language says that its loop must end. A loop
// that stays scalar is left as it was.
// RUN: %weftcc -O2 -c %s -o %t.o -Rpass=weft-vectorize 2>&1 | FileCheck %s
// RUN: %weftcc -O2 -c %s -o %t.o -Rpass=weft-vectorize -fno-finite-loops -Werror 2>&1 | count 0
// RUN: %weftcc -O2 -c %s -o %t.o -DSERIAL && clang -O2 -c %s -o %t.plain.o -DSERIAL && cmp %t.o %t.plain.o
#include <stddef.h>

#ifdef SERIAL
void smooth(size_t n, float *a) {
    for (unsigned i = 1; i < n; i++)
        a[i] = a[i - 1] * a[i];
}
#else
void filter(size_t n, size_t taps, const float *in, const float *weights, float *out) {
    for (unsigned i = 0; i < n; i++) { // CHECK: :[[@LINE]]:5: remark: vectorized
        float sum = 0;
        for (unsigned k = 0; k < taps; k++)
            sum += in[i + k] * weights[k];
        out[i] = sum;
    }
}
#endif
