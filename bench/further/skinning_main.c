#include "../harness.h"

struct vec3 {
    float x, y, z;
};

struct bone {
    float m[3][4];
};

void kernel(int n, int influences, const struct bone *bones, const int *joint, const float *weight,
            const struct vec3 *rest, struct vec3 *posed);

enum { N = 70001, INFLUENCES = 4, BONES = 67 };
static struct bone *bones;
static int *joint;
static float *weight;
static struct vec3 *rest, *posed;

static void call(void) {
    kernel(N, INFLUENCES, bones, joint, weight, rest, posed);
}

static void bind(int vertex, int first_bone, int used) {
    float left = 1;
    for (int k = 0; k < INFLUENCES; k++) {
        float share = k < used - 1 ? left * (float)random_in(0.5, 0.8) : left;
        joint[k * N + vertex] = k < used ? first_bone + k : 0;
        weight[k * N + vertex] = share;
        left -= share;
    }
}

int main(int argc, char **argv) {
    bones = (struct bone *)random_floats(12 * BONES, -1, 1);
    rest = (struct vec3 *)random_floats(3 * N, -1, 1);
    joint = allocate(INFLUENCES * N, sizeof *joint);
    weight = allocate(INFLUENCES * N, sizeof *weight);
    /* A mesh comes in patches whose vertices hang on the same bones, some on one more. */
    for (int i = 0; i < N;) {
        int end = i + (int)random_in(10, 120);
        int first_bone = (int)random_in(0, BONES - INFLUENCES + 1);
        int used = (int)random_in(1, INFLUENCES);
        for (; i < end && i < N; i++)
            bind(i, first_bone, used + (random_in(0, 1) < 0.3));
    }
    posed = allocate(N, sizeof *posed);
    return run(argc, argv, call, (struct result){'f', posed, 3 * N, .rel = 1e-5, .abs = 2e-6});
}
