/* A character's vertices, each moved by a weighted blend of its bones' matrices.
 * Kind: short uniform inner loop that reads a small table by index; interleaved points. */

struct point {
    float x, y, z;
};

struct matrix {
    float m[3][4];
};

static inline float apply(const float row[4], struct point p) {
    return row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
}

/* `bone` and `weight` hold every vertex's first influence, then every second one, and so on. */
void kernel(int n, int influences, const struct matrix *restrict pose, const int *restrict bone,
            const float *restrict weight, const struct point *restrict rest,
            struct point *restrict moved) {
#pragma omp simd
    for (int v = 0; v < n; v++) {
        struct point p = rest[v], sum = {0.0f, 0.0f, 0.0f};
        for (int k = 0; k < influences; k++) {
            const struct matrix *b = &pose[bone[k * n + v]];
            float w = weight[k * n + v];
            sum.x += w * apply(b->m[0], p);
            sum.y += w * apply(b->m[1], p);
            sum.z += w * apply(b->m[2], p);
        }
        moved[v] = sum;
    }
}
