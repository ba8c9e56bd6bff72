#include "../harness.h"

void kernel(int systems, int parts, const float *works, const int *needed, float *chance);

enum { SYSTEMS = 4003, PARTS = 27 };
static float *works, *chance;
static int *needed;

static void call(void) {
    kernel(SYSTEMS, PARTS, works, needed, chance);
}

int main(int argc, char **argv) {
    works = random_floats(PARTS * SYSTEMS, 0.5, 0.9);
    needed = random_ints(SYSTEMS, 15, 24);
    chance = allocate(SYSTEMS, sizeof *chance);
    return run(argc, argv, call, (struct result){'f', chance, SYSTEMS, .abs = 1e-5});
}
