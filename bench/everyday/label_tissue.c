/* Medical imaging: label the voxels of a CT slice that lie in a window of density. */
#include "kernels.h"

void label_tissue(const int16_t *hounsfield, size_t voxels, int low, int high, uint8_t tissue,
                  uint8_t *labels) {
    for (size_t i = 0; i < voxels; i++)
        if (hounsfield[i] >= low && hounsfield[i] <= high)
            labels[i] = tissue;
}
