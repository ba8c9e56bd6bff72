#include "../harness.h"

void kernel(int n, float spot, float rate, const float *strike, const float *years,
            const float *quote, float *volatility);

enum { N = 12007 };
static const float spot = 100.0f, rate = 0.03f;
static float *strike, *years, *quote, *volatility;

static void call(void) {
    kernel(N, spot, rate, strike, years, quote, volatility);
}

int main(int argc, char **argv) {
    strike = random_floats(N, 75, 135);
    years = random_floats(N, 0.25, 2);
    quote = allocate(N, sizeof *quote);
    for (int i = 0; i < N; i++) {
        double discounted = strike[i] * exp(-rate * years[i]);
        double spread = random_in(0.2, 0.6) * sqrt(years[i]);
        double d1 = log(spot / discounted) / spread + 0.5 * spread;
        double price =
            0.5 * (spot * erfc(-d1 / sqrt(2)) - discounted * erfc((spread - d1) / sqrt(2)));
        /* A few quotes are stale, and below what the option is worth at once. */
        int stale = random_in(0, 1) < 0.1 && spot - discounted > 5;
        quote[i] = (float)(stale ? 0.9 * (spot - discounted) : price);
    }
    volatility = allocate(N, sizeof *volatility);
    return run(argc, argv, call,
               (struct result){'f', volatility, N, .rel = 1e-3, .outliers = CHAOTIC});
}
