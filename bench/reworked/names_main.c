#include "../harness.h"

void kernel(int n, const int *offset, const uint8_t *text, uint32_t *hash);

enum { N = 30011 };
static int *offset;
static uint8_t *text;
static uint32_t *hash;

static void call(void) {
    kernel(N, offset, text, hash);
}

int main(int argc, char **argv) {
    offset = allocate(N + 1, sizeof *offset);
    offset[0] = 0;
    for (int i = 0; i < N; i++) {
        double longest = random_in(4, 40);
        offset[i + 1] = offset[i] + (int)random_in(3, longest);
    }
    text = random_bytes(offset[N], 96);
    for (int at = 0; at < offset[N]; at++)
        text[at] += ' ';
    hash = allocate(N, sizeof *hash);
    return run(argc, argv, call, (struct result){'i', hash, N});
}
