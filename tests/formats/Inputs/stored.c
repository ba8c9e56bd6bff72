/* What the stored bitcode was compiled from, by the release in its name:
 *
 *     weftcc -O2 -fopenmp-simd -fdebug-compilation-dir=. -c stored.c FLAGS
 *
 * marked-RELEASE.bc: -emit-llvm -Xclang -disable-llvm-passes
 * thin-RELEASE.o, full-RELEASE.o: -flto=thin or -flto, and -qopt-report -fweft-lanes=2 */

void shift(int n, int m, float *a) {
#pragma omp simd safelen(4)
    for (int i = 4; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i] = a[i] * 0.5f + a[i - 4];
}

int longest(int n, const int *start, int *last) {
    int most = 0, where = -1;
#pragma omp simd reduction(max : most) lastprivate(conditional : where)
    for (int i = 0; i < n; i++) {
        int steps = 0;
        for (int x = start[i]; x > 1; steps++)
            x = x % 2 ? 3 * x + 1 : x / 2;
        most = steps > most ? steps : most;
        if (steps == 7)
            where = i;
    }
    *last = where;
    return most;
}

void scatter(int n, const int *to, int *out) {
#pragma ivdep
#pragma vector always
    for (int i = 0; i < n; i++) {
        int bits = 0;
        for (int x = i; x; x &= x - 1)
            bits += x;
        out[to[i]] = bits;
    }
}
