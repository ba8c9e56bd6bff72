// Searches of one array give what the source gives, and read no block that it does not.
// RUN: %check_search
#include "Inputs/placed.h"

#include <ctype.h>
#include <math.h>

SEARCH to_delimiter(const char *s) {
    const char *p = s;
    while (*p && *p != '"' && *p != '\\') // vectorized
        p++;
    return p - s;
}

SEARCH to_either(const char *s, char c) {
    const char *p = s;
    while (*p && *p != c) // vectorized
        p++;
    return (p - s) * 256 + *p;
}

SEARCH identifier(const char *s, int n) {
    int i = 0;
    while (i < n && ((s[i] >= 'a' && s[i] <= 'z') || (s[i] >= 'A' && s[i] <= 'Z') || // vectorized
                     (s[i] >= '0' && s[i] <= '9') || s[i] == '_'))
        i++;
    return i;
}

SEARCH first_unknown(const char *s, int n) {
    for (int i = 0; i < n; i++) { // vectorized
        char c = s[i];
        if (c == 'a' || c == 'b' || c == 'q' || c == 'T')
            continue;
        return i;
    }
    return -1;
}

SEARCH trimmed(const char *s, size_t n) {
    while (n > 0 && (s[n - 1] == 'a' || s[n - 1] == 'b' || s[n - 1] == 'q')) // vectorized
        n--;
    return (long)n;
}

SEARCH top_word(const int *w, int n) {
    int i = n - 1;
    while (i >= 0 && w[i] > 0) // vectorized
        i--;
    return i;
}

// The index wraps around, and the search goes on from the start of the array.
SEARCH wrapping(const char *s, unsigned char i) {
    while (s[i] != '"') // vectorized
        i++;
    return i;
}

// The end is never met.
SEARCH uneven_end(const int *p, const int *end) {
    const int *start = p;
    while (p != end && *p > 0) // vectorized
        p++;
    return p - start;
}

SEARCH line_end(const char *s, size_t n) {
    for (size_t i = 0; i + 1 < n; i++) // vectorized
        if (s[i] == 'q' && s[i + 1] == '"')
            return (long)i;
    return -1;
}

// What follows the terminator is not there.
SEARCH comment_end(const char *s) {
    const char *p = s;
    while (*p && !(p[0] == 'q' && p[1] == 'b' && p[2] == '"')) // vectorized
        p++;
    return p - s;
}

SEARCH descent(const int *a, int n) {
    for (int i = 1; i < n; i++) // vectorized
        if (a[i] < a[i - 1])
            return i;
    return 0;
}

SEARCH far_from(const float *x, int n, float centre) {
    for (int i = 0; i < n; i++) // vectorized
        if (fabsf(x[i] - centre) > 1000)
            return i;
    return -1;
}

SEARCH transparent(const char *rgba, int n) {
    for (int i = 0; i < n; i++) // vectorized
        if (rgba[4 * i + 3] == '"')
            return i;
    return -1;
}

// The lanes of such a search are bytes, and this counter is of pixels.
SEARCH past_alpha(const char *rgba, int n) {
    for (int i = 0; i < n; i++)
        if (rgba[4 * i + 3] > 150 - i)
            return i;
    return -1;
}

SEARCH colour(const char *rgb, long n) {
    for (long i = 0; i < n; i++) // vectorized
        if (rgb[3 * i] == 'q' && rgb[3 * i + 1] == '"' && rgb[3 * i + 2] == 'a')
            return i;
    return -1;
}

// Unrolled by hand: alike, with one test that differs, and with a load ahead of its turn.
SEARCH by_pairs(const char *s) {
    for (const char *p = s;; p += 2) { // vectorized
        if (p[0] == '"')
            return p - s;
        if (p[1] == '"')
            return p - s + 1;
    }
}

SEARCH by_unlike_pairs(const char *s) {
    for (const char *p = s;; p += 2) { // vectorized
        if (p[0] == '"')
            return p - s;
        if (p[1] == '"' || p[1] == 'z')
            return p - s + 1;
    }
}

SEARCH by_swapped_pairs(const char *s) {
    for (const char *p = s;; p += 2) { // vectorized
        if (p[1] == '"')
            return p - s + 1;
        if (p[0] == '"')
            return p - s;
    }
}

SEARCH letters(const char *s) {
    const char *p = s;
    while (isalpha((unsigned char)*p) || *p == '.') // vectorized
        p++;
    return p - s;
}

SEARCH word(const char *s) {
    const char *p = s;
    while (*p && *p != '"' && !isspace((unsigned char)*p)) // vectorized
        p++;
    return p - s;
}

// Under Valgrind, a product of bytes would take in the unset one beside it.
SEARCH to_multiple(const unsigned char *s) {
    long i = 0;
    while (s[i] % 17 != 0) // vectorized
        i++;
    return i;
}

