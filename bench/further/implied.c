/* The volatility that each quoted call option implies, by Newton's method on Black-Scholes.
 * Kind: expf, logf and sqrtf; a divergent loop in a function with early returns. */
#include <math.h>

static inline float normal_density(float x) {
    return 0.39894228f * expf(-0.5f * x * x);
}

static inline float normal_cdf(float x) {
    float t = 1.0f / (1.0f + 0.2316419f * fabsf(x));
    float series = t * (0.31938153f +
                        t * (-0.35656378f + t * (1.7814779f + t * (-1.8212560f + t * 1.3302744f))));
    float tail = normal_density(x) * series;
    return x < 0.0f ? tail : 1.0f - tail;
}

/* 0 for a quote that no volatility explains. */
static inline float implied_volatility(float spot, float rate, float strike, float years,
                                       float quote) {
    float discounted = strike * expf(-rate * years);
    if (quote <= spot - discounted || quote >= spot)
        return 0.0f;
    float moneyness = logf(spot / discounted), root = sqrtf(years);
    /* From the price's point of inflection, the steps cannot overshoot. */
    float sigma = sqrtf(2.0f * fabsf(moneyness) / years) + 0.01f;
    for (int k = 0; k < 20; k++) {
        float spread = sigma * root, d1 = moneyness / spread + 0.5f * spread;
        float miss = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread) - quote;
        if (fabsf(miss) < 1e-3f)
            return sigma;
        sigma -= miss / (spot * normal_density(d1) * root);
    }
    return 0.0f;
}

void kernel(int n, float spot, float rate, const float *restrict strike,
            const float *restrict years, const float *restrict quote, float *restrict volatility) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        volatility[i] = implied_volatility(spot, rate, strike[i], years[i], quote[i]);
}
