// The names and masks of variants, where clang's own would not be the ABI's.
// RUN: %weftcxx -O2 --target=x86_64-linux-gnu -fopenmp-simd -Werror=weft -S -emit-llvm %s -o - | FileCheck %s --check-prefix=X86
// RUN: %weftcxx -O2 --target=aarch64-linux-android32 -fopenmp-simd -S -emit-llvm %s -o - | FileCheck %s --check-prefix=ARM

struct S {
#pragma omp declare simd notinbranch
    static float twice(float x);
#pragma omp declare simd notinbranch uniform(step) linear(p : step)
    static void put(float x, int step, float *p);
};

// X86-DAG: define {{.*}} @_ZGVbN4v__ZN1S5twiceEf(<4 x float> %{{[0-9]+}})
// ARM-DAG: define {{.*}} @_ZGVnN4v__ZN1S5twiceEf(<4 x float> %{{[0-9]+}})
float S::twice(float x) {
    return 2 * x;
}

// X86-DAG: define {{.*}} @_ZGVbN4vuls1__ZN1S3putEfiPf(
void S::put(float x, int step, float *p) {
    *p = x;
}

extern int seen[];

// X86-DAG: define {{.*}} @_ZGVbM4L__Z4noteRi(<2 x ptr> %0, <2 x ptr> %1, <4 x i32> %2)
#pragma omp declare simd linear(val(r)) inbranch
void note(int &r) {
    seen[r] = 1;
}

// X86-DAG: define {{.*}} @_ZGVbN4uv__Z6scaledPff(
#pragma omp declare simd aligned(p) uniform(p) notinbranch
float scaled(float *p, float x) {
    return x * *p;
}

// ARM-DAG: define {{.*}} @_ZGVnM4vu__Z7productd{{.*}}, ptr {{[^,]*}}, <4 x i32> %{{[0-9]+}})
#pragma omp declare simd uniform(p) inbranch
double product(double x, const float *p) {
    return x * *p;
}

// ARM-DAG: declare {{.*}} @_ZGVnM4vu__Z8declaredd{{.*}}, ptr, <4 x i32>)
#pragma omp declare simd uniform(p) inbranch simdlen(4)
double declared(double x, const float *p);

void caller(int n, double *x, const float *p) {
#pragma omp simd simdlen(4)
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            x[i] = declared(x[i], p);
}
