/* The FNV-1a hash of each name in a column of strings, ignoring case. They are stored end to end.
 * Kind: bytes read from a different place in each lane; short loops of uneven length. */
#include <stdint.h>

void kernel(int n, const int *restrict offset, const uint8_t *restrict text,
            uint32_t *restrict hash) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint32_t h = 2166136261u;
        for (int at = offset[i]; at < offset[i + 1]; at++) {
            uint8_t c = text[at];
            if (c >= 'A' && c <= 'Z')
                c += 'a' - 'A';
            h = (h ^ c) * 16777619u;
        }
        hash[i] = h;
    }
}
