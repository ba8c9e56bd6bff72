// ISPC twin of battery.c. One 64-bit gather reads both ends of a segment, the voltage limits are a
// min and a max, and divisions by a cell's constants are hoisted.
#define SEGMENTS 32
#define TOP_VOLTAGE 4.2f
#define BOTTOM_VOLTAGE 3.0f

static inline float rest_voltage(const uniform float curve[], float charge) {
  float place = charge * SEGMENTS;
  int k = clamp((int)place, 0, SEGMENTS - 1);
  int64 ends = *((const uniform int64 *varying)(curve + k));
  float low = floatbits((int)ends), high = floatbits((int)(ends >> 32));
  return low + (place - k) * (high - low);
}

export void kernel(uniform int n, uniform int steps, uniform float step, uniform float relaxation,
                   const uniform float curve[], const uniform float power[],
                   const uniform float capacity[], const uniform float resistance[],
                   const uniform float start[], uniform float left[]) {
  foreach (i = 0 ... n) {
    float charge = start[i], polarization = 0.0f, r = resistance[i];
    float conductance = 1.0f / r, drain = step / capacity[i];
    for (uniform int t = 0; t < steps; t++) {
      float emf = rest_voltage(curve, charge) - polarization;
      float current = power[t] / emf;
      if (power[t] < 0.0f)
        current = 0.97f * max(current, (emf - TOP_VOLTAGE) * conductance);
      else
        current = min(current, (emf - BOTTOM_VOLTAGE) * conductance);
      polarization += relaxation * (0.5f * r * current - polarization);
      charge -= current * drain;
    }
    left[i] = charge;
  }
}
