// The standard library's searches, some of which it unrolls by hand.
// RUN: %check_search
#include "Inputs/placed.h"

#include <algorithm>
#include <cctype>
#include <iterator>

SEARCH find(const int *a, long n, int wanted) { // vectorized
    return std::find(a, a + n, wanted) - a;
}

SEARCH any_outside(const float *x, long n, float limit) { // vectorized
    return std::any_of(x, x + n, [limit](float v) { return v > limit || v < -limit; });
}

SEARCH blanks(const char *s, long n) { // vectorized
    return std::find_if_not(s, s + n, [](char c) { return c == ' ' || c == '\t'; }) - s;
}

SEARCH last_nonzero(const int *a, long n) { // vectorized
    std::reverse_iterator<const int *> first(a + n), last(a);
    return std::find_if(first, last, [](int v) { return v != 0; }) - first;
}

// In C++ these are calls.
#define IS(test) test##_at = std::find_if_not(s, s + n, [](unsigned char c) { return test(c); }) - s
SEARCH classes(const char *s, long n) { // vectorized
    long IS(isalnum), IS(isalpha), IS(isblank), IS(iscntrl), IS(isgraph), IS(islower);
    return isalnum_at + 3 * isalpha_at + 7 * isblank_at + 11 * iscntrl_at + 17 * isgraph_at +
           23 * islower_at;
}

SEARCH more_classes(const char *s, long n) { // vectorized
    long IS(isprint), IS(ispunct), IS(isspace), IS(isupper), IS(isxdigit);
    return isprint_at + 3 * ispunct_at + 7 * isspace_at + 11 * isupper_at + 17 * isxdigit_at;
}

SEARCH loud(const short *x, long n, int limit) { // vectorized
    return std::find_if(x, x + n, [limit](int v) { return abs(v) > limit; }) - x;
}

struct Pair {
    short key, value;
};

SEARCH by_key(const Pair *pairs, long n, int key) { // vectorized
    return std::find_if(pairs, pairs + n, [key](const Pair &p) { return p.key == key; }) - pairs;
}

SEARCH by_both(const Pair *pairs, long n) { // vectorized
    return std::find_if(pairs, pairs + n, [](const Pair &p) { return p.key > p.value; }) - pairs;
}

SEARCH mismatch(const short *a, const short *b, long n) { // vectorized
    return std::mismatch(a, a + n, b).first - a;
}

SEARCH sorted_until(const int *a, long n) { // vectorized
    return std::is_sorted_until(a, a + n) - a;
}

SEARCH repeated(const int *a, long n) { // vectorized
    return std::adjacent_find(a, a + n) - a;
}

int main() {
    static char text[LONGEST];
    static short pairs[2 * LONGEST];
    static short shorts[LONGEST];
    static int ints[LONGEST];
    static float floats[LONGEST];
    EACH_CASE(n, shift) {
        int at = n - 1 - rand() % 9 % n;
        FILL(ints, n, i == at ? i - 1 - n % 2 : i);
        const int *a = PLACED(0, ints, n, shift);
        SHOW(find(a, n, at + 1) + 1000 * find(a, n, -7));
        SHOW(sorted_until(a, n));
        SHOW(repeated(a, n));
        FILL(ints, n, i == n - at);
        SHOW(last_nonzero(PLACED(0, ints, n, shift), n));
        FILL(floats, n, i == at ? -500 : i);
        const float *x = PLACED(0, floats, n, shift);
        SHOW(any_outside(x, n, 400) + 2 * any_outside(x, n, 600) + 4 * any_outside(x, at, 400));
        FILL(text, n, i == at && n % 4 ? 'x' : " \t"[i % 2]);
        SHOW(blanks(PLACED(0, text, n, shift), n));
        FILL(text, n, i < at ? "aZ7 \t\n;f\1"[rand() % 2 * (n % 2) + (n + shift + 1) % 8] : rand());
        SHOW(classes(PLACED(0, text, n, shift), n));
        SHOW(more_classes(PLACED(0, text, n, shift), n));
        FILL(pairs, 2 * n, i == 2 * at ? 999 : i % 2 ? 998 + (i / 2 != at) : i);
        const Pair *p = (const Pair *)PLACED(0, pairs, 2 * n, shift);
        SHOW(by_key(p, n, 999) + 1000 * by_key(p, n, 998));
        SHOW(by_both(p, n));
        FILL(shorts, n, i);
        const short *first = PLACED(0, shorts, n, shift);
        SHOW(loud(first, n, at - 1) + 1000 * loud(first, n, -1));
        shorts[at] += n % 3;
        SHOW(mismatch(first, PLACED(1, shorts, n, 0), n));
    }
}
