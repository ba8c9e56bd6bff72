// With no profile, an innermost loop in code that mostly prints is taken not to matter.
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -march=x86-64-v3 -c %s -o %t.o -Rpass=weft-vectorize \
// RUN:     -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not=remark
int printf(const char *format, ...);
_Noreturn void exit(int status);

#define EIGHT_TIMES(line) line(0) line(1) line(2) line(3) line(4) line(5) line(6) line(7)
#define PRINT(k) printf("%d\n", a[k]);
#define CHECK_ARGUMENT(k)                                                                          \
    if (a[k] < 0) {                                                                                \
        printf("bad argument %d\n", a[k]);                                                         \
        exit(k);                                                                                   \
    }

int report(const int *a, int n, int key) {
    EIGHT_TIMES(PRINT)
    int i = 0;
    while (i < n && a[i] != key)
        i++;
    return i;
}

int checks_its_arguments(const int *a, int n, int key) {
    EIGHT_TIMES(CHECK_ARGUMENT)
    int i = 0;
    while (i < n && a[i] != key) // CHECK: :[[@LINE]]:{{.*}} remark: vectorized loop
        i++;
    return i;
}

void has_a_loop_between(const int *a, int n, const int *keys, void found(int)) {
    EIGHT_TIMES(PRINT)
    for (int k = 0; k < n; k++) {
        int i = 0;
        while (i < n && a[i] != keys[k]) // CHECK: :[[@LINE]]:{{.*}} remark: vectorized loop
            i++;
        found(i);
    }
}
