// A loop that is no natural loop of the final code still has its verdict and its instructions.
// RUN: %fresh_folder && %weftcc --target=x86_64-linux-gnu -O2 -qopt-report-stdout -c %s | FileCheck %s
// RUN: %weftcc -O2 -qopt-report-embed -shared -fPIC %s -o lost.so
// RUN: %weft report html lost.so -o page.html && %python %S/Inputs/charged.py < page.html | FileCheck %s --check-prefix=CODE

void filter(int n, int *out, volatile int *taps) {
    while (n--) {
        int sum = 1;
        // CHECK: lost_loops.c ([[@LINE+3]], 9)
        // CHECK-NEXT: completely unrolled by 4
        // CODE: line [[@LINE+1]]: {{.*}}xor{{.*}}xor{{.*}}xor
        for (int k = 4; k--;)
            sum = (sum + 3) ^ taps[k];
        *out++ = sum;
    }
}

void resume(int state, volatile int *a) {
    if (state)
        goto inside;
    // CHECK: lost_loops.c ([[@LINE+2]], 5)
    // CHECK-NEXT: loop has several entries
    while (a[0]) {
        a[1] = 1;
    inside:
        a[2] = 2;
    }
}
