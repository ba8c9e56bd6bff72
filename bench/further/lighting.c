/* Deferred shading of surface points under sun, point and spot lights, with Blinn-Phong gloss.
 * Kind: arrays of structs in and out; a uniform switch, divergent continues; powf and sqrtf. */
#include <math.h>

struct vec3 {
    float x, y, z;
};

struct surface {
    struct vec3 position, normal;
    float albedo, gloss;
};

enum kind { SUN, POINT, SPOT };

struct light {
    enum kind kind;
    struct vec3 position, direction, colour;
    float range, cone;
};

static inline float dot(struct vec3 a, struct vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct vec3 add(struct vec3 a, struct vec3 b) {
    return (struct vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct vec3 scale(struct vec3 a, float s) {
    return (struct vec3){a.x * s, a.y * s, a.z * s};
}

/* The eye is at the origin. */
void kernel(int n, int count, const struct light *restrict lights,
            const struct surface *restrict surfaces, struct vec3 *restrict colour) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        struct surface s = surfaces[i];
        struct vec3 back = scale(s.position, -1.0f);
        struct vec3 view = scale(back, 1.0f / sqrtf(dot(back, back)));
        struct vec3 sum = {0.0f, 0.0f, 0.0f};
        for (int k = 0; k < count; k++) {
            const struct light *light = &lights[k];
            struct vec3 toward;
            float power = 1.0f;
            switch (light->kind) {
            case SUN:
                toward = scale(light->direction, -1.0f);
                break;
            default:
                toward = add(light->position, back);
                float distance = sqrtf(dot(toward, toward));
                if (distance >= light->range)
                    continue;
                toward = scale(toward, 1.0f / distance);
                power = 1.0f - distance / light->range;
                if (light->kind == SPOT)
                    power *= (-dot(toward, light->direction) - light->cone) / (1.0f - light->cone);
            }
            float facing = dot(s.normal, toward);
            if (facing <= 0.0f || power <= 0.0f)
                continue;
            struct vec3 half = add(toward, view);
            float aligned = dot(s.normal, half) / sqrtf(dot(half, half));
            float shine = aligned > 0.0f ? powf(aligned, s.gloss) : 0.0f;
            sum = add(sum, scale(light->colour, power * facing * (s.albedo + shine)));
        }
        colour[i] = sum;
    }
}
