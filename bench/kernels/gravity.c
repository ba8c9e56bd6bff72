/* A planet's zonal gravity field along a satellite's track, as a series of Legendre polynomials.
 * Kind: double precision; a uniform three-term recurrence with a uniform division. */

void kernel(int n, int degree, const double *restrict harmonic,
            const double *restrict sine_latitude, const double *restrict radius,
            double *restrict potential) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double x = sine_latitude[i], ratio = 1.0 / radius[i];
        double older = 1.0, old = x, power = ratio, sum = 1.0;
        for (int l = 2; l <= degree; l++) {
            double share = (l - 1.0) / l;
            double legendre = (1.0 + share) * x * old - share * older;
            power *= ratio;
            sum -= harmonic[l] * power * legendre;
            older = old;
            old = legendre;
        }
        potential[i] = ratio * sum;
    }
}
