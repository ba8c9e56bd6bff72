/* The ordinary loops that mutants are made from, adapted from the benchmarks and the tests.
 *
 * They keep to the C that syntax.py reads, and give each scalar a first value. A parameter's name
 * says what it is passed: see ROLES there. */
#include "mutant.h"

void matrix_vector(int n, int m, const float *a, const float *x, float *y) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++)
            sum += a[i * m + k] * x[k];
        y[i] = sum;
    }
}

void transposed_vector(int n, int m, const double *a, const double *x, double *y) {
    for (int j = 0; j < n; j++) {
        y[j] = 0;
        for (int k = 0; k < m; k++)
            y[j] += a[k * n + j] * x[k];
    }
}

void matrix_product(int rows, int n, int m, const float *a, const float *b, float *c) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < m; k++)
                sum += a[i * m + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

void fir(int n, int m, const float *signal, const float *weight, float *filtered) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++)
            sum += weight[k] * signal[i + k];
        filtered[i] = sum;
    }
}

void window_mean(int n, int m, const float *a, float *mean) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++)
            if (i >= k)
                sum += a[i - k];
        mean[i] = sum * 0.25f;
    }
}

void column_means(int n, int m, const double *data, double *mean) {
    for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < m; k++)
            sum += data[k * n + j];
        mean[j] = sum / m;
    }
}

void column_norms(int n, int m, const float *data, float *norm) {
    for (int j = 0; j < n; j++) {
        float squares = 0;
        for (int k = 0; k < m; k++) {
            float x = data[k * n + j];
            squares += x * x;
        }
        norm[j] = sqrtf(squares);
    }
}

void column_prefix(int n, int m, const int *a, int *sums) {
    for (int j = 0; j < n; j++) {
        int total = 0;
        for (int k = 0; k < m; k++) {
            total += a[k * n + j];
            sums[k * n + j] = total;
        }
    }
}

void column_recurrence(int n, int m, const float *inflow, float *level) {
    for (int c = 0; c < n; c++)
        for (int r = 1; r < m; r++)
            level[r * 160 + c] = 0.5f * level[(r - 1) * 160 + c] + inflow[r * 160 + c];
}

void column_brightness(int n, int m, const uint8_t *picture, unsigned *total) {
    for (int x = 0; x < n; x++) {
        unsigned sum = 0;
        for (int y = 0; y < m; y++)
            sum += picture[y * n + x];
        total[x] = sum;
    }
}

void stereo_cost(int n, int m, const uint8_t *left, const uint8_t *right, uint16_t *cost) {
    for (int x = 0; x < n; x++) {
        int sum = 0;
        for (int k = 0; k < m; k++) {
            int difference = left[x + k] - right[x + k];
            sum += difference < 0 ? -difference : difference;
        }
        cost[x] = sum;
    }
}

void count_above(int n, int m, int16_t level, const int16_t *samples, int *count) {
    for (int c = 0; c < n; c++) {
        int loud = 0;
        for (int t = 0; t < m; t++)
            loud += samples[t * 48 + c] > level;
        count[c] = loud;
    }
}

void smoothing(int n, int m, const float *gain, const float *input, float *output) {
    for (int c = 0; c < n; c++) {
        float state = 0;
        for (int t = 0; t < m; t++) {
            state = 0.75f * state + gain[c] * input[t * n + c];
            output[t * n + c] = state;
        }
    }
}

void horner(int n, int m, const float *coefficient, const float *x, float *y) {
    for (int i = 0; i < n; i++) {
        float at = x[i];
        float value = 0;
        for (int k = 0; k < m; k++)
            value = value * at + coefficient[k];
        y[i] = value;
    }
}

void newton_root(int n, int m, const double *square, double *root) {
    for (int i = 0; i < n; i++) {
        double a = square[i];
        double x = 1;
        for (int k = 0; k < m; k++)
            x = 0.5 * (x + a / x);
        root[i] = x;
    }
}

void dequantize(int n, int m, float growth, const int *count, float *amount) {
    for (int i = 0; i < n; i++) {
        float x = count[i];
        for (int k = 0; k < m; k++)
            x = x * growth + 1;
        amount[i] = x;
    }
}

void escape_time(int n, int m, float c, const float *from, int *time) {
    for (int i = 0; i < n; i++) {
        float z = from[i];
        int steps = 0;
        for (int k = 0; k < m; k++) {
            if (z * z > 4)
                break;
            z = z * z - c;
            steps++;
        }
        time[i] = steps;
    }
}

void nearest(int n, int m, const float *palette, const float *pixels, int *choice) {
    for (int i = 0; i < n; i++) {
        float least = 1000;
        int best = 0;
        for (int k = 0; k < m; k++) {
            float distance = fabsf(pixels[i] - palette[k]);
            if (distance < least) {
                least = distance;
                best = k;
            }
        }
        choice[i] = best;
    }
}

void potential(int n, int m, const float *source, const float *at, float *field) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            float dx = at[2 * i] - source[k];
            float dy = at[2 * i + 1];
            sum += 1 / (dx * dx + dy * dy + 0.5f);
        }
        field[i] = sum;
    }
}

void encipher(int n, int m, const unsigned *key, const unsigned *plain, unsigned *cipher) {
    for (int i = 0; i < n; i++) {
        unsigned left = plain[2 * i];
        unsigned right = plain[2 * i + 1];
        for (int k = 0; k < m; k++) {
            left += (right << 4 ^ right >> 5) + key[k & 3];
            right += left;
        }
        cipher[2 * i] = left;
        cipher[2 * i + 1] = right;
    }
}

