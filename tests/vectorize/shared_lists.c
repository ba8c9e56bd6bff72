// Inner loops in which all lanes go through one list, or start from one place in a table.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -Werror=weft-not-vectorized \
// DEFINE:     -fverify-intermediate-code %s -o %t
// DEFINE: %{same} = %t | diff - %t.want
// RUN: %{check} -fweft-lanes=4 -fweft-print-plans 2> %t.plans && %{same}
// RUN: FileCheck %s < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=24 && %{same} %}
// RUN: %if avx2 %{ %{check} -mavx2 -S -emit-llvm && FileCheck %s --check-prefix=TABLE < %t %}
#include "Inputs/fenced.h"

#include <stddef.h>
#include <stdint.h>

struct rule {
    uint32_t key, key_mask;
    uint16_t least;
    uint8_t kind;
    uint32_t action;
};

// What lies ahead of `kind` is loaded with it. `action` is not, and the last rule has none; nor
// have all lanes a size.
// CHECK: in first_rule after shared-fields
// CHECK: few-lanes
KERNEL first_rule(int n, int count, const struct rule *restrict rules, const uint32_t *restrict key,
                  const uint16_t *restrict size, uint32_t *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint32_t actions = 0;
        for (int k = 0; k < count; k++)
            if (rules[k].kind == key[i] % 4 && (key[i] & rules[k].key_mask) == rules[k].key &&
                size[i] >= rules[k].least)
                actions += rules[k].action;
        out[i] = actions;
    }
}

// CHECK: in find_span after lockstep
KERNEL find_span(int n, int count, const float *restrict knot, const float *restrict x,
                 uint32_t *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int low = 0, high = x[i] > -1.4f ? count : 0;
        if (high)
            for (high = count; high - low > 1;) {
                int middle = (low + high) / 2;
                if (x[i] < knot[middle])
                    high = middle;
                else
                    low = middle;
            }
        out[i] = low;
    }
}

// Each lane starts somewhere else.
// CHECK-NOT: in find_from after lockstep
KERNEL find_from(int n, int count, const float *restrict knot, const float *restrict x,
                 uint32_t *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int low = i % count, high = count;
        while (high - low > 1) {
            int middle = (low + high) / 2;
            if (x[i] < knot[middle])
                high = middle;
            else
                low = middle;
        }
        out[i] = low;
    }
}

// The arms of a switch that all lanes agree on need no blends, though some lanes have left.
// TABLE: define {{.*}} @track({{.*}} #[[TRACK:[0-9]+]]
// TABLE: attributes #[[TRACK]] = {{.*}} "no-jump-tables"="true"
KERNEL track(int n, int count, const struct rule *restrict steps, const float *restrict start,
             float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = start[i], speed = 0.25f;
        for (int k = 0; k < count; k++) {
            switch (steps[k].kind) {
            case 0:
                x += speed;
                break;
            case 1:
                speed -= 0.5f * x;
                break;
            case 2:
                speed += 0.125f * x * x;
                break;
            case 3:
                if (x * x > 1)
                    goto lost;
                break;
            }
        }
    lost:
        out[i] = x + speed;
    }
}

enum { MOST = 80, RULES = 21 };

static void test_rules(int n) {
    struct rule *rules = fenced((RULES - 1) * sizeof *rules + offsetof(struct rule, action));
    for (int k = 0; k < RULES - 1; k++)
        rules[k] = (struct rule){16 + rand() % 4 * 4, 28, rand(), rand() % 4, rand()};
    struct rule *last = &rules[RULES - 1];
    last->key = last->key_mask = last->least = 0;
    last->kind = 4;

    uint32_t *key = fenced_bytes(n * sizeof *key), out[MOST];
    int sized = n - n / 3;
    for (int i = sized; i < n; i++)
        key[i] &= ~16U;
    first_rule(n, RULES, rules, key, fenced_bytes(sized * sizeof(uint16_t)), out);
    print_digest("first_rule", out, n * sizeof *out);

    float ends[MOST];
    track(n, RULES, rules, fenced_floats(n), ends);
    print_digest("track", ends, n * sizeof *ends);
}

static void test_descents(int n, int count) {
    float *knot = fenced(count * sizeof *knot), *x = fenced_floats(n);
    uint32_t out[MOST];
    for (int k = 0; k < count; k++)
        knot[k] = 3.0f * k / count - 1.5f;
    for (int round = 0; round < 3; round++) {
        find_span(n, count, knot, x, out);
        print_digest("find_span", out, n * sizeof *out);
        find_from(n, count, knot, x, out);
        print_digest("find_from", out, n * sizeof *out);
        for (int i = 0; i < n; i++)
            x[i] = x[i] < -1.4f ? x[i] : x[i] / 16 + 0.3f;
    }
}

int main(void) {
    for (int n = 1; n <= MOST; n += 1 + n / 5) {
        test_rules(n);
        for (int count = 1; count < 200; count += 1 + count)
            test_descents(n, count);
    }
    return 0;
}
