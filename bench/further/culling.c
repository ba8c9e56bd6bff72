/* Which bounding boxes a camera may see: those not wholly behind any plane of its view volume.
 * Kind: short inner loop over shared data, with an early return; float in, bytes out. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

struct plane {
    float x, y, z, offset;
};

static inline bool may_be_seen(const struct plane *planes, int count, float x, float y, float z,
                               float half_x, float half_y, float half_z) {
    for (int k = 0; k < count; k++) {
        const struct plane *p = &planes[k];
        float distance = p->x * x + p->y * y + p->z * z + p->offset;
        float reach = fabsf(p->x) * half_x + fabsf(p->y) * half_y + fabsf(p->z) * half_z;
        if (distance < -reach)
            return false;
    }
    return true;
}

/* `centre` and `half` hold every x, then every y, then every z. */
void kernel(int n, int plane_count, const struct plane *restrict planes,
            const float *restrict centre, const float *restrict half, uint8_t *restrict visible) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        visible[i] = may_be_seen(planes, plane_count, centre[i], centre[n + i], centre[2 * n + i],
                                 half[i], half[n + i], half[2 * n + i]);
}
