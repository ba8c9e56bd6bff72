// ISPC twin of neurons.c. The branch is an int mask.
export void kernel(uniform int n, uniform int steps, const uniform float stimulus[],
                   const uniform float gain[], const uniform float recovery[],
                   const uniform float jump[], uniform int spikes[]) {
  foreach (i = 0 ... n) {
    float v = -65.0f, u = -13.0f;
    float own_gain = gain[i], rate = 0.25f * recovery[i], own_jump = jump[i];
    int count = 0;
    for (uniform int t = 0; t < steps; t++) {
      v += 0.25f * ((0.04f * v + 5.0f) * v + 140.0f - u + own_gain * stimulus[t]);
      u += rate * (0.2f * v - u);
      int fires = sign_extend(v >= 30.0f);
      v = select(v >= 30.0f, -65.0f, v);
      u += floatbits(intbits(own_jump) & fires);
      count -= fires;
    }
    spikes[i] = count;
  }
}
