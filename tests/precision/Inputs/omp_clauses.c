// tolerance: 1e-5
// flags: -fopenmp
// Each clause and construct that precision tuning converts.
#include <math.h>
#include <stdio.h>

#define NOTE(text) __attribute__((annotate(text)))
#define KERNEL __attribute__((noinline)) static void

enum { N = 200 };
static volatile int dial = 3;
static float data[N] NOTE("scalar(range(-2, 2))");
static float out[24] NOTE("scalar()");
static double wide[2] NOTE("scalar()");

KERNEL kernel_reductions(void) {
    NOTE("scalar()") float sum = 1, most = -3, least = 3, product = 1.5F;
    NOTE("scalar()") double squares = 0;
    int count = 0;
#pragma omp parallel for reduction(+ : sum, squares, count) reduction(max : most)                  \
    reduction(min : least) schedule(guided)
    for (int i = 0; i < N; i++) {
        sum += data[i];
        squares += data[i] * data[i];
        count++;
        if (data[i] > most)
            most = data[i];
        least = fminf(least, data[i]);
    }
#pragma omp parallel for reduction(* : product) schedule(runtime)
    for (int i = 0; i < 12; i++)
        product *= 1 + data[i] / 8;
    out[0] = sum + count / 100;
    out[1] = most;
    out[2] = least;
    out[3] = product;
    wide[0] = squares / 16;
}

KERNEL kernel_array_reduction(void) {
    float bins[4] NOTE("scalar()") = {0};
#pragma omp parallel for reduction(+ : bins) schedule(static, 7)
    for (int i = 0; i < N; i++)
        bins[i % 4] += data[i];
    for (int i = 0; i < 4; i++)
        out[4 + i] = bins[i];
}

KERNEL kernel_privates(void) {
    NOTE("scalar()") float gain = data[5], scratch, last = 0;
    NOTE("scalar()") double offset = 0.25;
    float copy[N];
#pragma omp parallel for private(scratch) firstprivate(gain, offset) lastprivate(last) if (dial > 1)
    for (int i = 0; i < N; i++) {
        scratch = gain * data[i];
        copy[i] = last = scratch + offset;
    }
    out[8] = last + copy[17];
}

KERNEL kernel_sections(void) {
    NOTE("scalar()") float a = 1, b = 2, once = 0, scaled = 1;
    NOTE("scalar()") double total = 0;
#pragma omp parallel
    {
#pragma omp sections
        {
#pragma omp section
            a += data[0];
#pragma omp section
            b *= data[1];
        }
#pragma omp single
        once += a + b;
#pragma omp master
        out[9] = once;
        float own = 0;
#pragma omp for collapse(2) nowait
        for (int i = 0; i < 10; i++) {
            for (int j = 0; j < 2; j++) {
                own += data[2 * i + j];
#pragma omp atomic
                scaled *= 1.0625F;
#pragma omp atomic
                total -= data[i];
            }
        }
#pragma omp critical
        out[10] += own;
    }
    out[11] = scaled;
    wide[1] = total;
}

KERNEL kernel_tasks(void) {
    float sum NOTE("scalar()") = 0;
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < 20; i++) {
        float term = data[i] * 0.5F;
#pragma omp task if (i % 5)
        {
#pragma omp critical
            sum += term;
        }
    }
    out[12] = sum;
}

int main(void) {
    for (int i = 0; i < N; i++)
        data[i] = (float)((i * 37 + dial) % 101 - 50) / 26;
    kernel_reductions();
    kernel_array_reduction();
    kernel_privates();
    kernel_sections();
    kernel_tasks();
    for (int i = 0; i < 13; i++)
        printf("%.9g\n", out[i]);
    printf("%.9g\n%.9g\n", wide[0], wide[1]);
}
