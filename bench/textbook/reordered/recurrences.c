/* Nests in which an iteration needs its neighbours. */
#include "nests.h"

/* Only the storage depends on the day before. */
void catchment(int days, const float *rain, const float *warmth, float *inflow, float *storage) {
    for (int day = 1; day < days; day++) {
        float t = warmth[day];
        float evaporation = t * (0.3f + t * (0.2f + t * 0.1f)) / (1 + t * t);
        inflow[day] = rain[day] * rain[day] / (rain[day] + 0.4f) - evaporation / (2 + rain[day]);
        storage[day] = storage[day - 1] + inflow[day];
    }
}

/* The second statement feeds the first, an iteration later. */
void upwind_flux(int n, const double speed[n][n], double flux[n][n], double density[n][n]) {
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++) {
            density[i][j] += 0.1 * flux[i][j - 1];
            flux[i][j] = speed[i][j] * flux[i][j] / (1 + speed[i][j]);
        }
}

/* Light falls through each column of the atmosphere. */
void attenuate(int levels, int columns, const double *opacity, double *light, double *absorbed) {
    for (int column = 0; column < columns; column++) {
        light[column] = 1;
        absorbed[column] = 0;
        for (int level = 1; level < levels; level++) {
            double above = light[(level - 1) * columns + column];
            double lost = 0.001 * opacity[level * columns + column] * above;
            light[level * columns + column] = above - lost;
            absorbed[column] += lost;
        }
    }
}

void edit_distance(int n, int m, const char *s, const char *t, int d[n + 1][m + 1]) {
    for (int i = 0; i <= n; i++)
        d[i][0] = i;
    for (int j = 0; j <= m; j++)
        d[0][j] = j;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++) {
            int best = d[i - 1][j - 1] + (s[i - 1] != t[j - 1]);
            if (d[i - 1][j] + 1 < best)
                best = d[i - 1][j] + 1;
            if (d[i][j - 1] + 1 < best)
                best = d[i][j - 1] + 1;
            d[i][j] = best;
        }
}

void over_relax(int n, int sweeps, double omega, const double *charge, double *potential) {
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++) {
                double around = potential[(i - 1) * n + j] + potential[(i + 1) * n + j] +
                                potential[i * n + j - 1] + potential[i * n + j + 1];
                potential[i * n + j] +=
                    omega * (0.25 * (around + charge[i * n + j]) - potential[i * n + j]);
            }
}
