// Each of these loads would be tested against each of the stores ahead of it.
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -fweft-skip-pass=in-order -fweft-lanes=4 -c %s \
// RUN:     -o %t.o -Rpass-analysis=weft-vectorize 2>&1 | FileCheck %s
_Noreturn void abort(void);

#define COPY(k) work[k] = field[i * 26 + (k)] + 1;
#define FOUR(k) COPY(k) COPY((k) + 1) COPY((k) + 2) COPY((k) + 3)

void lines(long n, const float *field, const float *marks, float *work, float *sums) {
    // CHECK: :[[@LINE+1]]:{{.*}} it has an error exit, and apart from that, it is not known how far
    for (long i = 0; i < n; i++) {
        FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20);
        if (marks[i] == 9)
            abort();
        sums[i] = work[3] * work[7];
    }
}
