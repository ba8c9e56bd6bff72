// A dynamic schedule says nothing about lanes, so they must not come to share `weights`.
// REQUIRES: avx2
// RUN: %weftcc -O2 -march=x86-64-v3 -fopenmp %s -o %t && %t

enum { N = 400 };

__attribute__((noinline)) void weigh(int n, const int *restrict in, int *restrict out) {
#pragma omp for schedule(guided)
    for (int i = 0; i < n; i++) {
        int weights[4];
        for (int k = 0; k < 4; k++)
            weights[k] = in[i] + k * k;
        out[i] = weights[in[i] & 3];
    }
}

int main(void) {
    static int in[N], out[N];
    for (int i = 0; i < N; i++)
        in[i] = i;
    weigh(N, in, out);
    for (int i = 0; i < N; i++)
        if (out[i] != i + (i & 3) * (i & 3))
            return 1;
    return 0;
}
