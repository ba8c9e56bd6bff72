/* The discs that one move turns over on each of many Reversi boards.
 * Kind: 64-bit bitboards in an array of structs; short divergent walks in eight directions. */
#include <stddef.h>
#include <stdint.h>

struct board {
    uint64_t own, other;
};

/* Each mask drops what a step would carry round the edge of the board. */
static const int distance[4] = {1, 7, 8, 9};
static const uint64_t after_up[4] = {0xfefefefefefefefe, 0x7f7f7f7f7f7f7f7f, ~0ull,
                                     0xfefefefefefefefe};
static const uint64_t after_down[4] = {0x7f7f7f7f7f7f7f7f, 0xfefefefefefefefe, ~0ull,
                                       0x7f7f7f7f7f7f7f7f};

static inline uint64_t step(uint64_t disc, int direction) {
    int line = direction / 2;
    if (direction % 2)
        return disc >> distance[line] & after_down[line];
    return disc << distance[line] & after_up[line];
}

void kernel(size_t n, const struct board *restrict boards, const uint8_t *restrict square,
            uint64_t *restrict turned) {
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        uint64_t move = (uint64_t)1 << square[i], all = 0;
        if (!(move & (boards[i].own | boards[i].other))) {
            for (int direction = 0; direction < 8; direction++) {
                uint64_t run = 0, at = step(move, direction);
                while (at & boards[i].other) {
                    run |= at;
                    at = step(at, direction);
                }
                if (at & boards[i].own)
                    all |= run;
            }
        }
        turned[i] = all;
    }
}
