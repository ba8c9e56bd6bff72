// An exception that leaves a filter, and is caught in the same function, leaves no stack behind.
// RUN: %weftcxx -O2 %s -o %t && %t
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>

static uintptr_t highest, lowest = UINTPTR_MAX;

// Out of memory from the start; notes how deep the stack is.
__attribute__((noinline)) void *operator new[](std::size_t) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    highest = here > highest ? here : highest;
    lowest = here < lowest ? here : lowest;
    throw std::bad_alloc();
}

__attribute__((noinline)) long serve(const int *in, long n, const long *length, char **out,
                                     int requests) {
    long failed = 0;
    for (int r = 0; r < requests; r++) {
        try {
            long k = 0;
            for (long i = 0; i < n; i++)
                if (in[i] * in[i] % 7 > r % 2 + 2)
                    out[k++] = new char[length[i]];
        } catch (std::bad_alloc &) {
            failed++;
        }
    }
    return failed;
}

int in[2000];
long length[2000];
char *out[2000];
int main(int argc, char **argv) {
    for (int i = 0; i < 2000; i++)
        in[i] = i * 7919 % 100, length[i] = 10;
    long failed = serve(in, 2000, length, out, argc > 1 ? atoi(argv[1]) : 3000);
    printf("%ld failed; the stack grew by %lu bytes\n", failed, highest - lowest);
    return highest - lowest > 32768;
}
