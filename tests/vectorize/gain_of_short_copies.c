// A short memcpy is a few moves in scalar code, which lanes for each of its words cannot beat.
// RUN: %weftcc --target=x86_64-linux-gnu -O3 -march=znver3 -c %s -o %t.o -Rpass=weft-vectorize 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

void fetch_columns(const int *restrict image, int *restrict block, unsigned rows, unsigned pitch) {
    for (unsigned k = 0; k < rows; k++)
        __builtin_memcpy(block + 8 * k, image + k * pitch, 32);
}

void put_columns(const int *restrict block, int *restrict image, int rows, unsigned pitch) {
    for (; rows--; image += pitch, block += 16)
        __builtin_memcpy(image, block, 32);
}

typedef struct {
    float x, y, z;
} Point;

void copy_beside_work(int n, const Point *restrict from, Point *restrict to,
                      const float *restrict start, float *restrict root) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (int i = 0; i < n; i++) {
        to[i] = from[i];
        float guess = start[i];
        for (int step = 0; step < n; step++)
            guess = (guess + start[i] / guess) / 2;
        root[i] = guess;
    }
}
