/* A ray tracer's picture of spheres, with diffuse light and shadows.
 * Kind: branches that differ by lane, and a return from the loop of an inlined helper. */
#include <math.h>
#include <stdbool.h>

#define FAR 1e30f

struct sphere {
    float x, y, z, radius;
};

typedef struct {
    float x, y, z;
} vec3;

static inline float dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float distance_to(const struct sphere *s, vec3 from, vec3 ray) {
    vec3 centre = {s->x - from.x, s->y - from.y, s->z - from.z};
    float along = dot(centre, ray);
    float discriminant = along * along - dot(centre, centre) + s->radius * s->radius;
    if (discriminant <= 0.0f)
        return FAR;
    float t = along - sqrtf(discriminant);
    return t > 0.01f ? t : FAR;
}

static inline bool in_shadow(int count, const struct sphere *spheres, vec3 point, vec3 light) {
    for (int k = 0; k < count; k++)
        if (distance_to(&spheres[k], point, light) < FAR)
            return true;
    return false;
}

void kernel(int width, int height, int count, const struct sphere *restrict spheres,
            float *restrict image) {
    const vec3 eye = {0.0f, 0.0f, 0.0f}, light = {0.48f, 0.64f, -0.6f};
    for (int y = 0; y < height; y++) {
#pragma omp simd
        for (int x = 0; x < width; x++) {
            float u = (x - 0.5f * width) / width, v = (y - 0.5f * height) / width;
            float scale = 1.0f / sqrtf(u * u + v * v + 1.0f);
            vec3 ray = {u * scale, v * scale, scale};
            float nearest = FAR;
            int hit = -1;
            for (int k = 0; k < count; k++) {
                float t = distance_to(&spheres[k], eye, ray);
                if (t < nearest) {
                    nearest = t;
                    hit = k;
                }
            }
            float shade = 0.0f;
            if (hit >= 0) {
                const struct sphere *s = &spheres[hit];
                vec3 point = {nearest * ray.x, nearest * ray.y, nearest * ray.z};
                vec3 normal = {point.x - s->x, point.y - s->y, point.z - s->z};
                float diffuse = dot(normal, light) / s->radius;
                shade = 0.1f;
                if (diffuse > 0.0f && !in_shadow(count, spheres, point, light))
                    shade += 0.9f * diffuse;
            }
            image[y * width + x] = shade;
        }
    }
}
