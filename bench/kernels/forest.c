/* Predictions of a forest of regression trees. Features are stored one after another.
 * Kind: a walk whose length differs by lane, inside a uniform loop; gathers of struct fields. */

struct node {
    int feature; /* Negative in a leaf. */
    float value; /* The threshold, or a leaf's prediction. */
    int left;    /* The right child follows the left. */
};

void kernel(int n, int trees, const int *restrict root, const struct node *restrict nodes,
            const float *restrict features, float *restrict prediction) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0.0f;
        for (int t = 0; t < trees; t++) {
            int at = root[t];
            while (nodes[at].feature >= 0)
                at = nodes[at].left + (features[nodes[at].feature * n + i] > nodes[at].value);
            sum += nodes[at].value;
        }
        prediction[i] = sum / trees;
    }
}
