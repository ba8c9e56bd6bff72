/* From machine learning and statistics. */
#include "nests.h"

/* Each token attends to itself and to those before it. */
void attention_scores(int tokens, int width, float scale, const float *query, const float *key,
                      float *score) {
    for (int t = 0; t < tokens; t++) {
        const float *q = query + t * width;
        for (int before = 0; before <= t; before++) {
            const float *k = key + before * width;
            float dot = 0;
            for (int i = 0; i < width; i++)
                dot += q[i] * k[i];
            score[t * tokens + before] = dot * scale;
        }
    }
}

void layer_gradients(unsigned batch, unsigned inputs, unsigned outputs, const float *x,
                     const float *error, float *weight_gradient, float *bias_gradient) {
    for (unsigned out = 0; out < outputs; out++)
        for (unsigned sample = 0; sample < batch; sample++) {
            float e = error[sample * outputs + out];
            bias_gradient[out] += e;
            for (unsigned in = 0; in < inputs; in++)
                weight_gradient[out * inputs + in] += e * x[sample * inputs + in];
        }
}

void squared_distances(size_t points, size_t centres, size_t dimensions, const double *point,
                       const double *centre, double *distance) {
    for (size_t p = 0; p < points; p++)
        for (size_t c = 0; c < centres; c++) {
            double sum = 0;
            for (size_t d = 0; d < dimensions; d++) {
                double difference = point[p * dimensions + d] - centre[c * dimensions + d];
                sum += difference * difference;
            }
            distance[p * centres + c] = sum;
        }
}
