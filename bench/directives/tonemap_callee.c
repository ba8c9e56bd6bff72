/* The function that tonemap.c calls: a rational curve, then a display's gamma of about 2. */
#include <math.h>

#pragma omp declare simd uniform(exposure) notinbranch
float film_curve(float light, float exposure) {
    float x = light * exposure;
    float tone = x * (2.5f * x + 0.03f) / (x * (2.4f * x + 0.6f) + 0.14f);
    if (tone > 1.0f)
        tone = 1.0f;
    return tone < 0.003f ? 18.0f * tone : sqrtf(tone);
}
