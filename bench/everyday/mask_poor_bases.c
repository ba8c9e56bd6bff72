/* Variant calling: hide the bases that the sequencer was unsure of. */
#include "kernels.h"

void mask_poor_bases(char *bases, const uint8_t *quality, size_t n, int threshold) {
    for (size_t i = 0; i < n; i++)
        if (quality[i] < threshold)
            bases[i] = 'N';
}
