#include "../harness.h"

void kernel(int projects, int years, const double *flow, double *rate);

enum { PROJECTS = 2501, YEARS = 25 };
static double *flow, *rate;

static void call(void) {
    kernel(PROJECTS, YEARS, flow, rate);
}

int main(int argc, char **argv) {
    flow = random_doubles(YEARS * PROJECTS, 0, 20);
    for (int p = 0; p < PROJECTS; p++)
        flow[p] = -random_in(40, 220);
    rate = allocate(PROJECTS, sizeof *rate);
    return run(argc, argv, call, (struct result){'d', rate, PROJECTS, .abs = 1e-9});
}
