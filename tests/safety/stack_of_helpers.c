// A helper's large array does not join the frame of a function that recurses, by however long a way.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#include <stdio.h>

enum { N = 1000, DEPTH = 5000 };
/* Enough arithmetic that LLVM's inliner leaves the helper alone. */
#define Q(k) s = s * t[(k) * 37 % N] + t[(k) * 11 % N] * x;
#define Q4(k) Q(k) Q(k + 1) Q(k + 2) Q(k + 3)

float helper(float x) {
    float t[N], s = 0;
    t[0] = x;
    for (int j = 1; j < N; j++)
        t[j] = t[j - 1] * .5f + x;
    for (int j = N - 1; j >= 0; j--)
        s = s * .25f + t[j];
    Q4(1) Q4(5) Q4(9) Q4(13) Q4(17) Q4(21) Q4(25) return s;
}

struct node {
    void (*visit)(struct node *);
    struct node *next;
    float *values;
    int count;
};

__attribute__((noinline)) void dispatch(struct node *p) {
    if (p)
        p->visit(p);
}

void visit(struct node *p) {
    dispatch(p->next);
    float *v = p->values;
    for (int i = 0, n = p->count; i < n; i++)
        v[i] = helper(v[i]);
}

int main(void) {
    static struct node nodes[DEPTH];
    static float values[16];
    for (int i = 0; i < DEPTH; i++)
        nodes[i] = (struct node){visit, i + 1 < DEPTH ? nodes + i + 1 : 0, values, i < 10 ? 16 : 0};
    dispatch(nodes);
    puts("ok");
}
