// Each copy says when it runs, in the source's own words where those can be had.
// RUN: %weftcc -O3 -c %s -o %t.o -qopt-report=1 -qopt-report-stdout | FileCheck %s

struct settings {
    int size, mode;
};
int verbose;
void g(int), h(int);

// CHECK-LABEL: for: member
// CHECK-DAG: <Unswitched: runs when s->mode > 2>
// CHECK-DAG: <Unswitched: runs when s->mode <= 2>
void member(const struct settings *restrict s, float *restrict a, float *restrict b) {
    for (int i = 0; i < 1000; i++) {
        if (s->mode > 2)
            a[i] += 1;
        else
            b[i] *= 2;
    }
}

// CHECK-LABEL: for: global
// CHECK-DAG: <Unswitched: runs when verbose != 0>
// CHECK-DAG: <Unswitched: runs when verbose == 0>
void global(float *restrict a, float *restrict b) {
    for (int i = 0; i < 1000; i++) {
        if (verbose)
            a[i] += 1;
        else
            b[i] *= 2;
    }
}

// CHECK-LABEL: for: cases
// CHECK-DAG: <Unswitched: runs when mode == 7>
// CHECK-DAG: <Unswitched: runs when mode == 9>
// CHECK-DAG: <Unswitched: runs when mode matches no case>
void cases(int n, int mode) {
    for (int i = 0; i < n; i++) {
        switch (mode) {
        case 7:
            g(i);
            break;
        case 9:
            h(i);
            break;
        default:
            g(1);
            h(0);
        }
    }
}

// CHECK-LABEL: for: computed
// CHECK-DAG: <Unswitched: runs when the test at ([[#@LINE+4]], {{[0-9]+}}) goes one way>
// CHECK-DAG: <Unswitched: runs when the test at ([[#@LINE+3]], {{[0-9]+}}) goes the other way>
void computed(int n, int x) {
    for (int i = 0; i < n; i++) {
        if (x * x % 7 == 2)
            g(i);
        else
            h(i);
    }
}
