// What the passes make of each kind of control flow and access. The first plan of each function is
// the one for whole vectors.
// RUN: %weftcc --target=x86_64-linux-gnu -march=x86-64-v3 -O2 -fno-unroll-loops -fopenmp-simd \
// RUN:     -fweft-print-plans -S %s -o /dev/null 2>&1 | FileCheck %s

// CHECK-LABEL: in agreed_branch after spread
// CHECK: loop {
// CHECK-NOT: mask
// CHECK: load.uniform
// CHECK-NOT: mask
// CHECK: branch
// CHECK-NOT: mask
// CHECK: load.strided(4)
// CHECK-NOT: mask
// CHECK: done
void agreed_branch(int n, const float *tap, const float *in, float *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int j = 0; j < 100; j++)
            if (tap[j] != 0)
                sum += tap[j] * in[i + j];
        out[i] = sum;
    }
}

// The counter stays a scalar inside the loop, and is blended into what leaves.
// CHECK-LABEL: in until_large after spread
// CHECK: divergent loop {
// CHECK: i32 = select {{.*}} ; varying
// CHECK: = any
// CHECK: }
// CHECK: store.strided(4)
void until_large(int n, const float *start, int *steps) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int k = 0;
        float z = start[i];
        do {
            z = z * z + 0.3f;
            k++;
        } while (z < 4);
        steps[i] = k;
    }
}

// A scalar load must not run when no lane wants it.
// CHECK-LABEL: in guarded_scalar after spread
// CHECK: [[ANY:%[0-9]+]]: i1 = any
// CHECK-NEXT: branch [[ANY]]
// CHECK: load.uniform
// CHECK: store.strided(4) {{.*}} [mask
void guarded_scalar(int n, const int *wanted, const float *maybe_null, float *out) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        if (wanted[i])
            out[i] = *maybe_null;
}

// CHECK-LABEL: in access_kinds after spread
// CHECK-DAG: load.strided(-4)
// CHECK-DAG: load.strided(8).group
// CHECK-DAG: load.spaced
// CHECK-DAG: load.indexed(4)
// CHECK: done
void access_kinds(int n, int pitch, const int *index, const float *a, float *out) {
#pragma omp simd safelen(16)
    for (int i = 0; i < n; i++)
        out[i] = a[n - i] + a[2 * i] * a[2 * i + 1] + a[i * pitch] + a[index[i]];
}

// An index that may wrap or be clamped is contiguous whenever a test says so.
// CHECK-LABEL: in clamped after spread
// CHECK: branch
// CHECK-DAG: load.strided(4)
// CHECK-DAG: load.indexed(4)
// CHECK: done
void clamped(int n, int shift, const float *a, float *out) {
#pragma omp simd safelen(16)
    for (int i = 0; i < n; i++)
        out[i] = a[i + shift < n - 1 ? i + shift : n - 1];
}

// A private array is laid out lane by lane.
// CHECK-LABEL: in private_table after spread
// CHECK: = private(400)
// CHECK: loop {
// CHECK: store.strided(4)
void private_table(int n, int pick, const float *a, float *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float table[100];
        for (int j = 0; j < 100; j++)
            table[j] = a[i] * j;
        out[i] = table[pick];
    }
}

__attribute__((const)) int setting(int key);

// A pure call with the same argument in all lanes runs once, and a branch on it stays a branch.
// CHECK-LABEL: in uniform_call after spread
// CHECK: loop {
// CHECK: = call {{.*}} ; uniform
// CHECK: branch
// CHECK-NOT: mask
// CHECK: done
void uniform_call(int n, float (*grid)[512]) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 100; j++)
            if (setting(j))
                grid[j][i] = 1;
}
