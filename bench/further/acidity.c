/* The pH of water samples that hold several weak acids, by bisection on the balance of charge.
 * Kind: double precision; a nest three deep whose innermost loop has one to three trips; log. */
#include <math.h>

struct acid {
    int protons;
    double constant[3]; /* Of each dissociation in turn. */
};

/* The concentration of acid a in sample i is total[a * n + i]. */
void kernel(int n, int count, const struct acid *restrict acids, const double *restrict total,
            const double *restrict alkalinity, double *restrict ph) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double low = 1e-13, high = 1e-1, h;
        do {
            h = sqrt(low * high);
            double anions = 1e-14 / h;
            for (int a = 0; a < count; a++) {
                double form = 1.0, forms = 1.0, charge = 0.0;
                for (int k = 0; k < acids[a].protons; k++) {
                    form *= acids[a].constant[k] / h;
                    forms += form;
                    charge += (k + 1) * form;
                }
                anions += total[a * n + i] * charge / forms;
            }
            double excess = anions - h - alkalinity[i];
            if (fabs(excess) < 1e-9)
                break;
            if (excess > 0.0)
                low = h;
            else
                high = h;
        } while (high > 1.000001 * low);
        ph[i] = -log(h) / log(10.0);
    }
}
