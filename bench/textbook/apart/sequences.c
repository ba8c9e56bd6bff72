/* Tables that compare two sequences. */
#include "nests.h"

#include <math.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

void local_alignment(int rows, int columns, const char *read, const char *genome, int *score) {
    int pitch = columns + 1;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int match = score[(i - 1) * pitch + j - 1] + (read[i - 1] == genome[j - 1] ? 2 : -3);
            int gap = MAX(score[(i - 1) * pitch + j], score[i * pitch + j - 1]) - 2;
            score[i * pitch + j] = MAX(MAX(match, gap), 0);
        }
}

void time_warp(int n, int m, const float *x, const float *y, float cost[n][m]) {
    for (int i = 1; i < n; i++)
        for (int j = 1; j < m; j++) {
            float least = cost[i - 1][j - 1];
            if (cost[i - 1][j] < least)
                least = cost[i - 1][j];
            if (cost[i][j - 1] < least)
                least = cost[i][j - 1];
            cost[i][j] = fabsf(x[i] - y[j]) + least;
        }
}
