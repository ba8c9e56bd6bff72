#include "../harness.h"

void kernel(int reads, int probe_length, const uint8_t *probe, const int *length,
            const uint8_t *bases, int *distance);

enum { READS = 1003, PROBE = 30, LONGEST = 36 };
static uint8_t *probe, *bases;
static int *length, *distance;

static void call(void) {
    kernel(READS, PROBE, probe, length, bases, distance);
}

int main(int argc, char **argv) {
    probe = random_bytes(PROBE, 4);
    bases = random_bytes(LONGEST * READS, 4);
    length = random_ints(READS, 24, LONGEST + 1);
    distance = allocate(READS, sizeof *distance);
    return run(argc, argv, call, (struct result){'i', distance, READS});
}
