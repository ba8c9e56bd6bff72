// Pairs within a cutoff, as molecular dynamics has them: short lists inside a long loop.
// RUN: %check_c
#include "Inputs/data.h"

#include <stddef.h>

enum { ATOMS = 330, MOST = 140 }; // enough for a pause to end, and for three rounds

typedef struct {
    int count[ATOMS], *near[ATOMS];
} Lists;

KERNEL through_rows(const Lists *l, double **x, double **f, double reach) {
    for (int i = 0; i < ATOMS; i++) {
        double u = x[i][0], v = x[i][1];
        // split: queue
        for (int k = 0; k < l->count[i]; k++) {
            int j = l->near[i][k];
            double a = u - x[j][0], b = v - x[j][1], square = a * a + b * b;
            if (square < reach) {
                double push = 1 / (square + 1);
                f[i][0] += a * push, f[i][1] += b * push, f[j][0] -= a * push, f[j][1] -= b * push;
            }
        }
    }
}

KERNEL one_sided(const Lists *l, const double *x, double *f, double reach) {
    for (int i = 0; i < ATOMS; i++) {
        double u = x[2 * i], v = x[2 * i + 1], along = 0, across = 0;
        // split: queue
        for (int k = 0; k < l->count[i]; k++) {
            int j = l->near[i][k];
            double a = u - x[2 * j], b = v - x[2 * j + 1], square = a * a + b * b;
            if (square < reach)
                along += a / (square + 1), across += b / (square + 2);
        }
        f[2 * i] += along, f[2 * i + 1] += across;
    }
}

// The last distance and the counter are used after the loop.
__attribute__((noinline)) double many_arrays(const Lists *l, const double *x, const double *y,
                                             double *fx, double *fy, double reach) {
    double energy = 0;
    for (int i = 0; i < ATOMS; i++) {
        double square = 0;
        int k = 0;
        // split: queue
        for (; k < l->count[i]; k++) {
            int j = l->near[i][k];
            double a = x[i] - x[j], b = y[i] - y[j];
            square = a * a + b * b;
            if (square < reach) {
                double push = 1 / (square + 1);
                fx[i] += a * push, fy[i] += b * push, fx[j] -= a * push, fy[j] -= b * push;
                energy += push;
            }
        }
        energy += square + k;
    }
    return energy;
}

static inline void nudge(double *x, int i, int j, int field, double reach) {
    double a = x[3 * i] - x[3 * j];
    if (a * a < reach)
        x[3 * i + field] += 9 / (a * a + 1), x[3 * j + field] -= 9 / (a * a + 2);
}

KERNEL other_field(const Lists *l, double *x, double reach) {
    for (int i = 0; i < ATOMS; i++)
        // split: queue
        for (int k = 0; k < l->count[i]; k++)
            nudge(x, i, l->near[i][k], 2, reach);
}

KERNEL next_record(const Lists *l, double *x, double reach) {
    for (int i = 0; i < ATOMS; i++)
        for (int k = 0; k < l->count[i]; k++)
            nudge(x, i, l->near[i][k], 3, reach);
}

typedef struct {
    const int *name;
    double (*at)[2], (*push)[2]; // these are not there if no name is above another
} Cloud;

KERNEL by_name(const Lists *l, const Cloud *c, double reach) {
    for (int i = 0; i < ATOMS; i++) {
        int name = c->name[i];
        // split: queue
        for (int j = 0; j < l->count[i]; j++) {
            if (c->name[j] <= name)
                continue;
            double a = c->at[i][0] - c->at[j][0], b = c->at[i][1] - c->at[j][1];
            if (a * a + b * b >= reach)
                continue;
            double push = 9 / (a * a + b * b + 1);
            c->push[i][0] += a * push, c->push[i][1] += b * push;
            c->push[j][0] -= a * push, c->push[j][1] -= b * push;
        }
    }
}

int main(void) {
    static Lists lists;
    static double x[3 * ATOMS + 3], f[3 * ATOMS], *rows[ATOMS], *forces[ATOMS];
    static int names[ATOMS], no_names[ATOMS];
    for (int i = 0; i < ATOMS; i++) {
        lists.count[i] = draw(i % 4 ? 40 : MOST);
        lists.near[i] = fenced(lists.count[i] * sizeof(int));
        for (int k = 0; k < lists.count[i]; k++)
            lists.near[i][k] = draw(ATOMS);
        names[i] = draw(100);
    }
    static const double reaches[] = {0, 100, 3000, 1e9};
    for (int round = 0; round < 8; round++) {
        double reach = reaches[round / 2], *out = round % 2 ? x + round / 2 : f;
        for (int i = 0; i < 3 * ATOMS; i++)
            x[i] = draw(100), f[i] = 0;
        for (int i = 0; i < ATOMS; i++)
            rows[i] = x + 2 * i, forces[i] = (i % 7 ? f : out) + 2 * i;
#define RUN(call) call, SHOW(#call, x, 3 * ATOMS + 3), SHOW(#call, f, 3 * ATOMS)
        RUN(through_rows(&lists, rows, forces, reach));
        RUN(one_sided(&lists, x, out, reach));
        RUN(printf("%a\n", many_arrays(&lists, x, x + ATOMS, f + ATOMS, out, reach)));
        RUN(other_field(&lists, x, reach));
        RUN(next_record(&lists, x, reach));
        RUN(by_name(&lists, &(Cloud){names, (double (*)[2])x, (double (*)[2])out}, reach));
    }
    const int **only_names = fenced(offsetof(Cloud, at));
    *only_names = no_names;
    by_name(&lists, (Cloud *)only_names, 100);
}
