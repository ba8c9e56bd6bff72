// Rows that are clamped to an image are bounded by its edges, whose sizes a store might change.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 %s -o %t -qopt-report -qopt-report-stdout | FileCheck %s && %t | diff - %t.want
#include <stdio.h>

typedef struct {
    int width, height, stride;
    unsigned char *pixels;
} Image;

static inline int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

// CHECK-LABEL: report for: blur
// CHECK: LOOP BEGIN at {{.*}} ([[@LINE+5]], 9)
// CHECK-NOT: LOOP BEGIN
// CHECK: LOOP WAS VECTORIZED
__attribute__((noinline)) void blur(const Image *in, Image *out, const int *weights, int radius) {
    for (int y = 0; y < in->height; y++) {
        for (int x = 0; x < in->width; x++) {
            int sum = 0;
            for (int j = -radius; j <= radius; j++)
                for (int i = -radius; i <= radius; i++)
                    sum += weights[(j + radius) * (2 * radius + 1) + i + radius] *
                           in->pixels[clamp(y + j, 0, in->height - 1) * in->stride +
                                      clamp(x + i, 0, in->width - 1)];
            out->pixels[y * out->stride + x] = (unsigned char)(sum >> 3);
        }
    }
}

// CHECK-LABEL: report for: main
int main(void) {
    enum { WIDTH = 70, HEIGHT = 6, SIZE = WIDTH * HEIGHT };
    static unsigned char memory[5 * SIZE];
    static const int weights[] = {1, 2, 1, 0, 3, 1, 2, 1, 1};
    for (int stride = -WIDTH; stride <= WIDTH; stride += WIDTH) {
        for (int gap = -SIZE - 3; gap <= SIZE + 3; gap += 3) {
            unsigned hash = 0;
            for (volatile int i = 0; i < 5 * SIZE; i++)
                memory[i] = (unsigned char)(i * i / 7);
            Image in = {WIDTH, HEIGHT, stride, memory + 2 * SIZE};
            Image out = {WIDTH, HEIGHT, stride, in.pixels + gap};
            blur(&in, &out, weights, 1);
            for (volatile int i = 0; i < 5 * SIZE; i++)
                hash = hash * 31 + memory[i];
            printf("%d %d %u\n", stride, gap, hash);
        }
    }
}
