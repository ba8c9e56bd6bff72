/* A picture of a CT scan: rays gather light through a cube of 8-bit voxels until they are opaque.
 * Kind: a march with early termination and a skipped body; trilinear gathers of bytes. */
#include <math.h>
#include <stdint.h>

#define AIR 40.0f

static inline float lerp(float a, float b, float share) {
    return a + share * (b - a);
}

static inline float sample(const uint8_t *voxels, int side, float x, float y, float z) {
    int ix = (int)x, iy = (int)y, iz = (int)z;
    float fx = x - ix, fy = y - iy, fz = z - iz;
    const uint8_t *front = voxels + (iz * side + iy) * side + ix, *back = front + side * side;
    float near = lerp(lerp(front[0], front[1], fx), lerp(front[side], front[side + 1], fx), fy);
    float far = lerp(lerp(back[0], back[1], fx), lerp(back[side], back[side + 1], fx), fy);
    return lerp(near, far, fz);
}

void kernel(int width, int height, int side, const uint8_t *restrict voxels,
            float *restrict image) {
    float edge = side - 1;
    for (int row = 0; row < height; row++) {
#pragma omp simd
        for (int column = 0; column < width; column++) {
            /* The eye is two sides in front of the face z = 0, which fills the picture. */
            float u = (column + 0.5f) / width - 0.5f, v = (row + 0.5f) / height - 0.5f;
            float scale = 1.0f / sqrtf(u * u + v * v + 4.0f);
            float dx = u * scale, dy = v * scale, dz = 2.0f * scale;
            float x = (u + 0.5f) * edge, y = (v + 0.5f) * edge, z = 0.0f;
            float light = 0.0f, clarity = 1.0f;
            while (x >= 0.0f && x < edge && y >= 0.0f && y < edge && z < edge) {
                float density = sample(voxels, side, x, y, z);
                if (density > AIR) {
                    float alpha = (density - AIR) * 0.003f;
                    light += clarity * alpha * density;
                    clarity *= 1.0f - alpha;
                    if (clarity < 0.02f)
                        break;
                }
                x += dx;
                y += dy;
                z += dz;
            }
            image[row * width + column] = light;
        }
    }
}
