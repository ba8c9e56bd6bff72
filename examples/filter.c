/* A low-pass filter, annotated so that -fprecision-tuning turns it into fixed point. */
enum { TAPS = 8 };

static const float weights[TAPS] __attribute__((annotate("scalar()"))) = {
    0.02f, 0.07f, 0.17f, 0.24f, 0.24f, 0.17f, 0.07f, 0.02f};
static float recent[TAPS] __attribute__((annotate("scalar(range(-1, 1))")));

float filter(float sample __attribute__((annotate("scalar(range(-1, 1))")))) {
    for (int k = TAPS - 1; k > 0; k--)
        recent[k] = recent[k - 1];
    recent[0] = sample;

    float sum __attribute__((annotate("target('sum') scalar()"))) = 0;
    for (int k = 0; k < TAPS; k++)
        sum += weights[k] * recent[k];
    return sum;
}
