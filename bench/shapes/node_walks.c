/* Each iteration follows indices through an array of nodes until its path ends. */
#include "kernels.h"

/* Networking: the longest matching prefix, in a binary trie. */
void next_hops(int n, const uint32_t *restrict address, const struct trie_node *restrict trie,
               int *restrict hop) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint32_t bits = address[i];
        int best = 0;
        for (int node = 0; node >= 0; bits <<= 1) {
            if (trie[node].hop)
                best = trie[node].hop;
            node = trie[node].child[bits >> 31];
        }
        hop[i] = best;
    }
}

/* Geography: the district of each point, in a tree of dividing lines. Leaves are negative. */
void locate_points(int n, const float *restrict x, const float *restrict y,
                   const struct split *restrict tree, int *restrict district) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int node = 0;
        while (node >= 0) {
            const struct split *s = &tree[node];
            node = s->a * x[i] + s->b * y[i] >= s->c ? s->front : s->back;
        }
        district[i] = -node - 1;
    }
}

/* Databases: probe a hash table whose buckets are chains. */
void probe_chains(int n, const uint32_t *restrict keys, int bits, const int *restrict heads,
                  const struct entry *restrict entries, int *restrict row) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int at = heads[hash_key(keys[i], bits)];
        while (at >= 0 && entries[at].key != keys[i])
            at = entries[at].next;
        row[i] = at >= 0 ? entries[at].row : -1;
    }
}
