#include "../harness.h"

typedef struct {
    float x, y, z;
} vec3;

struct ray {
    vec3 origin, direction;
};

struct triangle {
    vec3 a, b, c;
};

void kernel(int n, int count, float range, const struct triangle *mesh, const struct ray *rays,
            float *distance);

enum { N = 2003, COUNT = 100 };
static struct triangle mesh[COUNT];
static struct ray rays[N];
static float *distance;

static vec3 random_near(vec3 centre, double reach) {
    centre.x += random_in(-reach, reach);
    centre.y += random_in(-reach, reach);
    centre.z += random_in(-reach, reach);
    return centre;
}

static void call(void) {
    kernel(N, COUNT, 100.0f, mesh, rays, distance);
}

int main(int argc, char **argv) {
    const vec3 zero = {0, 0, 0};
    for (int k = 0; k < COUNT; k++) {
        vec3 centre = random_near(zero, 4);
        mesh[k].a = random_near(centre, 2);
        mesh[k].b = random_near(centre, 2);
        mesh[k].c = random_near(centre, 2);
    }
    for (int i = 0; i < N; i++) {
        vec3 d = random_near(zero, 1);
        float length = sqrtf(d.x * d.x + d.y * d.y + d.z * d.z);
        rays[i].origin = random_near(zero, 3);
        rays[i].direction = (vec3){d.x / length, d.y / length, d.z / length};
    }
    distance = allocate(N, sizeof *distance);
    return run(argc, argv, call,
               (struct result){'f', distance, N, .rel = 1e-4, .abs = 1e-5, .outliers = CHAOTIC});
}