void checksums(int n, int m, const uint8_t *text, unsigned *hash) {
    for (int i = 0; i < n; i++) {
        unsigned h = 17;
        for (int k = 0; k < m; k++)
            h = (h ^ text[k * n + i]) * 31;
        hash[i] = h;
    }
}

void chosen_rows(int n, int m, const int *index, const float *table, float *out) {
    for (int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < m; k++)
            sum += table[index[k] * n + j];
        out[j] = sum;
    }
}

void best_path(int n, int m, const int *score, const int *transition, int *next) {
    for (int to = 0; to < n; to++) {
        int best = -1000;
        for (int from = 0; from < m; from++) {
            int path = score[from] + transition[from * n + to];
            if (path > best)
                best = path;
        }
        next[to] = best;
    }
}

void shares(int n, int m, const int *amount, const int *parties, int *share) {
    for (int i = 0; i < n; i++) {
        int left = amount[i];
        for (int k = 0; k < m; k++)
            left -= left / (parties[k] | 1);
        share[i] = left;
    }
}

/* Rarer: Weft vectorizes fewer mutants of the rest, so they are chosen less often. */

void blur_with_borders(int n, int m, const uint8_t *line, uint8_t *blurred) {
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int k = 0; k < m; k++) {
            int at = i + k - 2;
            sum += line[at < 0 ? 0 : at >= n ? n - 1 : at];
        }
        blurred[i] = sum >> 3;
    }
}

void digit_sums(int n, const unsigned *number, int *digits) {
    for (int i = 0; i < n; i++) {
        unsigned x = number[i];
        int sum = 0;
        while (x > 0) {
            sum += x % 10;
            x /= 10;
        }
        digits[i] = sum;
    }
}

void common_divisors(int n, const int *first, const int *second, int *divisor) {
    for (int i = 0; i < n; i++) {
        int a = first[i];
        int b = second[i];
        while (b != 0) {
            int rest = a % b;
            a = b;
            b = rest;
        }
        divisor[i] = a;
    }
}

void name_hashes(int n, const int *start, const uint8_t *text, unsigned *hash) {
    for (int i = 0; i < n; i++) {
        unsigned h = 17;
        for (int at = start[i]; at < start[i + 1]; at++)
            h = (h ^ text[at]) * 16777619;
        hash[i] = h;
    }
}

void ragged_columns(int n, const int *length, const float *a, float *total) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < length[i]; k++)
            sum = sum * 0.5f + a[k * n + i];
        total[i] = sum;
    }
}

double total_energy(int n, int m, const double *x, const double *centre) {
    double total = 0;
    for (int i = 0; i < n; i++) {
        double energy = 0;
        for (int k = 0; k < m; k++)
            energy += centre[k] / (1 + x[i] * x[i] + k);
        total += energy;
    }
    return total;
}

void cell_areas(int n, const int *index, const double *x, const double *y, double *area) {
    for (int i = 0; i < n; i++) {
        double u[3];
        double v[3];
        for (int k = 0; k < 3; k++) {
            u[k] = x[index[3 * i + k]];
            v[k] = y[index[3 * i + k]];
        }
        double twice = (u[1] - u[0]) * (v[2] - v[0]) - (u[2] - u[0]) * (v[1] - v[0]);
        if (twice > 16)
            fail_with(i);
        area[i] = twice / (1 + u[0] * u[0] + v[0] * v[0]);
    }
}

void transpose(int n, int m, const float *from, float *to) {
    for (int r = 0; r < m; r++)
        for (int c = 0; c < n; c++)
            to[c * m + r] = from[r * n + c];
}

void brighten(int rows, int n, int gain, const uint8_t *picture, uint8_t *bright) {
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < n; x++) {
            int value = picture[y * n + x] + gain;
            bright[y * n + x] = value > 255 ? 255 : value;
        }
}

int find(int n, int key, const int *a) {
    for (int i = 0; i < n; i++)
        if (a[i] == key)
            return i;
    return -1;
}

long mismatch(long n, const uint8_t *a, const uint8_t *b) {
    long same = 0;
    for (long i = 0; i < n; i++) {
        if (a[i] > b[i] + 17)
            break;
        same++;
    }
    return same;
}

int position_of_least(int n, const float *a) {
    float least = 1000;
    int where = -1;
    for (int i = 0; i < n; i++)
        if (a[i] < least) {
            least = a[i];
            where = i;
        }
    return where;
}

int last_match(int n, const int *coefficient) {
    int last = -1;
    for (int i = 0; i < n; i++)
        if (coefficient[i] > 9)
            last = i;
    return last;
}

void knapsack_row(int n, int m, const int16_t *value, const int16_t *old, int16_t *best) {
    for (int room = 0; room < n; room++)
        if (room >= m)
            best[room] = old[room - m] + value[0];
}

void translate(int n, float dx, float dy, float dz, float *point) {
    for (int i = 0; i < n; i++) {
        point[3 * i] += dx;
        point[3 * i + 1] += dy;
        point[3 * i + 2] += dz;
    }
}

void mix(int n, const uint8_t *wet, uint8_t *dry) {
    for (int i = 0; i < n; i++)
        dry[i] += wet[i];
}
