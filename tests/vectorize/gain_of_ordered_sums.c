// A sum that keeps its order is vectorized only if its terms take much longer than its additions.
// RUN: %weftcc --target=x86_64-linux-gnu -O3 -march=znver3 -fno-math-errno -c %s -o %t.o -Rpass=weft-vectorize 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

typedef struct {
    unsigned first, last;
    float sum, value, steepness;
    int kind;
} Neuron;

float light_terms(const float *w, const Neuron *in, unsigned count) {
    float sum = 0;
    for (unsigned i = count & 3; i != count; i += 4)
        sum += w[i] * in[i].value + w[i + 1] * in[i + 1].value + w[i + 2] * in[i + 2].value +
               w[i + 3] * in[i + 3].value;
    return sum;
}

float heavy_terms(const float *x, const float *y, int count) {
    float sum = 0;
    // CHECK: :[[@LINE+1]]:5: remark: vectorized loop
    for (int i = 0; i < count; i++)
        sum += x[i] / __builtin_sqrtf(x[i] * x[i] + y[i] * y[i]) / (1 + y[i]);
    return sum;
}
