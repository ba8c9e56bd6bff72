#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void count(const int *start, int *steps, int n, int bias) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int value = start[i] + bias, taken = 0;
        while (value > 1) {
            value /= 2;
            taken++;
        }
        steps[i] = taken;
    }
}

/* Each lane walks along a row of its own, to the very end of the allocation. */
__attribute__((noinline)) static void smooth(const float *rows, float *last, int n, int width) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float state = 0;
        for (int j = 0; j < width; j++)
            state = state / 2 + rows[(long)i * width + j];
        last[i] = state;
    }
}

/* Usage: halvings LENGTH TRIPS BIAS */
int main(int word_count, char **words) {
    if (word_count < 4)
        return 2;
    int length = atoi(words[1]), trips = atoi(words[2]), total = 0;
    int *start = malloc(length * sizeof *start), *steps = calloc(trips, sizeof *steps);
    float *rows = calloc(length * 7L, sizeof *rows), *last = calloc(length, sizeof *last);
    for (int i = 0; i < length; i++)
        start[i] = i;
    count(start, steps, trips, atoi(words[3]));
    smooth(rows, last, length, word_count + 3);
    for (int i = 0; i < trips; i++)
        total += steps[i] + (int)last[i];
    printf("total %d\n", total);
    free(start), free(steps), free(rows), free(last);
}
