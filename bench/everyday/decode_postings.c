/* Search engines: document numbers from the gaps between them. */
#include "kernels.h"

void decode_postings(const uint32_t *gaps, size_t n, uint32_t base, uint32_t *documents) {
    for (size_t i = 0; i < n; i++) {
        base += gaps[i];
        documents[i] = base;
    }
}
