/* Draws the Mandelbrot set. The picture goes to standard output, the time to standard error. */
#include <stdio.h>
#include <time.h>

enum { WIDTH = 1200, HEIGHT = 800, LIMIT = 255, REPEATS = 3 };

static unsigned char picture[HEIGHT][WIDTH];

static void draw_row(unsigned char *row, float imaginary) {
    /* Each pixel takes its own number of steps, so clang leaves this loop scalar. */
#pragma omp simd
    for (int x = 0; x < WIDTH; x++) {
        float real = -2.1f + x * (3.0f / WIDTH), re = 0.0f, im = 0.0f;
        int steps = 0;
        while (steps < LIMIT && re * re + im * im <= 4.0f) {
            float next = re * re - im * im + real;
            im = 2.0f * re * im + imaginary;
            re = next;
            steps++;
        }
        row[x] = (unsigned char)steps;
    }
}

int main(void) {
    double best = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        clock_t start = clock();
        for (int y = 0; y < HEIGHT; y++)
            draw_row(picture[y], -1.0f + y * (2.0f / HEIGHT));
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        if (repeat == 0 || seconds < best)
            best = seconds;
    }
    printf("P5 %d %d %d\n", WIDTH, HEIGHT, LIMIT);
    fwrite(picture, 1, sizeof picture, stdout);
    fprintf(stderr, "%f\n", best);
    return 0;
}
