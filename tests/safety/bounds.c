// A bound is only a bound: a loop may leave early, and its limit may be huge, negative or never met.
// RUN: %compare | FileCheck %s
#include "../vectorize/Inputs/fenced.h"

#include <limits.h>
#include <stdint.h>

enum { WIDTH = 64, ROWS = 400 };

// The arrays overlap, which a run-time check has to see whatever the limit.
#define COLUMN_SUMS(name, Limit, head, tail)                                                       \
    KERNEL name(int n, float *to, const float *from, Limit limit) {                                \
        for (int i = 0; i < n; i++) {                                                              \
            float sum = 0;                                                                         \
            Limit k = 0;                                                                           \
            head {                                                                                 \
                float value = from[(size_t)k * WIDTH + i];                                         \
                if (value < 0)                                                                     \
                    break;                                                                         \
                sum += value;                                                                      \
                k++;                                                                               \
            }                                                                                      \
            tail;                                                                                  \
            to[i] = sum;                                                                           \
        }                                                                                          \
    }
// CHECK-DAG: vectorized below_size
COLUMN_SUMS(below_size, size_t, while (k < limit), )
// CHECK-DAG: vectorized below_unsigned
COLUMN_SUMS(below_unsigned, unsigned, while (k < limit), )
// CHECK-DAG: vectorized below_long
COLUMN_SUMS(below_long, long, while (k < limit), )
// CHECK-DAG: vectorized until_long
COLUMN_SUMS(until_long, long, while (k != limit), )
COLUMN_SUMS(until_unsigned, unsigned, do, while (k != limit))
COLUMN_SUMS(until_size, size_t, do, while (k != limit))

// The product of the limit and the pitch wraps around to almost nothing.
// CHECK-DAG: vectorized pitched
KERNEL pitched(int n, float *to, const float *from, long limit, long pitch) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (long k = 0; k < limit && from[k * pitch + i] >= 0; k++)
            sum += from[k * pitch + i];
        to[i] = sum;
    }
}

// A narrow limit suggests that the sum fits a narrow lane.
#define BYTE_SUMS(name, Limit, start, test)                                                        \
    KERNEL name(int n, const uint8_t *restrict from, Limit limit, unsigned *restrict to) {         \
        for (int i = 0; i < n; i++) {                                                              \
            unsigned sum = 0;                                                                      \
            size_t k = start;                                                                      \
            for (const uint8_t *p = from + i; *p; p += WIDTH) {                                    \
                sum += *p;                                                                         \
                if (!(test))                                                                       \
                    break;                                                                         \
            }                                                                                      \
            to[i] = sum;                                                                           \
        }                                                                                          \
    }
// CHECK-DAG: vectorized negative_limit
BYTE_SUMS(negative_limit, signed char, 0, ++k < (size_t)limit)
// CHECK-DAG: vectorized countdown
BYTE_SUMS(countdown, uint8_t, limit, --k)
// CHECK-DAG: vectorized missed_limit
BYTE_SUMS(missed_limit, uint8_t, 1, ++k != limit)

// The counter starts past its bound, and leaves 32 bits behind.
#define WEIGHTS(name, step)                                                                        \
    KERNEL name(int n, const int *restrict start, int stop, const float *restrict from,            \
                float *restrict to) {                                                              \
        for (int i = 0; i < n; i++) {                                                              \
            float sum = 0;                                                                         \
            const float *p = from + i;                                                             \
            for (long k = start[i]; k != stop && *p >= 0; k += step, p += WIDTH)                   \
                sum += (float)k + (k < start[n - 1 - i]);                                          \
            to[i] = sum;                                                                           \
        }                                                                                          \
    }
// CHECK-DAG: vectorized weights_up
WEIGHTS(weights_up, 1)
// CHECK-DAG: vectorized weights_down
WEIGHTS(weights_down, -1)

static float floats[WIDTH * 14];

static float *fresh_floats(void) {
    for (int i = 0; i < WIDTH * 14; i++)
        floats[i] = i < WIDTH * 10 ? (float)(i % 7) : -1;
    return floats;
}

#define TRY(kernel, ...)                                                                           \
    kernel(WIDTH, fresh_floats() + WIDTH + 1, floats, __VA_ARGS__);                                \
    print_digest(#kernel, floats, sizeof floats)

int main(void) {
    const long limits[] = {0,  1,        5,        INT_MAX,      UINT_MAX, 1L << 56, (1L << 58) + 1,
                           -1, LONG_MAX, LONG_MIN, LONG_MIN + 1, -2};
    for (unsigned i = 0; i < sizeof limits / sizeof *limits; i++) {
        TRY(below_size, limits[i]);
        TRY(below_unsigned, limits[i]);
        TRY(below_long, limits[i]);
        TRY(until_long, limits[i]);
        TRY(until_unsigned, limits[i]);
        TRY(until_size, limits[i]);
        TRY(pitched, limits[i], WIDTH);
    }

    static uint8_t bytes[(ROWS + 1) * WIDTH];
    unsigned sums[WIDTH];
    for (int i = 0; i < ROWS * WIDTH; i++)
        bytes[i] = 255;
    for (int limit = -1; limit < 3; limit++) {
        negative_limit(WIDTH, bytes, (signed char)limit, sums);
        print_digest("negative_limit", sums, sizeof sums);
        countdown(WIDTH, bytes, (uint8_t)limit, sums);
        print_digest("countdown", sums, sizeof sums);
        missed_limit(WIDTH, bytes, (uint8_t)limit, sums);
        print_digest("missed_limit", sums, sizeof sums);
    }

    int highs[WIDTH], lows[WIDTH];
    float weights[WIDTH];
    for (int i = 0; i < WIDTH; i++)
        highs[i] = INT_MAX - i % 5, lows[i] = INT_MIN + i % 5;
    weights_up(WIDTH, highs, -1, fresh_floats(), weights);
    print_digest("weights_up", weights, sizeof weights);
    weights_down(WIDTH, lows, -1, fresh_floats(), weights);
    print_digest("weights_down", weights, sizeof weights);
}
