// ISPC twin of diffraction.c. One sincos shares its range reduction between both parts.
#define TWO_PI 6.2831853f

struct Species {
  int first, end;
  float electrons, falloff;
};

struct Atom {
  float x, y, z, occupancy;
};

export void kernel(uniform int n, uniform int kinds, const uniform Species species[],
                   const uniform Atom atoms[], const uniform int h[], const uniform int k[],
                   const uniform int l[], const uniform float spacing[],
                   uniform float intensity[]) {
  foreach (i = 0 ... n) {
    float angle_squared = 0.25f / (spacing[i] * spacing[i]), re = 0.0f, im = 0.0f;
    float own_h = h[i], own_k = k[i], own_l = l[i];
    for (uniform int s = 0; s < kinds; s++) {
      float form = species[s].electrons * exp(-species[s].falloff * angle_squared);
      for (uniform int a = species[s].first; a < species[s].end; a++) {
        float phase = TWO_PI * (own_h * atoms[a].x + own_k * atoms[a].y + own_l * atoms[a].z);
        float weight = form * atoms[a].occupancy;
        float sine, cosine;
        sincos(phase, &sine, &cosine);
        re += weight * cosine;
        im += weight * sine;
      }
    }
    intensity[i] = re * re + im * im;
  }
}
