// Updates that collide keep their order, and so their rounding.
// RUN: %check_c
#include "Inputs/data.h"

#include <math.h>

KERNEL histogram(const float *x, int n, float low, float width, int *bins) {
    // split: batch
    for (int i = 0; i < n; i++) {
        int bin = (int)((x[i] - low) / width);
        bins[bin < 0 ? 0 : bin > 15 ? 15 : bin]++;
    }
}

KERNEL in_range(const double *x, const double *weights, int n, double scale, double *bins) {
    // split: queue
    for (int i = 0; i < n; i++) {
        int bin = (int)(x[i] * scale) - 20;
        if (bin >= 0 && bin < 4)
            bins[bin] += weights[i] / 7;
    }
}

KERNEL pairs(const double (*at)[3], double (*push)[3], int p, int n, double *energy) {
    double sum = 0;
    // split: queue
    for (int q = p + 1; q < n; q++) {
        double d[3], square = 0;
        for (int k = 0; k < 3; k++)
            d[k] = at[p][k] - at[q][k], square += d[k] * d[k];
        if (square > 3000)
            continue;
        for (int k = 0; k < 3; k++)
            push[p][k] += d[k] / (square + 1), push[q][k] -= d[k] / (square + 1);
        sum += 1 / (square + 1);
    }
    *energy += sum;
}

COUNTER nearest(const float *x, int n, const float *levels, int count, int *owners, int *tally) {
    int moved = 0;
    // split: batch
    for (int i = 0; i < n; i++) {
        int best = 0;
        float least = 1e30f;
        for (int j = 0; j < count; j++)
            if (fabsf(x[i] - levels[j]) < least)
                least = fabsf(x[i] - levels[j]), best = j;
        moved += owners[i] != best;
        owners[i] = best;
        tally[best]++;
    }
    return moved;
}

int main(void) {
    EACH_CASE(n, share) {
        MAKE(float, x, n, share)
        ROOM(int, bins, 16);
        histogram(x, n, 3, 7.1f, bins);
        SHOW("histogram", bins, 16);

        MAKE(float, levels, 16, 100)
        ROOM(int, owners, n);
        printf("%d\n", nearest(x, n, levels, 1 + n % 16, owners, bins));
        SHOW("owners", owners, n), SHOW("tally", bins, 16);

        MAKE(double, y, 3 * n + 4, share)
        ROOM(double, sums, 4);
        in_range(y, y + n, n, 0.2, sums);
        SHOW("in_range", sums, 4);
        in_range(y, y + n, n, 0.2, y + n / 2);
        SHOW("onto its input", y, 3 * n + 4);

        ROOM(double, push, 3 * n);
        double energy = 0;
        pairs((double (*)[3])y, (double (*)[3])push, n / 8, n, &energy);
        pairs((double (*)[3])y, (double (*)[3])y, n / 8, n, &energy);
        SHOW("push", push, 3 * n), SHOW("moved", y, 3 * n), SHOW("energy", &energy, 1);
    }
}
