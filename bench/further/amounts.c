/* Sums of money in cents, parsed from a column of text such as "-12,345.6". Bad ones are flagged.
 * Kind: bytes at a stride; a state machine with a divergent switch, and several ways out. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FIELD 16 /* A shorter text ends with a zero byte. */

static inline bool parse(const char *text, int64_t *cents) {
    int64_t value = 0;
    int digits = 0, decimals = -1;
    bool negative = false;
    for (int k = 0; k < FIELD && text[k] != '\0'; k++) {
        switch (text[k]) {
        case ' ':
        case ',':
            continue;
        case '-':
            if (negative || digits > 0)
                return false;
            negative = true;
            break;
        case '.':
            if (decimals >= 0)
                return false;
            decimals = 0;
            break;
        default:
            if (text[k] < '0' || text[k] > '9' || decimals == 2)
                return false;
            value = 10 * value + (text[k] - '0');
            digits++;
            if (decimals >= 0)
                decimals++;
        }
    }
    if (digits == 0)
        return false;
    value *= decimals == 2 ? 1 : decimals == 1 ? 10 : 100;
    *cents = negative ? -value : value;
    return true;
}

void kernel(size_t n, const char *restrict column, int64_t *restrict cents) {
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        if (!parse(column + i * FIELD, &cents[i]))
            cents[i] = INT64_MIN;
}
