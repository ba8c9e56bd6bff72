/* How far each ray goes before it meets a mesh, by the Moller-Trumbore test.
 * Kind: arrays of structs; a uniform loop with a chain of early exits that differ by lane. */
#include <math.h>

typedef struct {
    float x, y, z;
} vec3;

struct ray {
    vec3 origin, direction;
};

struct triangle {
    vec3 a, b, c;
};

static inline vec3 subtract(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

void kernel(int n, int count, float range, const struct triangle *restrict mesh,
            const struct ray *restrict rays, float *restrict distance) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        struct ray ray = rays[i];
        float nearest = range;
        for (int k = 0; k < count; k++) {
            vec3 ab = subtract(mesh[k].b, mesh[k].a), ac = subtract(mesh[k].c, mesh[k].a);
            vec3 p = cross(ray.direction, ac);
            float determinant = dot(ab, p);
            if (fabsf(determinant) < 1e-8f)
                continue;
            float inverse = 1.0f / determinant;
            vec3 s = subtract(ray.origin, mesh[k].a);
            float u = dot(s, p) * inverse;
            if (u < 0.0f || u > 1.0f)
                continue;
            vec3 q = cross(s, ab);
            float v = dot(ray.direction, q) * inverse;
            if (v < 0.0f || u + v > 1.0f)
                continue;
            float t = dot(ac, q) * inverse;
            if (t > 0.0f && t < nearest)
                nearest = t;
        }
        distance[i] = nearest;
    }
}
