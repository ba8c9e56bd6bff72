/* More originals: everyday innermost loops, a few spellings of each kind. The first word of a name
 * is its kind, for `run.py --only`. They keep to the same rules as originals.c. */
#include "mutant.h"

int filter_above(int len, float level, const float *a, float *out) {
    int kept = 0;
    for (int i = 0; i < len; i++)
        if (a[i] > level) {
            out[kept] = a[i];
            kept++;
        }
    return kept;
}

size_t filter_in_place(size_t len, uint8_t blank, uint8_t *text) {
    size_t kept = 0;
    for (size_t i = 0; i < len; i++) {
        uint8_t c = text[i];
        if (c == blank || c == 0)
            continue;
        text[kept] = c;
        kept++;
    }
    return kept;
}

int filter_without_branch(int len, int level, const int *a, int *chosen) {
    int kept = 0;
    for (int i = 0; i < len; i++) {
        chosen[kept] = i;
        kept += a[i] < level;
    }
    return kept;
}

long filter_through_pointer(long len, const uint8_t *valid, const double *a, double *out) {
    double *to = out;
    for (long i = 0; i < len; i++)
        if (valid[i]) {
            to[0] = a[i];
            to += 1;
        }
    return to - out;
}

void filter_to_both_sides(int len, int pivot, const int *a, int *low, int *high) {
    int lows = 0;
    int highs = 0;
    for (int i = 0; i < len; i++)
        if (a[i] < pivot) {
            low[lows] = a[i];
            lows++;
        } else {
            high[highs] = a[i];
            highs++;
        }
}

int filter_until_full(int len, int n, const int16_t *a, int16_t *out, int *where) {
    int kept = 0;
    for (int i = 0; i < len; i++)
        if (a[i] != a[i + 1]) {
            out[kept] = a[i];
            where[kept] = i;
            kept++;
            if (kept == n)
                break;
        }
    return kept;
}

int filter_reversed(int len, const uint8_t *present, const float *packed, float *out) {
    int used = 0;
    for (int i = 0; i < len; i++)
        if (present[i] > 3) {
            out[i] = packed[used];
            used++;
        } else {
            out[i] = 0;
        }
    return used;
}

void rare_log(int len, float level, const float *a, float *out) {
    for (int i = 0; i < len; i++) {
        float x = a[i] * 0.5f;
        if (x > level) {
            note(i);
            x = level;
        }
        out[i] = x;
    }
}

unsigned rare_repair(int len, int m, int *a) {
    unsigned sum = 0;
    for (int i = 0; i < len; i++) {
        if (a[i] <= 0)
            poke(a[i + m]);
        sum += a[i];
    }
    return sum;
}

void rare_new_level(int len, const int *a, int *out) {
    for (int i = 0; i < len; i++) {
        out[i] = a[i] ^ level_now();
        if (a[i] > level_now())
            change_level();
    }
}

void collide_histogram(size_t len, const uint8_t *text, unsigned *bins) {
    for (size_t i = 0; i < len; i++)
        bins[text[i]]++;
}

void collide_deposit(int len, const float *at, const float *charge, float *grid) {
    for (int i = 0; i < len; i++) {
        float x = at[i] * 4;
        int cell = (int)x;
        float share = x - cell;
        grid[cell] += charge[i] * (1 - share);
        grid[cell + 1] += charge[i] * share;
    }
}

void collide_classes(int len, const int *index, const double *x, double *sum, int *members) {
    for (int i = 0; i < len; i++)
        if (x[i] > 0) {
            sum[index[i]] += x[i] * x[i];
            members[index[i]]++;
        }
}

void collide_greatest(int len, const unsigned *key, const int16_t *a, int16_t *top) {
    for (int i = 0; i < len; i++) {
        unsigned slot = key[i] * 2654435761u >> 28;
        if (a[i] > top[slot])
            top[slot] = a[i];
    }
}

void collide_ranks(int len, const int *index, int *next, int *rank) {
    for (int i = 0; i < len; i++) {
        rank[i] = next[index[i]];
        next[index[i]]++;
    }
}

