// A function of the program's own is the one that is called, though libm has one of its name.
// RUN: %weftcc -w -O2 -fopenmp-simd -fweft-lanes=4 %s -o %t -lm && %t
__attribute__((noinline)) static double erf(double x) {
    return 3 * x + 1;
}

volatile int count = 64;
double x[64];

int main(void) {
    int n = count;
#pragma omp simd
    for (int i = 0; i < n; i++)
        x[i] = erf(i);
    return x[5] != 16;
}
