#include "../harness.h"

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

void kernel(int n, int count, const struct light *lights, const struct surface *surfaces,
            struct vec3 *colour);

enum { WIDTH = 150, HEIGHT = 91, N = WIDTH * HEIGHT, LIGHTS = 14 };
static struct light lights[LIGHTS];
static struct surface *surfaces;
static struct vec3 *colour;

static void call(void) {
    kernel(N, LIGHTS, lights, surfaces, colour);
}

static struct vec3 unit(double x, double y, double z) {
    double length = sqrt(x * x + y * y + z * z);
    return (struct vec3){x / length, y / length, z / length};
}

int main(int argc, char **argv) {
    for (int k = 0; k < LIGHTS; k++) {
        struct light *light = &lights[k];
        float *r = random_floats(8, -1, 1);
        light->kind = k == 0 ? SUN : k % 3 ? POINT : SPOT;
        light->position = (struct vec3){7 * r[0], 4 * r[1], 8 + r[2]};
        light->direction = unit(r[3], r[4], 1.5);
        light->colour = (struct vec3){0.7f + 0.3f * r[5], 0.7f + 0.3f * r[6], 0.7f + 0.3f * r[7]};
        light->range = (float)random_in(4, 9);
        light->cone = (float)random_in(0.5, 0.85);
    }
    surfaces = allocate(N, sizeof *surfaces);
    for (int i = 0; i < N; i++) {
        double x = 0.1 * (i % WIDTH - WIDTH / 2), y = 0.1 * (i / WIDTH - HEIGHT / 2);
        surfaces[i].position = (struct vec3){x, y, 10.5 + 0.7 * sin(x) * sin(y)};
        surfaces[i].normal = unit(0.7 * cos(x) * sin(y), 0.7 * sin(x) * cos(y), -1);
        surfaces[i].albedo = (float)random_in(0.3, 0.8);
        surfaces[i].gloss = (float)random_in(4, 24);
    }
    colour = allocate(N, sizeof *colour);
    return run(argc, argv, call, (struct result){'f', colour, 3 * N, .rel = 1e-4, .abs = 1e-5});
}
