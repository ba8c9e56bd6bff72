int total_and_last(int n, int m, const int *x, int *where) {
    int total = 0, last = -1;
#pragma omp simd reduction(+ : total) lastprivate(conditional : last)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            total += x[j * n + i];
        if (x[i] > 3)
            last = x[n + i];
    }
    *where = last;
    return total;
}

int first_negative(int n, const int *x) {
    for (int i = 0; i < n; i++)
        if (x[i] < 0)
            return i;
    return -1;
}
