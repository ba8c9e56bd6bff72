#include "../harness.h"

float kernel(int n, int constituents, int hours, const float *speed, const float *amplitude,
             const float *phase, const float *wall, int *first_flood);

enum { N = 1501, CONSTITUENTS = 5, HOURS = 36 };
/* M2, S2, N2, K1 and O1, in radians an hour. */
static const float speed[CONSTITUENTS] = {0.50587f, 0.52360f, 0.49637f, 0.26252f, 0.24335f};
static const float typical[CONSTITUENTS] = {1.4f, 0.5f, 0.3f, 0.25f, 0.15f};
static float *amplitude, *phase, *wall;
static int *output; /* An hour for each place, and then the highest tide in millimetres. */

static void call(void) {
    float highest = kernel(N, CONSTITUENTS, HOURS, speed, amplitude, phase, wall, output);
    output[N] = (int)(1000 * highest);
}

int main(int argc, char **argv) {
    amplitude = random_floats(CONSTITUENTS * N, 0.6, 1.4);
    for (int i = 0; i < CONSTITUENTS * N; i++)
        amplitude[i] *= typical[i / N];
    phase = random_floats(CONSTITUENTS * N, -3.14, 3.14);
    wall = random_floats(N, 1.5, 3);
    output = allocate(N + 1, sizeof *output);
    return run(argc, argv, call, (struct result){'i', output, N + 1});
}
