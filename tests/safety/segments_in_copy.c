// The trial copy of this loop gives scalar evolution other answers than the loop itself.
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -march=x86-64-v3 -ffp-contract=off -c %s -o %t.o
void sums(int n, int m, const double *a, const double *x, double *y, int *count, double *work) {
    int j = 0;
    for (j = 0; j < n; j++) {
        y[j] = 0;
        for (unsigned short k = 0; k < m; k++) {
            double back = 0;
            for (int i = 0; i < 5; i += 2)
                work[i] = x[k] + i;
            for (int i = 0; i < 5; i++)
                back = back / 2 + count[i];
            y[j] += a[k * n + j] * (x[k] + back);
        }
    }
    count[0] = j;
}
