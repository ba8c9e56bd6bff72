#include "../harness.h"

struct species {
    int first, end;
    float electrons, falloff;
};

struct atom {
    float x, y, z, occupancy;
};

void kernel(int n, int kinds, const struct species *species, const struct atom *atoms, const int *h,
            const int *k, const int *l, const float *spacing, float *intensity);

enum { N = 15 * 15 * 9, KINDS = 4, ATOMS = 46 };
static const struct species species[KINDS] = {
    {0, 28, 6, 9.5f}, {28, 34, 7, 8}, {34, 44, 8, 7}, {44, ATOMS, 16, 6}};
static struct atom atoms[ATOMS];
static int h[N], k[N], l[N];
static float spacing[N], *intensity;

static void call(void) {
    kernel(N, KINDS, species, atoms, h, k, l, spacing, intensity);
}

int main(int argc, char **argv) {
    for (int a = 0; a < ATOMS; a++) {
        atoms[a].x = random_in(0, 1);
        atoms[a].y = random_in(0, 1);
        atoms[a].z = random_in(0, 1);
        atoms[a].occupancy = random_in(0, 1) < 0.85 ? 1 : 0.5;
    }
    for (int i = 0; i < N; i++) {
        h[i] = i % 15 - 7;
        k[i] = i / 15 % 15 - 7;
        l[i] = i / (15 * 15) + 1;
        spacing[i] = 1 / sqrt(pow(h[i] / 8.1, 2) + pow(k[i] / 9.4, 2) + pow(l[i] / 11.2, 2));
    }
    intensity = allocate(N, sizeof *intensity);
    return run(argc, argv, call, (struct result){'f', intensity, N, .rel = 3e-4, .abs = 5e-3});
}
