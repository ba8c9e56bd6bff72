void kernel(int n, int *restrict a, const int *restrict b) {
    for (int i = 1; i < n; i++)
        a[i] = b[i] + b[i - 1];
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] * 3;
    for (int i = 1; i < n; i++)
        a[i] ^= b[i] >> 2;
}
