#include "../harness.h"

struct pixel {
    uint8_t r, g, b, a;
};

void kernel(int n, float turn, float boost, const struct pixel *source, struct pixel *target);

enum { N = 50021 };
static struct pixel *source, *target;

static void call(void) {
    kernel(N, 0.8137f, 1.2713f, source, target);
}

int main(int argc, char **argv) {
    /* Patches of one colour with a little noise, as in a photograph. Some are grey. */
    source = allocate(N, sizeof *source);
    for (int i = 0; i < N;) {
        int r = random_u32() % 240, g = random_u32() % 240, b = random_u32() % 240;
        int grey = random_in(0, 1) < 0.1;
        for (int left = (int)random_in(2, 40); left > 0 && i < N; left--, i++) {
            source[i].r = r + random_u32() % 16;
            source[i].g = grey ? source[i].r : g + random_u32() % 16;
            source[i].b = grey ? source[i].r : b + random_u32() % 16;
            source[i].a = random_u32() % 256;
        }
    }
    target = allocate(N, sizeof *target);
    return run(argc, argv, call, (struct result){'B', target, N * sizeof *target, .abs = 1});
}
