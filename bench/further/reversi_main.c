#include "../harness.h"

struct board {
    uint64_t own, other;
};

void kernel(size_t n, const struct board *boards, const uint8_t *square, uint64_t *turned);

enum { N = 30011 };
static struct board *boards;
static uint8_t *square;
static uint64_t *turned;

static void call(void) {
    kernel(N, boards, square, turned);
}

int main(int argc, char **argv) {
    boards = allocate(N, sizeof *boards);
    square = random_bytes(N, 64);
    for (int i = 0; i < N; i++) {
        double filled = random_in(0.4, 0.9);
        boards[i] = (struct board){0, 0};
        for (int at = 0; at < 64; at++) {
            /* One move in twenty is to a square that may be taken. */
            if (random_in(0, 1) > filled || (at == square[i] && random_in(0, 1) < 0.95))
                continue;
            if (random_in(0, 1) < 0.5)
                boards[i].own |= (uint64_t)1 << at;
            else
                boards[i].other |= (uint64_t)1 << at;
        }
    }
    turned = allocate(N, sizeof *turned);
    return run(argc, argv, call, (struct result){'B', turned, N * sizeof *turned});
}
