#include <stdio.h>

extern float gains[4];
float smooth(const float *x, int which);

int main(void) {
    float x[2] = {0.5F, -0.25F};
    gains[1] = 0.75F;
    smooth(x, 1);
    printf("%.4f %g\n", smooth(x, 2), gains[3]);
#ifdef __TAFFO__
    puts("tuned");
#endif
}
