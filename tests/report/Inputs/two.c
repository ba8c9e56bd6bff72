void first(int n, int *a) {
    for (int i = 0; i < n; i++)
        a[i] += i;
    for (int i = 0; i < 2; i++)
        a[i] *= 3;
}

void second(int n, float *a) {
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1];
}
