// Nothing branches on a limit ahead of the call that first sets it.
// RUN: %release_bin/weftc++ -O2 -gdwarf-4 %s -o %t && valgrind -q --error-exitcode=9 %t
#include <stdio.h>
#include <stdlib.h>
struct Sink {
    float *at, *end;
    long total;
};
float buffer[100], x[3000];
__attribute__((noinline)) void refill(Sink &s) {
    s.at = buffer, s.end = buffer + 100, s.total = 3000;
}
__attribute__((noinline)) void emit(Sink &s) {
    long i = 0;
    do {
        if (s.at == s.end)
            refill(s);
        *s.at++ = x[i] * x[i] + 1;
    } while (++i < s.total);
}
struct Two {
    float *at, *end;
    long n, cap;
};
int ints[100];
__attribute__((noinline)) void open(Two &s) {
    if (!s.at)
        s.n = 0, s.cap = 70;
    s.at = buffer, s.end = buffer + 100;
}
__attribute__((noinline)) void drain(Two &s) {
    s.n = 0;
    asm volatile("" ::: "memory");
}
__attribute__((noinline)) void emit2(Two &s, long n) {
    for (long i = 0; i < n; i++) {
        if (s.at == s.end)
            open(s);
        *s.at++ = x[i] * x[i] + 1;
        if (s.n == s.cap)
            drain(s);
        ints[s.n++] = i;
    }
}
int main() {
    Sink *s = new Sink;
    s->at = s->end = nullptr;
    emit(*s);
    Two *t = new Two;
    t->at = t->end = nullptr;
    emit2(*t, 3000);
    printf("%g %ld\n", buffer[5], t->n);
    delete s;
    delete t;
}