size_t search_end(const uint16_t *string) {
    size_t i = 0;
    while (string[i])
        i++;
    return i;
}

long search_delimiter(uint8_t quote, const uint8_t *string) {
    const uint8_t *p = string;
    while (p[0] && p[0] != quote && p[0] != 10 && p[0] != 255)
        p += 1;
    return p - string;
}

int search_past_class(const int8_t *string) {
    for (int i = 0;; i++) {
        int8_t c = string[i];
        if (!((c >= 1 && c <= 18) || c >= 97 || c == 20))
            return i;
    }
}

int search_backwards(int len, uint8_t slash, const uint8_t *text) {
    for (int i = len - 1; i >= 0; i--)
        if (text[i] == slash || text[i] == 0)
            return i;
    return -1;
}

long search_back_unbounded(const int *string) {
    const int *p = string;
    while (p[-1] > 0)
        p += -1;
    return string - p;
}

int search_difference(const uint8_t *string, const uint8_t *other) {
    for (size_t i = 0;; i++)
        if (string[i] != other[i] || string[i] == 0)
            return string[i] - other[i];
}

int search_common_prefix(int len, const int16_t *a, const int16_t *b) {
    int i = 0;
    while (i < len && a[i] == b[i])
        i++;
    return i;
}

int search_pair(int len, const uint8_t *text) {
    for (int i = 0; i < len; i++)
        if (text[i] <= 13 && text[i + 1] == 0)
            return i;
    return len;
}

long search_unrolled(long len, int key, const int *a) {
    const int *p = a;
    for (long trips = len >> 2; trips > 0; trips--) {
        if (p[0] == key)
            return p - a;
        if (p[1] == key)
            return p - a + 1;
        if (p[2] == key)
            return p - a + 2;
        if (p[3] == key)
            return p - a + 3;
        p += 4;
    }
    return -1;
}

int search_any(int len, double level, const double *a) {
    for (int i = 0; i < len; i++)
        if (!(a[i] < level))
            return 1;
    return 0;
}

void search_and_copy(const uint8_t *string, uint8_t *out) {
    for (int i = 0;; i++) {
        out[i] = string[i];
        if (string[i] == 0)
            break;
    }
}

void reload_bound(const int *extent, uint8_t key, const uint8_t *a, uint8_t *out) {
    for (int i = 0; i < extent[0]; i++)
        out[i] = a[i] & key;
}

void reload_bound_and_key(const size_t *extent, const int *key, uint8_t *text) {
    for (size_t i = 0; i < extent[0]; i++)
        text[i] &= key[0];
}

void reload_count(int len, const uint8_t *a, int *extent, uint8_t *out) {
    for (int i = 0; i < len; i++)
        if (a[i] > 9) {
            out[extent[0]] = a[i];
            extent[0]++;
        }
}

void root_of_each(int len, const double *a, double *out) {
    for (int i = 0; i < len; i++)
        out[i] = sqrt(a[i]);
}

void root_if_real(int len, const float *b, const float *c, float *out) {
    for (int i = 0; i < len; i++) {
        float square = b[i] * b[i] - c[i];
        out[i] = square >= 0 ? sqrtf(square) - b[i] : 0;
    }
}

void complex_products(int len, const float *a, const float *b, float *out) {
    for (int i = 0; i < len; i++) {
        float_pair z = pair_of_floats(a[2 * i], a[2 * i + 1]);
        z *= pair_of_floats(b[2 * i], b[2 * i + 1]);
        out[2 * i] = real_part(z);
        out[2 * i + 1] = imaginary_part(z);
    }
}

void complex_rotation(int len, double c, double s, double *re, double *im) {
    for (int i = 0; i < len; i++) {
        double_pair z = pair_of_doubles(re[i], im[i]) * pair_of_doubles(c, s);
        re[i] = real_part(z);
        im[i] = imaginary_part(z);
    }
}

unsigned prefix_before(int len, const unsigned *a, unsigned *offset) {
    unsigned total = 0;
    for (int i = 0; i < len; i++) {
        unsigned x = a[i];
        offset[i] = total;
        total += x;
    }
    return total;
}

