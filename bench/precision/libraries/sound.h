/* What the programs here share. The first argument says how often the library is called, and the
 * second picks the sound: its pitch, its loudness and its noise. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 256 };

static volatile short sound[LENGTH];

static inline int triangle(int phase) {
    return abs(phase % 2048 - 1024) - 512;
}

/* Returns the count of repeats. */
static inline int make_sound(char **argv) {
    int choice = atoi(argv[2]);
    unsigned noise = (unsigned)choice;
    for (int i = 0; i < LENGTH; i++) {
        noise = noise * 1664525U + 1013904223U;
        int tones = 2 * triangle(i * (40 + 13 * choice)) + triangle(i * (300 + 71 * choice));
        sound[i] = (short)((8 + choice % 8) * (tones + (int)(noise >> 24) - 128));
    }
    return atoi(argv[1]);
}
