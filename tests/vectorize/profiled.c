// A profile decides among three loops of one text: long, short, and never run.
// RUN: %fresh_folder
// RUN: clang -O2 -fprofile-generate=raw %s -o counting && ./counting
// RUN: llvm-profdata merge raw -o counts
// DEFINE: %{compile} = %weftcc -O2 -march=x86-64-v3 -g -c %s -o code.o -Rpass=weft-vectorize
// RUN: %{compile} 2>&1 | FileCheck %s --check-prefixes=ALL,BLIND
// RUN: %{compile} -fprofile-use=counts 2>&1 | FileCheck %s --check-prefixes=ALL,SEEN

#define ROW_SUMS(name)                                                                             \
    __attribute__((noinline)) void name(float *restrict sums, const float *table, int n, int m) {  \
        for (int i = 0; i < n; i++) {                                                              \
            float sum = 0;                                                                         \
            for (int j = 0; j < m; j++)                                                            \
                sum = sum * 0.5F + table[j * 512 + i];                                             \
            sums[i] = sum;                                                                         \
        }                                                                                          \
    }

ROW_SUMS(wide)   // ALL: profiled.c:[[@LINE]]:{{.*}} vectorized outer loop
ROW_SUMS(narrow) // BLIND: profiled.c:[[@LINE]]:{{.*}} vectorized outer loop
ROW_SUMS(unused) // BLIND: profiled.c:[[@LINE]]:{{.*}} vectorized outer loop
// SEEN-NOT: ROW_SUMS({{narrow|unused}})

float table[64 * 512], sums[512];

int main(int count, char **arguments) {
    (void)arguments;
    for (int i = 0; i < 20; i++)
        wide(sums, table, 500 + count, 60 + count);
    for (int i = 0; i < 5000; i++)
        narrow(sums, table, 1 + count, 60 + count);
    return 0;
}
