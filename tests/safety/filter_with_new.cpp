// A test of the output pointer is no sign of a container, even if it leads to an allocation.
// RUN: %weftcxx -O2 %s -o %t && %t
#include <cstdio>

struct Guard {
    ~Guard() { asm volatile(""); } // any destructor: it makes `new` an invoke
};

__attribute__((noinline)) long filter(const int *in, long n, int *out, int *mark, const int *limit,
                                      double **note) {
    Guard guard;
    int *o = out;
    for (long i = 0; i < n; i++)
        if (in[i] > *limit) {
            if (o == mark)
                *note = new double;
            *o++ = in[i];
        }
    return o - out;
}

int in[2000], out[2000];
int main() {
    for (int i = 0; i < 2000; i++)
        in[i] = i * 7919 % 100, out[i] = 50;
    double *note = nullptr;
    long count = filter(in, 2000, out, out + 500, out + 40, &note);
    delete note;
    printf("%ld, expected 463\n", count);
    return count != 463;
}
