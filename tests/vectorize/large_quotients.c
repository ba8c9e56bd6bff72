// `i / 3` moves by one as i moves by three, but only until i wraps. Then the subscript starts again.
// RUN: %weftcc -O0 %s -o %t.reference && %t.reference > %t.expected
// RUN: %weftcc -O2 -fweft-lanes=4 -Rpass=weft %s -o %t 2>&1 | grep ':14:.*vectorized loop'
// RUN: %t | diff %t.expected -
#include <stdint.h>
#include <stdio.h>

enum { SIZE = 1 << 16 };
static unsigned cells[SIZE + 16];

__attribute__((noinline)) void update(unsigned *to, const unsigned *from, uint16_t first,
                                      unsigned count) {
    uint16_t i = 3 * first;
    for (unsigned k = 0; k < count; k++, i += 3)
        to[i / 3] = from[i / 3] * 2 + k;
}

int main(void) {
    static const uint16_t firsts[] = {0, 10900, 21800, 21843, 21845, 21846, 65500};
    for (unsigned f = 0; f < sizeof firsts / sizeof *firsts; f++)
        for (int shift = -5; shift <= 5; shift++)
            for (unsigned count = 0; count < 100; count += 33) {
                update(cells + 8 + shift, cells + 8, firsts[f], count);
                // The last stores before the wrap land on the first loads after it.
                update(cells + 8 + shift, cells + 8 + UINT16_MAX / 3, firsts[f], count);
                unsigned digest = 0;
                for (unsigned i = 0; i < SIZE; i++)
                    digest = digest * 31 + cells[i];
                printf("%u\n", digest);
            }
}
