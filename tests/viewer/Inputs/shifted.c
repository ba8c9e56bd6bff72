/* The loops of before.c on other lines and in another order, with a new one where the first was. */
void note(int);

void kernel(int n, int *restrict a, const int *restrict b) {
    for (int i = 1; i < n; i++)
        note(i);
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] * 3;
    for (int i = 1; i < n; i++)
        a[i] ^= b[i] >> 2;
    for (int i = 1; i < n; i++)
        a[i] = b[i] + b[i - 1];
}
