#include "../harness.h"

struct plane {
    float x, y, z, offset;
};

void kernel(int n, int plane_count, const struct plane *planes, const float *centre,
            const float *half, uint8_t *visible);

enum { N = 60013, PLANES = 6, GROUP = 23 };
static const struct plane planes[PLANES] = {{0.6f, 0.0f, 0.8f, 0.0f},  {-0.6f, 0.0f, 0.8f, 0.0f},
                                            {0.0f, 0.8f, 0.6f, 0.0f},  {0.0f, -0.8f, 0.6f, 0.0f},
                                            {0.0f, 0.0f, 1.0f, -0.5f}, {0.0f, 0.0f, -1.0f, 400.0f}};
static float *centre, *half;
static uint8_t *visible;

static void call(void) {
    kernel(N, PLANES, planes, centre, half, visible);
}

int main(int argc, char **argv) {
    centre = random_floats(3 * N, -60, 60);
    half = random_floats(3 * N, 0.5, 8);
    /* Objects that were placed together are stored together. */
    for (int first = 0; first < N; first += GROUP) {
        float x = (float)random_in(-400, 400), z = (float)random_in(-300, 500);
        for (int i = first; i < first + GROUP && i < N; i++) {
            centre[i] += x;
            centre[2 * N + i] += z;
        }
    }
    visible = allocate(N, sizeof *visible);
    /* A box that just touches a plane may round either way. */
    return run(argc, argv, call, (struct result){'B', visible, N, .outliers = 5e-5});
}
