/* Graphics: the depths along the scan lines of small triangles. */
#include "kernels.h"

void fill_spans(const struct span *spans, int count, float *depth) {
    for (int s = 0; s < count; s++) {
        struct span span = spans[s];
        float *row = depth + span.start;
        for (int x = 0; x < span.length; x++)
            row[x] = span.depth + span.slope * x;
    }
}
