#include <stdio.h>

enum { N = 101 };

void shift(int n, int m, float *a);
int longest(int n, const int *start, int *last);
void scatter(int n, const int *to, int *out);

int main(void) {
    float a[N];
    int to[N], out[N], last;
    for (int i = 0; i < N; i++)
        a[i] = i % 3, to[i] = i * 7 % N;
    shift(N, 2, a);
    scatter(N, to, out);
    int most = longest(N, to, &last);
    printf("%d %d\n", most, last);
    for (int i = 0; i < N; i++)
        printf("%a %d\n", a[i], out[i]);
    return 0;
}
