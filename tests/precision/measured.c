// Small values keep their accuracy when the ranges come from a run.
// RUN: rm -f %t.ranges && %release_bin/weftcc -fprecision-profile-generate=%t.ranges %s -lm -o %t.float && %t.float
// RUN: %weftcc -fprecision-tuning -fweft-precision-traps -fprecision-profile-use=%t.ranges %s -lm -o %t
// RUN: %python %S/compare.py 1e-4 %t.float %t
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static volatile int counts[] = {1, 30, 70000, 2000000000};

// Its result is measured over all its callers.
static float through_text(float x) {
    char text[32];
    sprintf(text, "%a", x * 1.5F);
    return strtof(text, NULL);
}

int main(void) {
    for (int i = 0; i < 4; i++) {
        float x = counts[i] * 3e-9F;
        printf("inverse %.9g\n", logf(1 / sinhf(x * 0.7F)));
        printf("logarithm %.9g\n", logf(through_text(x * 0.3F)));

        float large = through_text(counts[i] * 0.01F + 1e7F), angle = through_text(7000.3F + i);
        printf("shared %.9g %.9g\n", large, 2 + sinf(angle));

        float tiny = (i + 1) * 1.1e-6F;
        float limited = fminf(fmaxf(tiny * 3 + tiny * tiny, -80), 80);
        printf("limited %.9g\n", limited);
    }
}
