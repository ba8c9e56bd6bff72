// Searches of arrays whose blocks do not line up, and of arrays that only some iterations read.
// RUN: %check_search
#include "Inputs/placed.h"

SEARCH compare(const unsigned char *a, const unsigned char *b) {
    const unsigned char *start = a;
    while (*a && *a == *b) // vectorized
        a++, b++;
    return (a - start) * 1000 + *a - *b;
}

SEARCH match_length(const unsigned char *a, const unsigned char *b, unsigned most) {
    unsigned length = 0;
    while (length < most && a[length] == b[length]) // vectorized
        length++;
    return length;
}

SEARCH compare_folded(const unsigned char *a, const unsigned char *b) {
    for (long i = 0;; i++) { // vectorized
        int x = a[i], y = b[i];
        x += x >= 'A' && x <= 'Z' ? 32 : 0;
        y += y >= 'A' && y <= 'Z' ? 32 : 0;
        if (x != y || !x)
            return i;
    }
}

// The second array ends one short of the first.
SEARCH first_then_second(const unsigned char *a, const unsigned char *b) {
    for (long i = 0;; i++) { // vectorized
        if (a[i] == 0)
            return i;
        if (b[i] == 0)
            return -i;
    }
}

SEARCH mirrored(const unsigned char *low, const unsigned char *high) {
    const unsigned char *start = low;
    while (low < high && *low == *high) // vectorized
        low++, high--;
    return low - start;
}

SEARCH order(const int *a, const int *b, int n) {
    for (int i = 0; i < n; i++) { // vectorized
        if (a[i] < b[i])
            return -i;
        if (a[i] > b[i])
            return i;
    }
    return 0;
}

SEARCH mixed_sizes(const short *a, const unsigned char *b, int n) {
    int i = 0;
    while (i < n && a[i] == b[i]) // vectorized
        i++;
    return i;
}

SEARCH three(const unsigned char *a, const unsigned char *b, const unsigned char *c) {
    long i = 0;
    while ((a[i] ^ b[i] ^ c[i]) == a[i]) // vectorized
        i++;
    return i;
}

// There are values only as far as the last active one.
SEARCH first_active(const unsigned char *active, const short *value, int n) {
    for (int i = 0; i < n; i++) { // vectorized
        if (active[i] == 2)
            return -2;
        if (active[i] && value[i] > 300)
            return i;
    }
    return -1;
}

// A lane that does not read `value` may leave before one that would.
SEARCH active_or_ended(const unsigned char *active, const short *value, const unsigned char *more) {
    for (long i = 0;; i++) {
        if (active[i] && value[i] > 300)
            return i;
        if (!more[i])
            return -i;
    }
}

int main(void) {
    static unsigned char bytes[2 * LONGEST], others[2 * LONGEST];
    static short shorts[LONGEST];
    static int ints[LONGEST];
    EACH_CASE(n, shift) {
        for (int second = 0; second < 2; second++) {
            int here = second ? shift : 0, there = second ? 0 : shift;
            FILL(bytes, n, i + 1 < n ? 'a' + rand() % 26 : 0);
            FILL(others, n, i + 1 < n ? bytes[i] : 'x');
            const unsigned char *a = PLACED(0, bytes, n, here), *b = PLACED(1, others, n, there);
            SHOW(compare(a, b) + compare(b, a) * 3);
            SHOW(match_length(a, b, -1U) + match_length(a, b, n - 1));
            SHOW(compare_folded(a, b));
            SHOW(three(a, b, PLACED(2, bytes, n, n % 32)));
            FILL(shorts, n, others[i]);
            SHOW(mixed_sizes(PLACED(2, shorts, n, there), a, 1000));
            SHOW(first_then_second(a, PLACED(1, others, n - (n > 1), there)));

            FILL(others, 2 * n, i < n ? bytes[i] : bytes[2 * n - 1 - i] + (i == n + n % 3 * 9));
            a = PLACED(0, others, 2 * n, here);
            SHOW(mirrored(a, a + 2 * n - 1));

            FILL(ints, n, i);
            const int *first = PLACED(0, ints, n, here);
            ints[n - 1] += n % 2 ? 1 : -1;
            SHOW(order(first, PLACED(1, ints, n, there), 1000));

            int present = n - n % 3 * n / 3;
            FILL(bytes, n, i < present && rand() % 9 < n % 5);
            FILL(shorts, n, i + 1 < n ? i : 400);
            const short *values = PLACED(1, shorts, present, there);
            SHOW(first_active(PLACED(0, bytes, n, here), values, n));
            FILL(bytes, n + 40, i == n - 1 ? 2 : i >= n ? 1 : bytes[i]);
            SHOW(first_active(PLACED(0, bytes, n + 40, here), values, 1000));
            FILL(others, n, i + 1 < n);
            bytes[n - 1] = 0;
            SHOW(active_or_ended(PLACED(0, bytes, n + 40, here), values, PLACED(2, others, n, 0)));
        }
    }
}