SEARCH to_product(const unsigned char *s, unsigned char factor) {
    long i = 0;
    while ((unsigned char)(s[i] * factor) != 3 * '"')
        i++;
    return i;
}

static const char is_special[128] = {[0] = 1, ['"'] = 1, ['z'] = 1};
SEARCH to_special(const char *s) {
    const char *p = s;
    while (!is_special[(int)*p]) // vectorized
        p++;
    return p - s;
}

unsigned stops[8];
SEARCH to_stop(const unsigned char *s, long n) {
    long i = 0;
    while (i < n && !(stops[s[i] >> 5] >> (s[i] & 31) & 1)) // vectorized
        i++;
    return i;
}

// Nothing says how long this table is.
SEARCH by_short_table(const unsigned char *s, const char *stays) {
    long i = 0;
    while (stays[s[i]])
        i++;
    return i;
}

struct cursor {
    const char *text;
    size_t at, length;
};

SEARCH advance(struct cursor *c) {
    while (c->at < c->length && c->text[c->at] != '"') // vectorized
        c->at++;
    return 0;
}

// The search runs into its own position, which holds the byte that it looks for only by then.
static long advance_into_itself(int n) {
    static struct {
        char text[LONGEST];
        struct cursor cursor;
        char more[LONGEST];
    } all;
    memset(&all, 'a', sizeof all);
    char *start = (char *)&all.cursor.at - '"' - 256 * (n > 100);
    all.cursor = (struct cursor){start, n % 20, 400};
    advance(&all.cursor);
    return (long)all.cursor.at;
}

int main(void) {
    static char text[4 * LONGEST], table[128];
    static int ints[LONGEST];
    static float floats[LONGEST];
    FILL(table, 128, i >= 'a');
    EACH_CASE(n, shift) {
        FILL(text, n, i + 1 < n ? "abq"[rand() % 3] : '"');
        const char *s = PLACED(0, text, n, shift);
        SHOW(to_delimiter(s));
        SHOW(to_either(s, '"'));
        SHOW(identifier(s, 1000) + identifier(s, n - 1));
        SHOW(first_unknown(s, 1000) + first_unknown(s, n - 1));
        SHOW(trimmed(s, n - 1));
        SHOW(line_end(s, n) + line_end(s, n - 1));
        SHOW(by_pairs(s) + by_unlike_pairs(s));
        SHOW(n % 2 ? 0 : by_swapped_pairs(s));
        SHOW(letters(s) + to_special(s));
        SHOW(word(s));
        SHOW(to_multiple((const unsigned char *)s));
        SHOW(to_product((const unsigned char *)s, 3 + 256 * n));
        stops[1] = 4, stops[3] = n % 5 ? 0 : 1 << ('q' & 31);
        SHOW(to_stop((const unsigned char *)s, 1000));
        SHOW(by_short_table((const unsigned char *)s, PLACED(1, table, 128, 0)));
        struct cursor cursor = {s, shift > 0 && shift < n ? shift : 0, n % 2 ? 1000 : n - 1};
        SHOW((advance(&cursor), cursor.at));

        text[n - 1] = n % 3 ? 0 : '"', text[n] = 0;
        SHOW(comment_end(PLACED(0, text, n + (n % 3 == 0), shift)));
        FILL(text, 256, i == n % 100 ? '"' : 'a');
        SHOW(wrapping(PLACED(0, text, 256, shift), 255 - n % 150));
        FILL(text, 4 * n, i % 4 < 3 || i + 1 == 4 * n ? '"' : 'a');
        SHOW(transparent(PLACED(0, text, 4 * n, shift), 1000));
        SHOW(past_alpha(PLACED(0, text, 4 * n, shift), n));
        FILL(text, 3 * n, i + 3 < 3 * n ? "aq\""[i % 3] : "q\"a"[i % 3]);
        SHOW(colour(PLACED(0, text, 3 * n, shift), 1000));
        SHOW(colour(PLACED(0, text, 3 * n - 3 + (n == 1), shift), n - 1));

        FILL(ints, n, i + 1 < n ? i + 1 : 0);
        const int *a = PLACED(0, ints, n, shift);
        SHOW(descent(a, n > 1 ? 1000 : 1) + descent(a, n - 1));
        SHOW(uneven_end(a, (const int *)((uintptr_t)a + 2 * n + 1)) + uneven_end(a, a + n - 1));
        FILL(ints, n, i);
        SHOW(top_word(PLACED(0, ints, n, shift) - 500, n + 500));
        FILL(floats, n, i + 1 < n ? i : 1e9);
        SHOW(far_from(PLACED(0, floats, n, shift), 1000, 3));
        if (!getenv("EXACT") && advance_into_itself(n) > '"' + 256)
            printf("ran past itself\n");
    }
}
