// ISPC twin of reliability.c. The update carries its neighbour in a register, and the last sum has a
// uniform counter and an int mask in place of gathers.
#define MAX_PARTS 32

export void kernel(uniform int systems, uniform int parts, const uniform float works[],
                   const uniform int needed[], uniform float chance[]) {
  foreach (s = 0 ... systems) {
    float exactly[MAX_PARTS + 1];
    exactly[0] = 1.0f;
    for (uniform int part = 0; part < parts; part++) {
      float p = works[part * systems + s];
      float q = 1.0f - p;
      unmasked {
        float above = exactly[part];
        exactly[part + 1] = above * p;
        for (uniform int k = part; k > 0; k--) {
          float below = exactly[k - 1];
          exactly[k] = above * q + below * p;
          above = below;
        }
        exactly[0] = above * q;
      }
    }
    int least = needed[s];
    float sum = 0.0f;
    for (uniform int k = reduce_min(least); k <= parts; k++)
      sum += floatbits(intbits(exactly[k]) & sign_extend(k >= least));
    chance[s] = sum;
  }
}
