#include "../harness.h"

void kernel(int checks, int degree, const int16_t *incoming, int16_t *outgoing);

enum { CHECKS = 12011, DEGREE = 19, N = CHECKS * DEGREE };
static int16_t *incoming, *outgoing;

static void call(void) {
    kernel(CHECKS, DEGREE, incoming, outgoing);
}

int main(int argc, char **argv) {
    incoming = allocate(N, sizeof *incoming);
    for (int i = 0; i < N; i++) {
        double noise = random_in(-500, 500);
        noise += random_in(-500, 500);
        incoming[i] = (int16_t)((random_u32() >> 31 ? 600 : -600) + noise);
    }
    outgoing = allocate(N, sizeof *outgoing);
    return run(argc, argv, call, (struct result){'B', outgoing, N * sizeof *outgoing});
}
