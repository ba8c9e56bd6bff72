// A value that LLVM computes ahead of its test, and then drops, makes no claim false.
// RUN: %weftcc -O2 -fweft-lanes=4 -fweft-check-facts -include %S/Inputs/checker.h %s -o %t && %t

__attribute__((noinline)) void grow(int n, int m, const unsigned *words, float *out) {
    for (int i = 0; i < n; i++) {
        float x = words[i] ? __builtin_clz(words[i]) : 32;
        float y = words[i] ? __builtin_ctz(words[i]) : 32;
        for (int k = 0; k < m; k++)
            x = x * 2 + y;
        out[i] = x;
    }
}

int main(void) {
    unsigned words[16] = {4};
    float out[16];
    grow(16, 1, words, out);
    return out[0] != 60 || out[1] != 96;
}
