/* Blocks of two words, each enciphered with XTEA.
 * Kind: integers; a uniform chain of rounds, with uniform loads; interleaved loads and stores. */
#include <stdint.h>

void kernel(int blocks, int rounds, const uint32_t *restrict key, const uint32_t *restrict plain,
            uint32_t *restrict cipher) {
#pragma omp simd
    for (int i = 0; i < blocks; i++) {
        uint32_t left = plain[2 * i], right = plain[2 * i + 1], sum = 0;
        for (int round = 0; round < rounds; round++) {
            left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum & 3]);
            sum += 0x9e3779b9;
            right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[sum >> 11 & 3]);
        }
        cipher[2 * i] = left;
        cipher[2 * i + 1] = right;
    }
}
