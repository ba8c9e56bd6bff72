/* Feeds attitude.c. The argument scales the data. */
#include <stdio.h>
#include <stdlib.h>

int attitude_step(const short *accelerations, int rate);

int main(int count, char **words) {
    int size = count > 1 ? atoi(words[1]) : 1;
    unsigned noise = (unsigned)size;
    for (int t = 0; t < 2000; t++) {
        short accelerations[4];
        for (int i = 0; i < 4; i++) {
            noise = noise * 1664525 + 1013904223;
            accelerations[i] = (short)(size * (t % 400 - 200 + (int)(noise >> 26)));
        }
        int angle = attitude_step(accelerations, size * (t % 90 - 40));
        if (t % 100 == 99)
            printf("angle %d\n", angle);
    }
}
