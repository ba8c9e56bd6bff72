/* All that tuned code may need of a compiler's library. */
int __clzsi2(unsigned x) {
    int zeros = 32;
    for (volatile unsigned rest = x; rest; rest >>= 1)
        zeros--;
    return zeros;
}

#ifdef __arm__
unsigned long long __aeabi_lmul(unsigned long long a, unsigned long long b) {
    volatile unsigned long long product = 0;
    for (; b; b >>= 1, a <<= 1)
        if (b & 1)
            product += a;
    return product;
}

void __aeabi_unwind_cpp_pr0(void) {}
#endif
