/* Loops that LLVM merges, splits, threads and rebuilds, most of them with no property of their own. */
int more(void), test(int);
void act(int);

void shared_header(void) {
    for (;;) {
        while (more()) {
        }
        if (test(0))
            return;
    }
}

void many_ways_back(int n) {
    int i = 0;
    while (1) {
        if (test(i))
            continue;
        if (++i > n)
            break;
        while (1) {
            if (more())
                break;
            act(i);
        }
    }
}

void by_goto(int n, int *a) {
    int i = 0;
top:
    a[i] = i * n;
    if (++i < n)
        goto top;
}

void threaded(int state) {
    for (;; state = !state) {
        if (state)
            act(1);
        else if (more())
            return;
    }
}

int never_repeats(int n) {
    for (int i = 0; i < n; i++)
        return test(i);
    return 0;
}

void chosen(int n, int mode, int flag, int *a, const int *b) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 4; j++) {
            switch (mode) {
            case 1:
                for (int k = 0; k < n; k++)
                    a[k] += b[k] * j;
                break;
            case 5:
                act(j);
                break;
            default:
                a[i] = flag ? b[i] : j;
            }
        }
    }
}

static int walk(int depth, const int *a) {
    for (int i = 0; i < depth; i++)
        act(a[i]);
    return depth ? walk(depth - 1, a + 1) : 0;
}

int recursive(const int *a) {
    return walk(more(), a) + walk(1, a);
}

void exact(float *restrict a, const float *restrict b) {
    for (int i = 0; i < 32; i++)
        a[i] += b[i];
    for (int i = 0; i < 1027; i++)
        a[i] *= b[i];
}
