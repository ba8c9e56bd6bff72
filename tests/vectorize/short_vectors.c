// Structs of floats that were passed by value, and vector types, are taken apart into elements.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -fno-math-errno -fweft-print-plans \
// DEFINE:     -Werror=weft-not-vectorized -fverify-intermediate-code %s -lm -o %t
// RUN: %{check} -fweft-lanes=4 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s --implicit-check-not=serial < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 2> /dev/null && %t | diff - %t.want %}
#include "Inputs/fenced.h"

typedef struct {
    float x, y, z;
} vec3;

typedef float float4 __attribute__((vector_size(16), aligned(4)));

static inline vec3 add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 scale(vec3 a, float factor) {
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

// CHECK: in bounce after spread
KERNEL bounce(int n, vec3 *restrict position, vec3 *restrict velocity, vec3 gravity) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        vec3 p = position[i], v = velocity[i];
        for (int k = 0; k < 20 && p.z < 3; k++) {
            v = add(v, gravity);
            if (p.x * p.x + p.y * p.y > 2)
                v = scale(v, -0.5f);
            p = add(p, scale(v, 0.25f));
        }
        position[i] = p;
        velocity[i] = v;
    }
}

// CHECK: in swirl after spread
KERNEL swirl(int n, float4 *restrict colour, float4 tint) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float4 c = colour[i];
        for (int k = 0; k < n % 7 + 9 && c[3] < 5; k++)
            c = __builtin_shufflevector(c, c * tint, 5, 0, 7, 2) + (float4){1, 0, 0.5f, 0};
        colour[i] = c;
    }
}

struct particle {
    vec3 position;
    float mass;
    double charge, spin;
};

// Each lane stores a part of a struct, under a mask; some lanes store to the same one.
// CHECK: in scatter after spread
KERNEL scatter(int n, const vec3 *restrict from, struct particle *restrict to,
               vec3 *restrict kept) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        vec3 p = from[i];
        for (int k = 0; k < n / 8; k++)
            p = scale(p, 1.125f);
        if (p.x > 0)
            kept[i] = (vec3){p.z, p.x, p.y};
        struct particle *own = &to[(int)(p.y * p.y) % n];
        if (p.z > -1) {
            own->position.x = p.x, own->position.y = p.y, own->position.z = p.z;
            own->charge = p.x, own->spin = i;
        }
    }
}

int main(void) {
    for (int n = 0; n < 70; n += 23) {
        vec3 *position = fenced_floats(3 * n), *velocity = fenced_floats(3 * n);
        bounce(n, position, velocity, (vec3){0.125f, -0.25f, 0.5f});
        print_digest("position", position, n * sizeof *position);
        print_digest("velocity", velocity, n * sizeof *velocity);
        struct particle *particles = fenced_bytes(n * sizeof *particles);
        scatter(n, position, particles, velocity);
        print_digest("particles", particles, n * sizeof *particles);
        print_digest("kept", velocity, n * sizeof *velocity);
        float4 *colour = fenced_floats(4 * n);
        swirl(n, colour, (float4){0.5f, 0.75f, -1, 2});
        print_digest("colour", colour, n * sizeof *colour);
    }
    return 0;
}
