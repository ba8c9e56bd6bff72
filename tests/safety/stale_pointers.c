// A pointer that an inner loop loads many times may be null at first, and must not be followed
// ahead of the nest.
// RUN: %weftcc -O2 %s -lm -o %t && %t
struct node {
    int value;
};
__attribute__((noinline)) void f(struct node **head, struct node **slots, struct node *nodes,
                                 const float *w, float *out, long n) {
    for (long i = 0; i < n; i++) {
        struct node *p;
        float t = out[i];
        for (long k = 0; k < 100; k++) {
            p = *head;
            t = t * .5f + w[k];
            slots[k * n + i] = &nodes[k];
        }
        out[i] = t + p->value;
    }
}
int main(void) {
    enum { N = 64 };
    static struct node *slots[100 * N], nodes[100] = {{7}};
    static float w[100], out[N];
    f(slots, slots, nodes, w, out, N);
    return out[5] != 7;
}
