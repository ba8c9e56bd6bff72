/* A photo editor's hue and saturation sliders, by way of HSV. `turn` is from 0 up to 6.
 * Kind: piecewise functions with many branches and a switch; interleaved 8-bit channels. */
#include <math.h>
#include <stdint.h>

struct pixel {
    uint8_t r, g, b, a;
};

void kernel(int n, float turn, float boost, const struct pixel *restrict source,
            struct pixel *restrict target) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float r = source[i].r, g = source[i].g, b = source[i].b;
        float value = fmaxf(r, fmaxf(g, b)), chroma = value - fminf(r, fminf(g, b));
        if (chroma == 0.0f) {
            target[i] = source[i];
            continue;
        }

        float hue;
        if (value == r)
            hue = (g - b) / chroma;
        else if (value == g)
            hue = 2.0f + (b - r) / chroma;
        else
            hue = 4.0f + (r - g) / chroma;
        hue += turn;
        if (hue < 0.0f)
            hue += 6.0f;
        if (hue >= 6.0f)
            hue -= 6.0f;
        float saturation = fminf(1.0f, boost * chroma / value);

        int sector = (int)hue;
        float least = value * (1.0f - saturation);
        float falling = value * (1.0f - saturation * (hue - sector));
        float rising = value * (1.0f - saturation * (1.0f - (hue - sector)));
        switch (sector) {
        case 0:
            r = value, g = rising, b = least;
            break;
        case 1:
            r = falling, g = value, b = least;
            break;
        case 2:
            r = least, g = value, b = rising;
            break;
        case 3:
            r = least, g = falling, b = value;
            break;
        case 4:
            r = rising, g = least, b = value;
            break;
        default:
            r = value, g = least, b = falling;
            break;
        }
        target[i].r = (uint8_t)(r + 0.5f);
        target[i].g = (uint8_t)(g + 0.5f);
        target[i].b = (uint8_t)(b + 0.5f);
        target[i].a = source[i].a;
    }
}
