/* An iteration's own byte or short is compared with a series, for a 32-bit result. */
#include "kernels.h"

/* Education: each candidate's rank in a reference group, in half places so that ties count. */
void exam_ranks(int n, const int16_t *restrict score, int m, const int16_t *restrict reference,
                int *restrict half_places) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int rank = 0;
        for (int k = 0; k < m; k++)
            rank += 2 * (reference[k] < score[i]) + (reference[k] == score[i]);
        half_places[i] = rank;
    }
}

/* Proteins: score each residue against a column of an alignment of weighted sequences. */
void residue_scores(int n, const uint8_t *restrict residue, int depth,
                    const uint8_t *restrict column, const int *restrict weight,
                    int *restrict score) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int total = 0;
        for (int k = 0; k < depth; k++)
            total += weight[k] * (residue[i] == column[k] ? 5 : -1);
        score[i] = total;
    }
}

/* Traffic analysis: a bit for each of up to 32 ranges that holds a packet's port. */
void port_classes(int n, const uint16_t *restrict port, int ranges, const uint16_t *restrict first,
                  const uint16_t *restrict last, uint32_t *restrict classes) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint32_t bits = 0;
        for (int k = 0; k < ranges; k++)
            if (port[i] >= first[k] && port[i] <= last[k])
                bits |= 1u << k;
        classes[i] = bits;
    }
}
