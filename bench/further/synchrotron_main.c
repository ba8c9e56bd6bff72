#include "../harness.h"

enum kind { DRIFT, QUADRUPOLE, SEXTUPOLE, COLLIMATOR };

struct element {
    int kind;
    double size; /* A drift's length, a magnet's strength or a collimator's radius. */
};

struct particle {
    double x, px, y, py, delta;
};

void kernel(int n, int elements, int turns, const struct element *ring, const struct particle *beam,
            int *survived);

enum { N = 1003, HALF_CELLS = 16, TURNS = 24 };
static struct element ring[4 * HALF_CELLS];
static struct particle *beam;
static int elements, *survived;

static void call(void) {
    kernel(N, elements, TURNS, ring, beam, survived);
}

int main(int argc, char **argv) {
    for (int h = 0; h < HALF_CELLS; h++) {
        double sign = h % 2 ? -1 : 1;
        ring[elements++] = (struct element){QUADRUPOLE, sign * random_in(0.29, 0.3)};
        ring[elements++] = (struct element){SEXTUPOLE, sign * random_in(0.5, 1.5)};
        if (h % 5 == 0)
            ring[elements++] = (struct element){COLLIMATOR, 0.025};
        ring[elements++] = (struct element){DRIFT, 5.0};
    }
    beam = allocate(N, sizeof *beam);
    for (int i = 0; i < N; i++) {
        beam[i].x = random_in(-0.012, 0.012);
        beam[i].px = random_in(-0.001, 0.001);
        beam[i].y = random_in(-0.006, 0.006);
        beam[i].py = random_in(-0.001, 0.001);
        beam[i].delta = random_in(-0.005, 0.005);
    }
    survived = allocate(N, sizeof *survived);
    return run(argc, argv, call, (struct result){'i', survived, N, .outliers = CHAOTIC});
}
