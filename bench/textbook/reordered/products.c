/* Products, as libraries and applications write them. */
#include "nests.h"

/* C becomes alpha A B + beta C. */
void scaled_product(int rows, int columns, int depth, double alpha, const double *a, int lda,
                    const double *b, int ldb, double beta, double *c, int ldc) {
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++)
            c[i * ldc + j] *= beta;
        for (int k = 0; k < depth; k++) {
            double scaled = alpha * a[i * lda + k];
            for (int j = 0; j < columns; j++)
                c[i * ldc + j] += scaled * b[k * ldb + j];
        }
    }
}

/* The second moments of some samples, one sample after another. */
void outer_products(size_t samples, size_t features, const float *x, float *moments) {
    for (size_t s = 0; s < samples; s++)
        for (size_t i = 0; i < features; i++)
            for (size_t j = 0; j < features; j++)
                moments[i * features + j] += x[s * features + i] * x[s * features + j];
}

/* The cheapest journey of two legs between each pair of towns. */
void two_legs(int n, const int first[n][n], const int second[n][n], int fare[n][n]) {
    for (int from = 0; from < n; from++)
        for (int to = 0; to < n; to++) {
            int best = first[from][0] + second[0][to];
            for (int via = 1; via < n; via++)
                if (first[from][via] + second[via][to] < best)
                    best = first[from][via] + second[via][to];
            fare[from][to] = best;
        }
}

void quantized_layer(int batch, int inputs, int outputs, const uint8_t *x, const int8_t *weight,
                     int32_t *y) {
    for (int sample = 0; sample < batch; sample++)
        for (int out = 0; out < outputs; out++) {
            int32_t sum = 0;
            for (int in = 0; in < inputs; in++)
                sum += x[sample * inputs + in] * weight[in * outputs + out];
            y[sample * outputs + out] = sum;
        }
}

/* The lower half of C loses A times its transpose. */
void rank_update(int n, const double a[n][n], double c[n][n]) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j <= i; j++)
                c[i][j] -= a[i][k] * a[j][k];
}

void struct_product(const Matrix *a, const Matrix *b, Matrix *c) {
    for (int i = 0; i < a->rows; i++)
        for (int j = 0; j < b->columns; j++) {
            c->data[i * c->columns + j] = 0;
            for (int k = 0; k < a->columns; k++)
                c->data[i * c->columns + j] +=
                    a->data[i * a->columns + k] * b->data[k * b->columns + j];
        }
}

void pointer_product(int n, double **a, double **b, double **c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

/* A layer of 3 by 3 filters, on an input that has a border. */
void convolution_layer(int channels, int side, const float in[channels][side + 2][side + 2],
                       const float weight[channels][channels][3][3],
                       float out[channels][side][side]) {
    for (int filter = 0; filter < channels; filter++)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++) {
                float sum = 0;
                for (int channel = 0; channel < channels; channel++)
                    for (int dy = 0; dy < 3; dy++)
                        for (int dx = 0; dx < 3; dx++)
                            sum += weight[filter][channel][dy][dx] * in[channel][y + dy][x + dx];
                out[filter][y][x] = sum > 0 ? sum : 0;
            }
}
