// What a rare call has freed is not read for the iterations that follow it.
// RUN: %weftcxx -O2 %s -o %t && %t
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
struct Sink {
    float *at, *end;
};
float buffer[100], x[3000];
int marks[3000], wanted[3000];
void *page;
__attribute__((noinline)) void refill(Sink &s) {
    if (page)
        munmap(page, 4096), page = nullptr;
    s.at = buffer, s.end = buffer + 100;
}
__attribute__((noinline)) void emit(Sink &s, const short &seed, long n) {
    for (long i = 0; i < n; i++) {
        if (wanted[i])
            marks[i] = seed;
        if (s.at == s.end)
            refill(s);
        *s.at++ = x[i] * x[i] + 1;
    }
}
int main() {
    page = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    short *seed = (short *)page;
    *seed = 7;
    wanted[3] = 1;
    Sink s = {buffer, buffer + 100};
    emit(s, *seed, 3000);
    printf("%d %g\n", marks[3], buffer[5]);
}
