// ISPC twin of implied.c. The iteration is unmasked, with an int to mark the lanes still open, so
// only the answer is blended.
static inline float normal_density(float x) { return 0.39894228f * exp(-0.5f * x * x); }

static inline float normal_cdf(float x, float density) {
  float t = 1.0f / (1.0f + 0.2316419f * abs(x));
  float series = t * (0.31938153f +
                      t * (-0.35656378f + t * (1.7814779f + t * (-1.8212560f + t * 1.3302744f))));
  float tail = density * series;
  return select(x < 0.0f, tail, 1.0f - tail);
}

export void kernel(uniform int n, uniform float spot, uniform float rate,
                   const uniform float strike[], const uniform float years[],
                   const uniform float quote[], uniform float volatility[]) {
  foreach (i = 0 ... n) {
    float term = years[i], price = quote[i];
    float discounted = strike[i] * exp(-rate * term);
    float moneyness = log(spot / discounted), root = sqrt(term);
    float sigma = sqrt(2.0f * abs(moneyness) / term) + 0.01f, found = 0.0f;
    int open = sign_extend(price > spot - discounted) & sign_extend(price < spot);
    unmasked {
      for (uniform int k = 0; k < 20 && any(open < 0); k++) {
        float spread = sigma * root;
        float d1 = moneyness / spread + 0.5f * spread;
        float d2 = d1 - spread;
        float density = normal_density(d1);
        float miss = spot * normal_cdf(d1, density) -
                     discounted * normal_cdf(d2, normal_density(d2)) - price;
        int close = open & sign_extend(abs(miss) < 1e-3f);
        found = select(close < 0, sigma, found);
        open &= ~close;
        sigma -= miss / (spot * density * root);
      }
    }
    volatility[i] = found;
  }
}
