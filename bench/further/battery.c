/* The charge left in each cell of a fleet's batteries after a drive, by an equivalent circuit.
 * Kind: a uniform recurrence that interpolates in a table, with uniform and divergent branches. */

#define SEGMENTS 32
#define TOP_VOLTAGE 4.2f
#define BOTTOM_VOLTAGE 3.0f

/* The voltage at rest, at SEGMENTS + 1 even steps of charge from 0 to 1. */
static inline float rest_voltage(const float *curve, float charge) {
    float place = charge * SEGMENTS;
    int k = (int)place;
    if (k < 0)
        k = 0;
    if (k > SEGMENTS - 1)
        k = SEGMENTS - 1;
    return curve[k] + (place - k) * (curve[k + 1] - curve[k]);
}

void kernel(int n, int steps, float step, float relaxation, const float *restrict curve,
            const float *restrict power, const float *restrict capacity,
            const float *restrict resistance, const float *restrict start, float *restrict left) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float charge = start[i], polarization = 0.0f, r = resistance[i];
        for (int t = 0; t < steps; t++) {
            float emf = rest_voltage(curve, charge) - polarization;
            float current = power[t] / emf;
            if (power[t] < 0.0f) {
                /* Braking charges the cell, with losses, and never above its top voltage. */
                if (emf - current * r > TOP_VOLTAGE)
                    current = (emf - TOP_VOLTAGE) / r;
                current *= 0.97f;
            } else if (emf - current * r < BOTTOM_VOLTAGE) {
                current = (emf - BOTTOM_VOLTAGE) / r;
            }
            polarization += relaxation * (0.5f * r * current - polarization);
            charge -= current * step / capacity[i];
        }
        left[i] = charge;
    }
}
