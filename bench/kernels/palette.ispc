// ISPC twin of palette.c. Whole gangs load their pixels with shuffles, not gathers.
struct Colour {
  float r, g, b;
};

static inline int nearest(uniform int colours, const uniform Colour palette[], float red,
                          float green, float blue) {
  float least = 1e30f;
  int best = 0;
  for (uniform int k = 0; k < colours; k++) {
    float r = red - palette[k].r, g = green - palette[k].g, b = blue - palette[k].b;
    float distance = r * r + g * g + b * b;
    best = select(distance < least, k, best);
    least = min(distance, least);
  }
  return best;
}

export void kernel(uniform int n, uniform int colours, const uniform Colour palette[],
                   uniform Colour pixels[], uniform int choice[]) {
  uniform int whole = n - n % programCount;
  for (uniform int i = 0; i < whole; i += programCount) {
    float r, g, b;
    aos_to_soa3(&pixels[i].r, &r, &g, &b);
    choice[i + programIndex] = nearest(colours, palette, r, g, b);
  }
  foreach (i = whole ... n)
    choice[i] = nearest(colours, palette, pixels[i].r, pixels[i].g, pixels[i].b);
}
