/* A vendor's filter, with no annotation. version1.ranges was recorded from it: do not edit. */
#include <math.h>

typedef struct {
    float x, y, z, gain;
} Attitude;

static Attitude state = {0, 0, 1, 0.02F};

static void normalize(Attitude *a) {
    float scale = 1 / sqrtf(a->x * a->x + a->y * a->y + a->z * a->z);
    a->x *= scale;
    a->y *= scale;
    a->z *= scale;
}

/* The sum of a halving tree, as in a recursive transform. */
static void fold(float *v, int count) {
    for (int i = 0; i < count / 2; i++)
        v[i] = 0.5F * (v[i] + v[i + count / 2]);
    if (count > 2)
        fold(v, count / 2);
}

int attitude_step(const short *accelerations, int rate) {
    float samples[4];
    for (int i = 0; i < 4; i++)
        samples[i] = accelerations[i] * (1.0F / 8192);
    fold(samples, 4);
    float turn = rate * 1e-5F;
    Attitude next = state;
    next.x += turn * state.z + state.gain * (samples[0] - state.x);
    next.y += state.gain * (0.3F * samples[0] - state.y);
    next.z += state.gain * (1 - state.z) - turn * state.x;
    normalize(&next);
    state = next;
    return (int)(1e6F * (2 + atan2f(state.x, state.z)));
}
