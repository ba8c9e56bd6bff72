/* Process control: scale raw readings, and report the few that are over the limit. */
#include "kernels.h"

void convert_pressures(int n, const uint16_t *raw, float scale, float offset, float limit,
                       float *bar) {
    for (int i = 0; i < n; i++) {
        float pressure = raw[i] * scale + offset;
        if (pressure > limit)
            raise_alarm(i, pressure);
        bar[i] = pressure;
    }
}
