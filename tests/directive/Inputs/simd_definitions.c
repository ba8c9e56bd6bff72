#include "simd_functions.h"

float plain(float v) {
    return v * v + 1;
}

int integer(int v) {
    return 1000 / v;
}

float mixed(float v, double wide, signed char narrow) {
    return (float)(v + 2 * wide + 4 * narrow);
}

double halves(int whole, float v) {
    return whole + 0.5 * v;
}

short shorts(short v, int wide) {
    return (short)(v - 3 * wide);
}

double long_result(double v) {
    return v / 4;
}

float looked_up(const float *table, int at, float gain) {
    return table[at] * gain;
}

void stored(int *to, int v) {
    *to = v + 1;
}

int stepped(const int *from, int step) {
    return *from + step;
}

int gathered(const int *from) {
    return from[0] - from[1];
}

int iterated(int v) {
    int steps = 0;
    for (; v > 1; steps++)
        v = v & 1 ? 3 * v + 1 : v / 2;
    return steps;
}

int recursive(int v) {
    return v < 2 ? v : recursive(v - 1) + 2 * recursive(v - 2);
}

__attribute__((weak)) int replaceable(int v) {
    return v ^ 5;
}
