/* Prints what filter.c makes of a square wave. */
#include <stdio.h>

float filter(float sample);

int main(void) {
    for (int time = 0; time < 16; time++)
        printf("%.3f\n", filter(time < 8 ? 1.0f : -1.0f));
    return 0;
}
