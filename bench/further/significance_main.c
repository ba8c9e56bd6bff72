#include "../harness.h"

void kernel(int n, const double *log_gamma, const int *freedom, const double *statistic,
            double *p_value);

enum { N = 12007, MAX_FREEDOM = 40 };
static double log_gamma[MAX_FREEDOM + 1], *statistic, *p_value;
static int *freedom;

static void call(void) {
    kernel(N, log_gamma, freedom, statistic, p_value);
}

static double squared_normal(void) {
    double radius_squared = -2 * log(1 - random_in(0, 1));
    return radius_squared * pow(cos(random_in(0, 6.283185307179586)), 2);
}

int main(int argc, char **argv) {
    for (int k = 1; k <= MAX_FREEDOM; k++)
        log_gamma[k] = lgamma(0.5 * k);
    freedom = random_ints(N, 1, MAX_FREEDOM + 1);
    statistic = allocate(N, sizeof *statistic);
    for (int i = 0; i < N; i++) {
        /* One test in ten has a real effect. */
        statistic[i] = random_in(0, 1) < 0.1 ? random_in(10, 60) : 0;
        for (int k = 0; k < freedom[i]; k++)
            statistic[i] += squared_normal();
    }
    p_value = allocate(N, sizeof *p_value);
    return run(argc, argv, call, (struct result){'d', p_value, N, .rel = 1e-9});
}
