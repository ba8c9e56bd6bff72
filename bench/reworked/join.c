/* The worth of all orders, each priced from a hash table with linear probing.
 * Kind: probes of uneven length with two exits; gathers of struct fields; an outer reduction. */
#include <stdint.h>

struct slot {
    uint32_t product; /* 0 in an empty slot. */
    int price;
};

int64_t kernel(int n, int bits, const struct slot *restrict table, const uint32_t *restrict product,
               const int *restrict quantity) {
    uint32_t mask = (1u << bits) - 1;
    int64_t total = 0;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < n; i++) {
        uint32_t at = product[i] * 2654435761u >> (32 - bits);
        while (table[at].product != 0) {
            if (table[at].product == product[i]) {
                total += (int64_t)table[at].price * quantity[i];
                break;
            }
            at = (at + 1) & mask;
        }
    }
    return total;
}
