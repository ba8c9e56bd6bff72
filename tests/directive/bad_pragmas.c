// A malformed pragma is ignored, with a warning at its place that -Werror alone does not make fatal.
// RUN: %weftcc -O2 -Wall -Werror -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %weftcc -O2 -Werror -c %s -o %t.o 2>/dev/null
// RUN: %weftcc -O2 -Wno-weft-pragmas -c %s -o %t.o 2>&1 | count 0
// RUN: not %weftcc -O2 -Werror=weft-pragmas -c %s -o %t.o 2>&1 | grep 'error: .*-Werror=weft-pragmas'
// clang-format off
void f(int n, int *p) {
    // CHECK: [[@LINE+1]]:15: warning: '#pragma ivdep' is ignored: expected the end of the line, not 'now' [-Wweft-pragmas]
#pragma ivdep now
    // CHECK: [[@LINE+1]]:16: warning: '#pragma vector' is ignored: expected a clause such as {{.*}}, not 'allways'
#pragma vector allways
    // CHECK: [[@LINE+1]]:27: warning: '#pragma simd' is ignored: expected a number from 1 to 1024
#pragma simd vectorlength(0)
    // CHECK: [[@LINE+1]]:25: warning: '#pragma simd' is ignored: expected ':', not ')'
#pragma simd reduction(n)
    // CHECK: [[@LINE+1]]:22: warning: '#pragma simd' is ignored: expected the name of a variable
#pragma simd private(
    // CHECK: [[@LINE+1]]:21: warning: '#pragma loop_count' is ignored: expected ')'
#pragma loop_count(4
    // CHECK: [[@LINE+1]]:19: warning: '#pragma loop_count' is ignored: expected an integer
#pragma loop_count
    // CHECK: [[@LINE+1]]:20: warning: '#pragma loop_count' is ignored: expected an integer, 'min', 'max' or 'avg', not 'mean'
#pragma loop_count mean(3)
    // CHECK: [[@LINE+1]]:20: warning: '#pragma loop_count' is ignored: expected a number from 0
#pragma loop_count(1 / 0)
    // CHECK: [[@LINE+1]]:20: warning: '#pragma block_loop' is ignored: expected 'factor' or 'level', not 'size'
#pragma block_loop size(3)
    // CHECK: [[@LINE+1]]:28: warning: '#pragma block_loop' is ignored: expected a number from 3 to 8
#pragma block_loop level(3:2)
    for (int i = 0; i < n; i++)
        p[i] = 0;
    // CHECK: [[@LINE+1]]:9: warning: '#pragma nofusion' is ignored: no loop follows it
#pragma nofusion
    p[0] = 1;
    // CHECK: [[@LINE+1]]:13: warning: '#pragma GCC novector' is ignored: no loop follows it
#pragma GCC novector
    p[0] = 1;
    for (int i = 0; i < n; i++)
        p[i]++;
}