void prefix_in_place(size_t len, uint8_t *a) {
    for (size_t i = 1; i < len; i++)
        a[i] += a[i - 1];
}

void prefix_greatest(int len, const int *a, int *out) {
    int top = 0;
    for (int i = 0; i < len; i++) {
        top = a[i] > top ? a[i] : top;
        out[i] = top;
    }
}

int saturate_both_ways(int len, const int16_t *a) {
    int16_t sum = 0;
    for (int i = 0; i < len; i++) {
        int next = sum + a[i];
        sum = next > 32767 ? 32767 : next < -32768 ? -32768 : next;
    }
    return sum;
}

unsigned saturate_on_carry(int len, const unsigned *a) {
    unsigned sum = 0;
    for (int i = 0; i < len; i++) {
        unsigned next = sum + a[i];
        sum = next < sum ? 4294967295u : next;
    }
    return sum;
}

int saturate_at_cap(int len, int n, const uint8_t *a) {
    int sum = 0;
    for (int i = 0; i < len; i++) {
        sum += a[i];
        if (sum > 100 * n)
            sum = 100 * n;
    }
    return sum;
}

size_t count_others(size_t len, uint8_t key, const uint8_t *text) {
    size_t others = 0;
    for (size_t i = 0; i < len; i++)
        others += text[i] != key;
    return others;
}

int count_two_kinds(int len, const int8_t *a, const int8_t *b) {
    int same = 0;
    uint16_t large = 0;
    for (int i = 0; i < len; i++) {
        if (a[i] == b[i])
            same++;
        if (a[i] > 2)
            large += 3;
    }
    return same - large;
}

int extreme_of_three(int len, const int *a, const int *b) {
    int least = 1000;
    for (int i = 0; i < len; i++) {
        least = a[i] < least ? a[i] : least;
        least = least < b[i] ? least : b[i];
    }
    return least;
}

float extreme_real(int len, const float *a) {
    float top = a[0];
    for (int i = 1; i < len; i++)
        if (a[i] > top)
            top = a[i];
    return top;
}

void extreme_both(int len, const double *a, double *range) {
    double low = 1;
    double high = -1;
    for (int i = 0; i < len; i++) {
        low = low < a[i] ? low : a[i];
        high = a[i] >= high ? a[i] : high;
    }
    range[0] = low;
    range[1] = high;
}

float extreme_magnitude(int len, const float *a) {
    float peak = 0;
    for (int i = 0; i < len; i++)
        peak = fmaxf(peak, fabsf(a[i]));
    return peak;
}

int extreme_position(int len, const float *a) {
    int best = 0;
    for (int i = 1; i < len; i++)
        if (a[i] > a[best])
            best = i;
    return best;
}

long extreme_last_position(long len, const uint8_t *a) {
    uint8_t least = 255;
    long where = -1;
    for (long i = 0; i < len; i++)
        if (a[i] <= least) {
            least = a[i];
            where = i;
        }
    return where;
}

int dot_mixed_bytes(int len, const uint8_t *a, const int8_t *b) {
    int sum = 0;
    for (int i = 0; i < len; i++)
        sum += a[i] * b[i];
    return sum;
}

unsigned dot_signed_bytes(int len, int8_t zero, const int8_t *a, const int8_t *b) {
    unsigned sum = 0;
    for (int i = 0; i < len; i++)
        sum += (a[i] - zero) * b[i];
    return sum;
}

long dot_shorts(int len, const int16_t *a, const int16_t *b) {
    long sum = 0;
    for (int i = 0; i < len; i++)
        sum += a[i] * b[i];
    return sum;
}

void fixed_rounded(int len, const int16_t *a, const int16_t *b, int16_t *out) {
    for (int i = 0; i < len; i++)
        out[i] = (a[i] * b[i] + 16384) >> 15;
}

void fixed_saturated(int len, const int16_t *a, const int16_t *b, int16_t *out) {
    for (int i = 0; i < len; i++) {
        int product = (a[i] * b[i] + 16384) >> 15;
        out[i] = product > 32767 ? 32767 : product < -32768 ? -32768 : product;
    }
}

