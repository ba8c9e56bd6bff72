#include "../harness.h"

struct point {
    float x, y, z;
};

struct matrix {
    float m[3][4];
};

void kernel(int n, int influences, const struct matrix *pose, const int *bone, const float *weight,
            const struct point *rest, struct point *moved);

enum { N = 50021, INFLUENCES = 4, BONES = 67 };
static struct matrix *pose;
static struct point *rest, *moved;
static int *bone;
static float *weight;

static void call(void) {
    kernel(N, INFLUENCES, pose, bone, weight, rest, moved);
}

int main(int argc, char **argv) {
    pose = (struct matrix *)random_floats(12 * BONES, -1, 1);
    rest = (struct point *)random_floats(3 * N, -1, 1);
    weight = random_floats(INFLUENCES * N, 0.05, 1);
    bone = random_ints(INFLUENCES * N, 0, BONES);
    for (int v = 0; v < N; v++) {
        float total = 0;
        for (int k = 0; k < INFLUENCES; k++)
            total += weight[k * N + v];
        for (int k = 0; k < INFLUENCES; k++) {
            weight[k * N + v] /= total;
            /* Neighbours mostly share their bones, and the main one most of all. */
            if (v > 0 && random_in(0, 1) > 0.06 * (k + 1))
                bone[k * N + v] = bone[k * N + v - 1];
        }
    }
    moved = allocate(N, sizeof *moved);
    return run(argc, argv, call, (struct result){'f', moved, 3 * N, .rel = 1e-5, .abs = 2e-6});
}
