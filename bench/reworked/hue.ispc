// ISPC twin of hue.c. A pixel is loaded and stored as one word. There is one division and no
// branch: each channel is a clamped distance from the hue, and grey needs no case of its own. Two
// passes over each batch keep the dependence chains short.
#define BATCH 256

static inline int channel(float top, float chroma, float share) {
  return (int)(top - chroma * clamp(share, 0.0f, 1.0f));
}

export void kernel(uniform int n, uniform float turn, uniform float boost,
                   const uniform int source[], uniform int target[]) {
  uniform float hues[BATCH], values[BATCH], spreads[BATCH];
  for (uniform int first = 0; first < n; first += BATCH) {
    uniform int size = min(BATCH, n - first);
    foreach (i = 0 ... size) {
      int pixel = source[first + i];
      float r = pixel & 255, g = pixel >> 8 & 255, b = pixel >> 16 & 255;
      float value = max(r, max(g, b));
      float chroma = value - min(r, min(g, b));
      float rise = select(value == r, g - b, select(value == g, b - r, r - g));
      float base = select(value == r, (float)turn,
                          select(value == g, (float)(turn + 2.0f), (float)(turn + 4.0f)));
      float hue = base + rise / max(chroma, 1.0f);
      hues[i] = hue;
      values[i] = value + 0.5f;
      spreads[i] = min(value, boost * chroma);
    }
    foreach (i = 0 ... size) {
      float hue = hues[i];
      hue -= 6.0f * floor(hue * (1.0f / 6.0f));
      float top = values[i], spread = spreads[i];
      target[first + i] = channel(top, spread, 2.0f - abs(hue - 3.0f)) |
                          channel(top, spread, abs(hue - 2.0f) - 1.0f) << 8 |
                          channel(top, spread, abs(hue - 4.0f) - 1.0f) << 16 |
                          (source[first + i] & 0xff000000);
    }
  }
}
