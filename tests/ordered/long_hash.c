// Each step of the hash uses the last one twice, so its address has 2^40 paths through it.
// RUN: timeout 60 %weftcc -O2 -c %s -o %t.o
#define STEP hash = hash * hash + hash;
#define TIMES_8(x) x x x x x x x x
#define TIMES_5(x) x x x x x

void report(long i);

void find_marked(long n, const unsigned long *keys, const char *marks, int *seen) {
    for (long i = 0; i < n; i++) {
        unsigned long hash = keys[i];
        TIMES_5(TIMES_8(STEP))
        if (marks[hash] == 3)
            report(i);
        seen[i] = 1;
    }
}
