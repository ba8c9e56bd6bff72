// An invoke that becomes a call must lose its loop's mark, or the linker's verifier objects.
// RUN: %weftcxx -O2 -flto -fuse-ld=lld -shared -fPIC -qopt-report -qopt-report-file=%t.txt %s \
// RUN:     -o %t.so 2>&1 | count 0
#include <vector>

__attribute__((noinline)) static void use(int n, double **x, double **y) {
    for (int i = 0; i < n; i++)
        *x[i] += *y[i];
}

void repeat(int rounds, int n, int m, double *a) {
    if (n < 1 || m < 1)
        return;
    int most = n > m ? n : m;
    for (int round = 0; round < rounds; round++) {
        std::vector<double *> x(2 * most + 2), y = x;
        for (int i = 0; i < 2 * most + 2; i++)
            x[i] = y[i] = a + (round && i == 2 ? 0 : i) % most;
        use(n, x.data(), y.data());
    }
}
