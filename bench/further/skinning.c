/* A character's mesh posed by its skeleton: each vertex follows a weighted blend of a few bones.
 * Kind: a very short loop of uneven length; matrices looked up by lane, which mostly agree. */

struct vec3 {
    float x, y, z;
};

struct bone {
    float m[3][4];
};

static inline float dot(const float row[4], struct vec3 p) {
    return row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
}

/* The k-th influence on vertex i is at k * n + i. Unused ones come last and weigh 0. */
void kernel(int n, int influences, const struct bone *restrict bones, const int *restrict joint,
            const float *restrict weight, const struct vec3 *restrict rest,
            struct vec3 *restrict posed) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        struct vec3 sum = {0.0f, 0.0f, 0.0f};
        for (int k = 0; k < influences; k++) {
            float w = weight[k * n + i];
            if (w == 0.0f)
                break;
            const struct bone *bone = &bones[joint[k * n + i]];
            sum.x += w * dot(bone->m[0], rest[i]);
            sum.y += w * dot(bone->m[1], rest[i]);
            sum.z += w * dot(bone->m[2], rest[i]);
        }
        posed[i] = sum;
    }
}
