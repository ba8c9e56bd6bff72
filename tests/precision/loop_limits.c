// A loop ends though its limit is far outside the stated range, or the profiled one.
// RUN: %weftcc -O0 -fprecision-tuning -fweft-precision-traps -Rpass=weft-precision %s -o %t 2>&1 | FileCheck %s
// RUN: %t 10 && %t 13 && %t 500
// RUN: rm -f %t.ranges && %release_bin/weftcc -DBARE -fprecision-profile-generate=%t.ranges %s -o %t && %t 10
// RUN: %release_bin/weftcc -DBARE -O2 -fprecision-tuning -fprecision-profile-use=%t.ranges %s -o %t
// RUN: %t 10 && %t 500
#include <assert.h>
#include <stdlib.h>
#ifdef BARE
#define NOTE(text)
#else
#define NOTE(text) __attribute__((annotate(text)))
#endif
#define CLOCK NOTE("scalar(range(0, 10.1) final)")

static volatile float dial, out;
static volatile int trips;

static void count_trip(void) {
    if (trips++ > 100000)
        abort();
}

static void up_to(float duration NOTE("scalar(range(5, 10.1))")) {
    for (float t CLOCK = 0; t <= duration; t += 0.0625F, count_trip())
        out = t * t * 0.3F + t;
}

static void below_unknown(void) {
    for (float t CLOCK = 0; t < dial; t += 0.0625F, count_trip())
        out = t * t * 0.3F + t;
}

static void below_floating(float duration NOTE("scalar(range(1, 10) disabled)")) {
    for (float t NOTE("scalar()") = 0; t < duration; t += 0.0625F, count_trip())
        out = t * t * 0.3F + t;
}

static void down_to(float depth NOTE("scalar(range(1, 10))")) {
    static float level NOTE("scalar(range(-21.1, 0) final)");
    for (level = 0; depth * depth * -0.21F < level; count_trip())
        level = level * 1.001F - 0.01F;
    out = level;
}

// The limit saturates first.
// CHECK-DAG: 5 of 5 operations in `within` are fixed point
static void within(float duration NOTE("scalar(range(5, 10))")) {
    for (float t NOTE("scalar(range(0, 11) final)") = 0; t < duration; t += 0.0625F, count_trip())
        out = t * t * 0.3F + t;
}

int main(int argc, char **argv) {
    dial = (float)atoi(argv[argc - 1]);
    up_to(dial);
    below_unknown();
    below_floating(dial);
    down_to(dial);
    within(dial);
    assert(trips > 500);
}
