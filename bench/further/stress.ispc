// ISPC twin of stress.c. The sweep counter is uniform, and converged lanes keep rotating, which
// does them no harm. An int mask gives a lane without shear a turn of zero, so nothing is blended.
#define MAX_SWEEPS 12

static inline void rotate(float normal[3], float shear[3], uniform int p, uniform int q,
                          uniform int r) {
  int sheared = sign_extend(shear[r] != 0.0f);
  float theta = (normal[q] - normal[p]) / (2.0f * shear[r]);
  float sign = floatbits(intbits(1.0f) | (intbits(theta) & 0x80000000));
  float t = floatbits(intbits(sign / (abs(theta) + sqrt(theta * theta + 1.0f))) & sheared);
  float c = 1.0f / sqrt(t * t + 1.0f);
  float s = t * c;
  normal[p] -= t * shear[r];
  normal[q] += t * shear[r];
  float rp = shear[q], rq = shear[p];
  shear[q] = c * rp - s * rq;
  shear[p] = s * rp + c * rq;
  shear[r] = 0.0f;
}

static inline float magnitude(const float v[3]) { return abs(v[0]) + abs(v[1]) + abs(v[2]); }

export void kernel(uniform int n, const uniform float tensor[], uniform float principal[]) {
  foreach (i = 0 ... n) {
    float normal[3], shear[3];
    for (uniform int k = 0; k < 3; k++) {
      normal[k] = tensor[k * n + i];
      shear[k] = tensor[(k + 3) * n + i];
    }
    for (uniform int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
      if (!any(magnitude(shear) > 1e-6f * magnitude(normal)))
        break;
      rotate(normal, shear, 0, 1, 2);
      rotate(normal, shear, 0, 2, 1);
      rotate(normal, shear, 1, 2, 0);
    }
    float high = max(normal[0], normal[1]), low = min(normal[0], normal[1]);
    principal[i] = max(high, normal[2]);
    principal[n + i] = max(low, min(high, normal[2]));
    principal[2 * n + i] = min(low, normal[2]);
  }
}