void fixed_wide(int len, const int *a, const int *b, int *out) {
    for (int i = 0; i < len; i++) {
        long product = ((long)a[i] * b[i] + 1073741824) >> 31;
        out[i] = product > 2147483647 ? 2147483647 : product;
    }
}

void store_opaque(int len, uint8_t clear, const uint8_t *sprite, uint8_t *screen) {
    for (int i = 0; i < len; i++)
        if (sprite[i] != clear)
            screen[i] = sprite[i];
}

void store_clipped(size_t len, int16_t level, int16_t *a) {
    for (size_t i = 0; i < len; i++)
        if (a[i] > level)
            a[i] = level;
}

void index_upwind(int len, const float *wind, const float *a, float *out) {
    for (int i = 1; i < len; i++) {
        int from = wind[i] > 0 ? i - 1 : i + 1;
        out[i] = wind[i] * (a[i] - a[from]);
    }
}

void index_periodic(int len, const double *a, double *out) {
    for (int i = 0; i < len; i++)
        out[i] = a[(i + 1) % len] - a[i == 0 ? len - 1 : i - 1];
}

int index_ring(int len, int n, int m, const int16_t *a, int16_t *ring) {
    int at = m;
    for (int i = 0; i < len; i++) {
        ring[at] = a[i];
        at++;
        if (at >= n)
            at = 0;
    }
    return at;
}

void index_rotated(int len, int n, const int *a, int *out) {
    for (int i = 0; i < len; i++) {
        int at = i + n;
        if (at >= len)
            at -= len;
        out[i] = a[at];
    }
}

void goto_shared_arm(int len, const float *a, const float *b, float *out) {
    for (int i = 0; i < len; i++)
        if (a[i] > 0) {
            if (b[i] > 1)
                goto plain;
            out[i] = a[i] * b[i];
        } else {
            out[i] = b[i];
        plain:
            out[i] += a[i];
        }
}

int last_match_and_value(int len, int16_t key, const int16_t *a, const float *b, float *out) {
    int last = -1;
    float value = 0;
    for (int i = 0; i < len; i++)
        if (a[i] == key) {
            last = i;
            value = b[i];
        }
    out[0] = value;
    return last;
}

void error_before_store(int len, const int *a, uint8_t *out) {
    for (int i = 0; i < len; i++) {
        if (a[i] < 0)
            fail_with(i);
        out[i] = a[i];
    }
}

unsigned error_guards_table(size_t len, size_t n, const int *index, const unsigned *table) {
    unsigned sum = 0;
    for (size_t i = 0; i < len; i++) {
        if (i >= 8 * n || index[i] >= n)
            fail_with(sum);
        sum += table[index[i]];
    }
    return sum;
}

void watch_resample(int len, float scale, const float *a, float *out) {
    for (int i = 0; i < len; i++) {
        float place = (float)i * 0.75f;
        int at = (int)place;
        float rest = place - (float)at;
        out[i] = (a[at] + rest * (a[at + 1] - a[at])) * scale;
    }
}

void watch_causal_filter(int n, int m, const float *a, const float *x, float *y) {
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int k = 0; k < m; k++)
            y[i] += x[k] * a[(int)((float)(i + k) * 0.5f)];
    }
}

float sequence_of_steps(int n, int m, float scale, const float *a, float *y) {
    float level = 0;
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++)
            sum = sum * level + a[k];
        y[i] = sum;
        level = level * 0.5f + scale;
    }
    return level;
}

void steps_of_three(size_t len, const uint8_t *a, uint8_t *out) {
    for (size_t i = 0; i < len; i += 3)
        out[i / 3] = a[i] + a[i + 1] * 2;
}

int room_until_flushed(int len, int n, const int *a, int *out) {
    int filled = 0;
    for (int i = 0; i < len; i++) {
        if (filled >= n) {
            note(out[0]);
            filled = 0;
        }
        out[filled] = a[i] * 3;
        filled++;
    }
    return filled;
}
