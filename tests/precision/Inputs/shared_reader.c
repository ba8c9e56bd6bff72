#include <stdio.h>
#include <stdlib.h>

static float parsed(const char *text) {
    float sum = 0;
    for (int i = 0; i < 2; i++)
        sum += strtof(text, NULL);
    return sum;
}

int main(void) {
    float pascals = parsed("50662.5"), slope = parsed("0.00123");
    printf("values %.9g %.9g\n", pascals * 0.01F + 3, slope * slope * 7 + slope);
}
