// Where exact math calls eat the gain, the report says what would lift that, and the advice works.
// DEFINE: %{report} = %weftcc --target=x86_64-linux-gnu -O2 -march=x86-64-v3 -c %s -o %t.o -qopt-report-stdout
// RUN: %{report} | FileCheck %s
// RUN: %{report} -fopenmp-simd -DADVISED | FileCheck %s --check-prefix=TAKEN
// CHECK: #16027: try: `#pragma omp simd`, if {{.*}}math functions may round differently
// TAKEN: #15300
float sinf(float), cosf(float), fabsf(float);

void solve_kepler(int n, const float *mean, const float *eccentricity, float *angle) {
#ifdef ADVISED
#pragma omp simd
#endif
    for (int i = 0; i < n; i++) {
        float e = eccentricity[i], guess = mean[i], step;
        int tries = 0;
        do {
            step = (guess - e * sinf(guess) - mean[i]) / (1 - e * cosf(guess));
            guess -= step;
        } while (fabsf(step) > 1e-5F && ++tries < 50);
        angle[i] = guess;
    }
}
