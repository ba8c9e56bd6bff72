#include "../harness.h"

void kernel(int side, int views, int bins, const float *cosine, const float *sine,
            const float *sinogram, float *slice);

enum { SIDE = 123, VIEWS = 60, BINS = 180, N = SIDE * SIDE };
static float cosine[VIEWS], sine[VIEWS], *sinogram, *slice;

static void call(void) {
    kernel(SIDE, VIEWS, BINS, cosine, sine, sinogram, slice);
}

int main(int argc, char **argv) {
    for (int view = 0; view < VIEWS; view++) {
        cosine[view] = (float)cos(view * 3.14159265 / VIEWS);
        sine[view] = (float)sin(view * 3.14159265 / VIEWS);
    }
    sinogram = random_floats(VIEWS * BINS, 0, 1);
    slice = allocate(N, sizeof *slice);
    return run(argc, argv, call, (struct result){'f', slice, N, .abs = 1e-4});
}
