#include "../harness.h"

void kernel(int n, int steps, const float *stimulus, const float *gain, const float *recovery,
            const float *jump, int *spikes);

enum { N = 1003, STEPS = 300 };
static float *stimulus, *gain, *recovery, *jump;
static int *spikes;

static void call(void) {
    kernel(N, STEPS, stimulus, gain, recovery, jump, spikes);
}

int main(int argc, char **argv) {
    stimulus = random_floats(STEPS, 5, 15);
    gain = random_floats(N, 0.5, 2);
    recovery = random_floats(N, 0.02, 0.1);
    jump = random_floats(N, 2, 8);
    spikes = allocate(N, sizeof *spikes);
    return run(argc, argv, call, (struct result){'i', spikes, N, .outliers = CHAOTIC});
}
