// What a search carries to its exit takes in exactly the iterations that ran.
// RUN: %check_search
#include "Inputs/placed.h"

SEARCH lines(const char *s) {
    int count = 0;
    for (; *s; s++) // vectorized
        if (*s == '\n')
            count++;
    return count;
}

SEARCH code_points(const char *s) {
    long count = 0;
    for (; *s; s++) // vectorized
        count += (*s & 0xC0) != 0x80;
    return count;
}

// This count is looked at, so it is no mere total.
SEARCH line_start(const char *s, int line) {
    int count = 0, i = 0;
    for (; s[i] && count < line; i++) // vectorized
        count += s[i] == '\n';
    return count * 1000 + i;
}

SEARCH last_break(const char *s) {
    int last = -1;
    for (int i = 0; s[i]; i++) // vectorized
        if (s[i] == '\n')
            last = i;
    return last;
}

SEARCH last_of(const char *s, char c) {
    const char *last = s - 1, *p = s;
    for (; *p; p++) // vectorized
        if (*p == c)
            last = p + 1;
    return last - s;
}

SEARCH unescaped(const char *s) {
    char before = 0;
    long i = 0;
    for (; s[i] && (s[i] != '"' || before == '\n'); i++) // vectorized
        before = s[i];
    return i * 256 + before;
}

// A match before `from` is noted, and yet the search goes on.
SEARCH with_flag(const char *s, int n, int from) {
    int found = -1, i = 0;
    for (; i < n && found < from; i++) // vectorized
        if (s[i] == 0 || s[i] == 'x')
            found = i;
    return found * 1000 + i;
}

SEARCH sum_to_sentinel(const int *a) {
    int sum = 0, most = 0;
    for (int i = 0; a[i] != -1; i++) { // vectorized
        sum += a[i];
        most = a[i] > most ? a[i] : most;
    }
    return sum * 1000L + most;
}

SEARCH sum_while_below(const int *a, const int *b, int n) {
    int sum = 0;
    for (int i = 0; i < n && a[i] < b[i]; i++) // vectorized
        sum += a[i] * 3 + b[i];
    return sum;
}

SEARCH quantile(const int *weights, int n, int limit) {
    int sum = 0, i = 0;
    for (; i < n; i++) { // vectorized
        sum += weights[i];
        if (sum > limit)
            break;
    }
    return sum * 1000L + i;
}

SEARCH ordered_sum(const float *x) {
    float sum = 0;
    for (; *x >= 0; x++)
        sum += *x;
    return (long)(sum * 1e6);
}

int main(void) {
    static char text[LONGEST];
    static int ints[LONGEST];
    static float floats[LONGEST];
    EACH_CASE(n, shift) {
        FILL(text, n, i + 1 < n ? "ab\n\x80"[rand() % 4] : 0);
        for (int i = 1; i + 1 < n; i++)
            text[i] = text[i - 1] == '\n' || (i + 3 == n && n % 2) ? '"' : text[i];
        const char *s = PLACED(0, text, n, shift);
        SHOW(lines(s));
        SHOW(code_points(s));
        SHOW(line_start(s, n / 5));
        SHOW(last_break(s));
        SHOW(last_of(s, n % 7 ? 'a' : 'z'));
        SHOW(unescaped(s));
        FILL(text, n, i + 1 == n ? 0 : i == 29 || i == 70 ? 'x' : 'a');
        SHOW(with_flag(PLACED(0, text, n, shift), n, n % 3 * 40));

        int total = 0;
        FILL(ints, n, i + 1 < n ? rand() % 500 : -1);
        const int *a = PLACED(0, ints, n, shift);
        SHOW(sum_to_sentinel(a));
        FILL(ints, n, i + 1 < n ? a[i] + 1 + rand() % 9 : -1);
        SHOW(sum_while_below(a, PLACED(1, ints, n, n % 2 * 3), n % 3 ? 1000 : n - 1));
        FILL(ints, n, 1 + rand() % 9), total += ints[i];
        SHOW(quantile(PLACED(0, ints, n, shift), 1000, total - 1));
        FILL(floats, n, i + 1 < n ? rand() / 1e9 : -1);
        SHOW(ordered_sum(PLACED(0, floats, n, shift)));
    }
}
