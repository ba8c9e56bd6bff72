// SSE2 is slow at widening products of shorts to 64 bits, so this stays as clang compiles it.
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -Rpass=weft -S %s -o - 2>&1 \
// RUN:     | FileCheck %s --implicit-check-not=weft-vectorize
// CHECK: best_lag:
int best_lag(const short *restrict window, const short *restrict past) {
    long best = 0;
    int lag = 0;
    for (int i = 0; i < 80; i++) {
        long sum = 0;
#pragma unroll
        for (int k = 0; k < 40; k++)
            sum += (long)window[k] * past[k - i];
        if (sum > best) {
            best = sum;
            lag = i;
        }
    }
    return lag;
}
