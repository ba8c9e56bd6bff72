#include "../harness.h"

void kernel(int blocks, int rounds, const uint32_t *key, const uint32_t *plain, uint32_t *cipher);

enum { BLOCKS = 4101, N = 2 * BLOCKS };
static uint32_t *key, *plain, *cipher;

static void call(void) {
    kernel(BLOCKS, 32, key, plain, cipher);
}

int main(int argc, char **argv) {
    key = (uint32_t *)random_bytes(16, 256);
    plain = (uint32_t *)random_bytes(4 * N, 256);
    cipher = allocate(N, sizeof *cipher);
    return run(argc, argv, call, (struct result){'i', cipher, N});
}
