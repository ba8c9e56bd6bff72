// tolerance: 1e-4
// Softened gravity between bodies in a plane: a root and a division for each pair.
#include "harness.h"

enum { BODIES = 16 };

typedef struct {
    float x, y, mass;
} Body;

static Body
    bodies[BODIES] NOTE("struct[scalar(range(-1, 1)), scalar(range(-1, 1)), scalar(range(0, 2))]");
static float forces[2 * BODIES] NOTE("target('forces') scalar()");

KERNEL kernel_forces(void) {
    for (int i = 0; i < BODIES; i++) {
        float fx = 0, fy = 0;
        for (int j = 0; j < BODIES; j++) {
            float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y;
            float square = dx * dx + dy * dy + 0.05F;
            float pull = bodies[j].mass / (square * sqrtf(square));
            fx += pull * dx;
            fy += pull * dy;
        }
        forces[2 * i] = fx;
        forces[2 * i + 1] = fy;
    }
}

int main(int argc, char **argv) {
    FILL(bodies, BODIES, ((Body){noise(), noise(), 1 + noise()}));
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_forces();
    PRINT(forces, 2 * BODIES);
}
