// ISPC twin of speech.c. All counters are uniform, and the private array is updated unmasked.
#define MAX_ORDER 32

export void kernel(uniform int frames, uniform int order, const uniform float correlation[],
                   uniform float predictor[]) {
  foreach (f = 0 ... frames) {
    float a[MAX_ORDER];
    float error = correlation[f];
    for (uniform int m = 0; m < order; m++) {
      float residual = correlation[(m + 1) * frames + f];
      for (uniform int j = 0; j < m; j++)
        residual -= a[j] * correlation[(m - j) * frames + f];
      float reflection = select(error > 0.0f, residual / error, 0.0f);
      unmasked {
        for (uniform int low = 0, high = m - 1; low <= high; low++, high--) {
          float first = a[low], last = a[high];
          a[low] = first - reflection * last;
          a[high] = last - reflection * first;
        }
        a[m] = reflection;
      }
      error *= 1.0f - reflection * reflection;
    }
    for (uniform int j = 0; j < order; j++)
      predictor[j * frames + f] = a[j];
  }
}
