#include "../harness.h"

struct slot {
    uint32_t product; /* 0 in an empty slot. */
    int price;
};

int64_t kernel(int n, int bits, const struct slot *table, const uint32_t *product,
               const int *quantity);

enum { N = 60013, BITS = 14, SLOTS = 1 << BITS, PRODUCTS = SLOTS / 2 };
static struct slot table[SLOTS];
static uint32_t known[PRODUCTS], *product;
static int *quantity;
static double *total;

static void call(void) {
    *total = (double)kernel(N, BITS, table, product, quantity);
}

int main(int argc, char **argv) {
    for (int k = 0; k < PRODUCTS; k++) {
        known[k] = random_u32() | 1;
        uint32_t at = known[k] * 2654435761u >> (32 - BITS);
        while (table[at].product != 0)
            at = (at + 1) % SLOTS;
        table[at] = (struct slot){known[k], (int)random_in(100, 50000)};
    }
    product = allocate(N, sizeof *product);
    for (int i = 0; i < N; i++)
        product[i] = random_in(0, 1) < 0.7 ? known[random_u32() % PRODUCTS] : random_u32() | 1;
    quantity = random_ints(N, 1, 50);
    total = allocate(1, sizeof *total);
    return run(argc, argv, call, (struct result){'d', total, 1});
}
