/* The source of the report in docs/report.md. */

void blur(int n, const float *in, float *out) {
    for (int i = 1; i < n - 1; i++)
        out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

void integrate(int n, const float *restrict x, float *restrict sum) {
    for (int i = 1; i < n; i++)
        sum[i] = sum[i - 1] + x[i];
}
