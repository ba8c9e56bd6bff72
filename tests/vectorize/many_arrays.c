// Loops over many arrays, and through tables of indices, with the arrays laid out in one pool so
// that any may meet any other. The tables end at an unmapped page.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -mavx2 -Rpass=weft -DNO_MAIN -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %weftcc -O2 -ffp-contract=off -fweft-lanes=4 %s -o %t && %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 -ffp-contract=off %s -o %t && %t | diff - %t.want %}
#define KERNEL __attribute__((noinline)) void

enum { ARRAYS = 16, ROOM = 70 };
typedef struct {
    float *f[ARRAYS];
    int *index, *other;
    unsigned short *small;
    long *wide;
    int count, width;
} Mesh;

static inline float heavy(float a, float b) {
    float c = (a * a + 1) / (b * b + 2), d = (c * b + 3) / (c * c + 1);
    return (d * c - a) / (d * d + 4) + (d - b) / (c + 5);
}

KERNEL many(Mesh *m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized loop
    for (int i = 0; i < m->count; i++) {
#define UPDATE(k) m->f[k][i] = heavy(m->f[8 + k][i + 1], m->f[15 - k][i + m->width]) + m->f[k][i]
        UPDATE(0), UPDATE(1), UPDATE(2), UPDATE(3), UPDATE(4), UPDATE(5), UPDATE(6), UPDATE(7);
    }
}

KERNEL corners(Mesh *m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized loop
    for (int c = 0; c < m->count; c++) {
        const int *at = m->index + 4 * c;
#define EDGE(a, b) heavy(m->f[2][at[a]] - m->f[2][at[b]], m->f[3][at[a]] - m->f[3][at[b]])
        float first = EDGE(0, 1) + EDGE(1, 2), second = EDGE(2, 3) + EDGE(3, 0);
        m->f[0][c] = first, m->f[1][c] = second;
    }
}

KERNEL some_fields(Mesh *m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized loop
    for (int c = 0; c < m->count; c++)
        m->f[0][c] = heavy(m->f[1][m->index[3 * c + 2]], m->f[1][m->index[3 * c]]);
}

KERNEL gather_and_scatter(Mesh *m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized loop
    for (int i = 0; i < m->count; i++)
        m->f[0][m->other[i]] = heavy(m->f[1][m->index[i]], m->f[2][m->small[i]]);
}

KERNEL two_in_one_address(Mesh *m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized loop
    for (int i = m->count - 1; i >= 0; i--)
        m->f[0][i] = heavy(m->f[1][m->wide[i] - m->index[i]], m->f[2][i]);
}

KERNEL rows_of_indices(Mesh *m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (long c = 0; c < m->count; c++) {
        float sum = 0;
        for (long a = 0; a < m->width; a++)
            sum += heavy(m->f[1][m->index[c * m->width + a]], sum);
        m->f[0][c] = sum;
    }
}

KERNEL columns_of_indices(Mesh *m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (long c = 0; c < m->count; c++) {
        float sum = 0;
        for (long a = 0; a < m->width; a++)
            sum += heavy(m->f[1][m->index[a * m->count + c]], sum);
        m->f[0][c] = sum;
    }
}

// What it stores may be its own later indices, or its count.
KERNEL renumber(Mesh *m) {
    for (int i = 0; i < m->count; i++)
        m->other[m->index[i]] = (int)heavy(m->f[0][m->index[i]], m->f[1][i]) & 7;
}

#ifndef NO_MAIN
#undef KERNEL
#include "Inputs/fenced.h"

static float pool[(ARRAYS + 2) * ROOM];
static int *index_end, *other_end;

// The arrays lie apart, but for one that is moved to somewhere about another. The indices are near 0,
// but for one that reaches far.
static Mesh lay_out(void) {
    static unsigned short small[ROOM];
    static long wide[ROOM];
    Mesh m = {.small = small, .wide = wide, .count = 1 + rand() % 50, .width = 1 + rand() % 4};
    for (unsigned i = 0; i < sizeof pool / sizeof *pool; i++)
        pool[i] = (float)(rand() % 200 - 100) / 64;
    for (int k = 0; k < ARRAYS; k++)
        m.f[k] = pool + (k + 1) * ROOM;
    int among = rand() % 2 ? 4 : ARRAYS;
    if (rand() % 2)
        m.f[rand() % among] = m.f[rand() % among] + rand() % 40 - 20;
    m.index = index_end - 4 * m.count, m.other = other_end - m.count;
    for (int i = 0; i < 4 * m.count; i++)
        m.index[i] = rand() % 8;
    for (int i = 0; i < m.count; i++)
        m.other[i] = rand() % 16, small[i] = rand() % 8, wide[i] = rand() % 8 + 8;
    return m;
}

// The last iterations or the first read what a neighbour stores.
static void reach_far(Mesh *m, int entries, const float *gathered) {
    int entry = rand() % 2 ? entries - 1 - rand() % 4 % entries : rand() % entries;
    long iteration = (long)entry * m->count / entries - 1;
    if (labs(m->f[0] - gathered) <= ROOM && gathered == m->f[1])
        m->index[entry] = (int)(m->f[0] + iteration - gathered);
}

static void test(const char *name, void kernel(Mesh *), int per_iteration) {
    for (int round = 0; round < 300; round++) {
        Mesh m = lay_out();
        int entries = m.count * (per_iteration ? per_iteration : m.width);
        m.index = index_end - entries;
        if (round % 3 == 0 && kernel != corners && kernel != two_in_one_address)
            reach_far(&m, entries, m.f[1]);
        kernel(&m);
        print_digest(name, pool, sizeof pool);
    }
}

int main(void) {
    index_end = (int *)fenced(4 * ROOM * sizeof(int)) + 4 * ROOM;
    other_end = (int *)fenced(ROOM * sizeof(int)) + ROOM;
    test("many", many, 1);
    test("corners", corners, 4);
    test("some_fields", some_fields, 3);
    test("gather_and_scatter", gather_and_scatter, 1);
    test("two_in_one_address", two_in_one_address, 1);
    test("rows_of_indices", rows_of_indices, 0);
    test("columns_of_indices", columns_of_indices, 0);
    for (int round = 0; round < 100; round++) {
        Mesh m = lay_out();
        m.index = index_end - m.count;
        m.other = round % 2 ? m.index - rand() % 10 : other_end - 8;
        m.other = m.count < 8 ? other_end - 8 : m.other;
        renumber(&m);
        print_digest("renumber", index_end - 4 * ROOM, 4 * ROOM * sizeof(int));
        print_digest("renumber", other_end - 8, 8 * sizeof(int));
    }
}
#endif
