#include "../harness.h"

void kernel(int cells, int days, const double *capacity, const double *recession,
            const double *rain, const double *temperature, double *runoff);

enum { CELLS = 301, DAYS = 365, N = CELLS * DAYS };
static double *capacity, *recession, *rain, *temperature, *runoff;

static void call(void) {
    kernel(CELLS, DAYS, capacity, recession, rain, temperature, runoff);
}

int main(int argc, char **argv) {
    capacity = random_doubles(CELLS, 150, 400);
    recession = random_doubles(CELLS, 0.02, 0.1);
    rain = random_doubles(N, 0.5, 1.5);
    temperature = random_doubles(N, -1, 1);
    double *chill = random_doubles(CELLS, 0, 8);
    /* The whole basin shares each day's weather, but high cells are colder. */
    for (int day = 0; day < DAYS; day++) {
        double storm = fmax(0, random_in(-15, 15));
        double warmth = 9 - 12 * cos(6.283185307 * day / DAYS) + random_in(-4, 4);
        for (int c = 0; c < CELLS; c++) {
            rain[day * CELLS + c] *= storm;
            temperature[day * CELLS + c] += warmth - chill[c];
        }
    }
    runoff = allocate(N, sizeof *runoff);
    return run(argc, argv, call, (struct result){'d', runoff, N, .rel = 1e-10, .abs = 1e-12});
}
