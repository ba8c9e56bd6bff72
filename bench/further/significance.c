/* The p-values of many chi-squared tests, from the incomplete gamma function.
 * Kind: doubles; a branch between two loops that run until they converge, and libm calls. */
#include <math.h>

#define EPSILON 1e-12

static inline double lower_series(double a, double x) {
    double term = 1.0 / a, sum = term;
    while (term > EPSILON * sum) {
        a += 1.0;
        term *= x / a;
        sum += term;
    }
    return sum;
}

/* Legendre's continued fraction, summed as the differences of its convergents. */
static inline double upper_fraction(double a, double x) {
    double b = x + 1.0 - a, d = 1.0 / b, change = d, sum = d;
    for (int k = 1; fabs(change) > EPSILON * sum; k++) {
        b += 2.0;
        d = 1.0 / (b + k * (a - k) * d);
        change *= b * d - 1.0;
        sum += change;
    }
    return sum;
}

/* log_gamma[k] is the logarithm of the gamma function at k / 2. */
void kernel(int n, const double *restrict log_gamma, const int *restrict freedom,
            const double *restrict statistic, double *restrict p_value) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double a = 0.5 * freedom[i], x = 0.5 * statistic[i];
        double scale = exp(a * log(x) - x - log_gamma[freedom[i]]);
        if (x < a + 1.0)
            p_value[i] = 1.0 - scale * lower_series(a, x);
        else
            p_value[i] = scale * upper_fraction(a, x);
    }
}
