#include "../harness.h"

struct node {
    int feature; /* Negative in a leaf. */
    float value; /* The threshold, or a leaf's prediction. */
    int left;    /* The right child follows the left. */
};

void kernel(int n, int trees, const int *root, const struct node *nodes, const float *features,
            float *prediction);

enum { N = 2003, TREES = 16, FEATURES = 12, DEPTH = 7 };
static struct node nodes[TREES << (DEPTH + 1)];
static int root[TREES], node_count;
static float *features, *prediction;

static void grow(int at, int depth) {
    nodes[at] = (struct node){-1, random_in(0.2, 0.8), 0};
    if (depth == DEPTH || (depth > 3 && random_in(0, 1) < 0.25))
        return;
    nodes[at].feature = random_u32() % FEATURES;
    nodes[at].left = node_count;
    node_count += 2;
    grow(nodes[at].left, depth + 1);
    grow(nodes[at].left + 1, depth + 1);
}

static void call(void) {
    kernel(N, TREES, root, nodes, features, prediction);
}

int main(int argc, char **argv) {
    for (int t = 0; t < TREES; t++) {
        root[t] = node_count++;
        grow(root[t], 0);
    }
    features = random_floats(FEATURES * N, 0, 1);
    prediction = allocate(N, sizeof *prediction);
    return run(argc, argv, call, (struct result){'f', prediction, N, .rel = 1e-6});
}
