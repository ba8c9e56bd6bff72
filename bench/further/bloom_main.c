#include "../harness.h"

size_t kernel(size_t n, uint32_t bits, unsigned probes, const uint32_t *filter,
              const uint64_t *keys, uint8_t *present);

enum { N = 100003, BITS = 1 << 19, PROBES = 6, MEMBERS = 55000 };
static uint32_t filter[BITS / 32];
static uint64_t members[MEMBERS], *keys;
static uint8_t *output; /* A flag for each key, and then the count. */

static void call(void) {
    size_t hits = kernel(N, BITS, PROBES, filter, keys, output);
    memcpy(output + N, &hits, sizeof hits);
}

static uint64_t random_key(void) {
    uint64_t high = random_u32();
    return high << 32 | random_u32();
}

static void insert(uint64_t x) {
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9u;
    x ^= x >> 32;
    for (unsigned k = 0; k < PROBES; k++) {
        uint32_t bit = (x + k * (x >> 32 | 1)) % BITS;
        filter[bit / 32] |= 1u << bit % 32;
    }
}

int main(int argc, char **argv) {
    for (int k = 0; k < MEMBERS; k++)
        insert(members[k] = random_key());
    keys = allocate(N, sizeof *keys);
    for (int i = 0; i < N; i++)
        keys[i] = random_in(0, 1) < 0.3 ? members[random_u32() % MEMBERS] : random_key();
    output = allocate(N + sizeof(size_t), 1);
    return run(argc, argv, call, (struct result){'B', output, N + sizeof(size_t)});
}
