/* Recommendation: a query against quantized embeddings. */
#include "kernels.h"

void score_embeddings(const int8_t *query, const int8_t *items, int count, int dimensions,
                      int32_t *scores) {
    for (int item = 0; item < count; item++) {
        const int8_t *embedding = items + (size_t)item * dimensions;
        int32_t score = 0;
        for (int d = 0; d < dimensions; d++)
            score += query[d] * embedding[d];
        scores[item] = score;
    }
}
