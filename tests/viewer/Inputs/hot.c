#include <math.h>

__attribute__((noinline)) float total(const float *a, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum / n;
}

__attribute__((noinline)) void shade(float *a, int rows, int n, double gamma) {
    for (int row = 0; row < rows; row++, a += n) {
        for (int i = 0; i < n; i++)
            a[i] *= 3;
        a[0] = (float)pow(a[0], gamma);
    }
}

void unused(int *a, int n) {
    for (int i = 1; i < n; i++)
        a[i] ^= a[i - 1];
}

int main(int count, char **words) {
    static float a[1000];
    shade(a, count, count + words[0][0], count);
    return total(a, count) > 0;
}
