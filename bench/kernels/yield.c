/* The internal rate of return of each project, whose cash flows are stored year by year.
 * Kind: double precision; a uniform loop over memory, inside a loop until convergence. */
#include <math.h>

void kernel(int projects, int years, const double *restrict flow, double *restrict rate) {
#pragma omp simd
    for (int p = 0; p < projects; p++) {
        double discount = 1.0;
        for (int step = 0; step < 40; step++) {
            double worth = 0.0, slope = 0.0;
            for (int year = years - 1; year >= 0; year--) {
                slope = slope * discount + worth;
                worth = worth * discount + flow[year * projects + p];
            }
            double change = worth / slope;
            discount -= change;
            if (fabs(change) < 1e-10)
                break;
        }
        rate[p] = 1.0 / discount - 1.0;
    }
}
