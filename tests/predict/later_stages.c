// REQUIRES: onnxruntime
// RUN: rm -rf %t && mkdir %t && cd %t

// The test of a counted loop gets weights only on the final IR.
// RUN: env INTEL_MLPGO_CG=1 %weftcc -O2 -fprofile-ml-use -DCALLER -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=FINAL
// FINAL: br {{.*}} !prof {{.*}} !llvm.loop

// Inlining across files shows what the callee's branch tests, which changes the guess. The
// options travel in the bitcode.
// RUN: for lto in thin full; do for again in 0 1; do \
// RUN:   for part in CALLER CALLEE; do env INTEL_MLPGO_LTO=$again %release_bin/weftcc -O2 \
// RUN:     -flto=$lto -fprofile-ml-use -D$part -c %s -o $part.o || exit; done; \
// RUN:   %weftcc -O2 -flto=$lto -Wl,--save-temps CALLER.o CALLEE.o -o app && ./app || exit; \
// RUN:   module=$(test $lto = thin && echo CALLER.o || echo app.0).5.precodegen.bc; \
// RUN:   llvm-dis $module -o - | grep branch_weights | cut -d= -f2 > weights$again || exit; \
// RUN: done; not cmp weights0 weights1 || exit; done

void consume(int number);

#ifdef CALLER
int main(int count, char **words) {
    for (int i = 0; i < count; i++)
        consume(words[i][0] & 15);
}
#else
volatile int seen;

void consume(int number) {
    if (number == 0)
        seen = 1;
}
#endif
