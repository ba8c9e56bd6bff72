#include "../harness.h"

struct vec3 {
    double x, y, z;
};

void kernel(int n, double box, double cutoff, const struct vec3 *position, const int *count,
            const int *neighbour, struct vec3 *force);

enum { SIDE = 13, N = SIDE * SIDE * SIDE, MAX_NEIGHBOURS = 128 };
static const double spacing = 1.08, cutoff = 2.5, skin = 0.3;
static struct vec3 *position, *force;
static int *count, *neighbour;

static void call(void) {
    kernel(N, SIDE * spacing, cutoff, position, count, neighbour, force);
}

static double near_site(int site) {
    return spacing * (site + random_in(-0.15, 0.15));
}

static double squared_gap(double a, double b) {
    double gap = fabs(a - b);
    if (gap > 0.5 * SIDE * spacing)
        gap -= SIDE * spacing;
    return gap * gap;
}

int main(int argc, char **argv) {
    position = allocate(N, sizeof *position);
    for (int i = 0; i < N; i++) {
        position[i].x = near_site(i % SIDE);
        position[i].y = near_site(i / SIDE % SIDE);
        position[i].z = near_site(i / SIDE / SIDE);
    }
    count = allocate(N, sizeof *count);
    neighbour = allocate(MAX_NEIGHBOURS * N, sizeof *neighbour);
    for (int i = 0; i < N; i++) {
        count[i] = 0;
        for (int j = 0; j < N; j++) {
            struct vec3 a = position[i], b = position[j];
            double r2 = squared_gap(a.x, b.x) + squared_gap(a.y, b.y) + squared_gap(a.z, b.z);
            if (j == i || r2 >= (cutoff + skin) * (cutoff + skin))
                continue;
            if (count[i] == MAX_NEIGHBOURS)
                fail("an atom has too many neighbours");
            neighbour[count[i]++ * N + i] = j;
        }
    }
    force = allocate(N, sizeof *force);
    return run(argc, argv, call, (struct result){'d', force, 3 * N, .rel = 1e-10, .abs = 1e-9});
}
