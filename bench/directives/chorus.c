/* A feedback delay line whose delay drifts, and is never under 16 samples.
 * Kind: safelen, with indirect subscripts. */

void kernel(int n, float feedback, const float *delay, const float *input, float *line) {
#pragma omp simd safelen(16)
    for (int i = 0; i < n; i++) {
        int whole = (int)delay[i];
        float part = delay[i] - whole;
        float echo = (1.0f - part) * line[i - whole] + part * line[i - whole - 1];
        float mixed = input[i] + feedback * echo;
        line[i] = mixed / (1.0f + 0.25f * mixed * mixed);
    }
}
