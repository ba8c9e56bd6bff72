#pragma omp declare simd uniform(limit) notinbranch
int halvings(int value, int limit) {
    int steps = 0;
    for (; value > limit; steps++)
        value /= 2;
    return steps;
}

float weigh(int count) {
    float __attribute__((annotate("scalar(range(0, 64))"))) weight = (float)(count & 63);
    float __attribute__((annotate("scalar()"))) result = weight * 0.25f + 1.5f;
    return result;
}

void note(int value);
int classify(int value) {
    if (value % 7 == 3)
        note(value);
    return value;
}
