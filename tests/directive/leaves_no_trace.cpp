// Where the vectorizer does nothing, reading the directives changes no byte of the object, and no
// way of building leaves a marker behind for the linker.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: for flags in -O0 -O2 '-O2 -g' '-O1 -g -fopenmp'; do \
// RUN:   %weftcxx -w -fopenmp-simd -fno-weft-vectorize $flags -c %s -o weft.o && \
// RUN:   clang++ -w -fopenmp-simd $flags -c %s -o clang.o && cmp weft.o clang.o || exit 1; done
// RUN: for flags in -save-temps -flto -flto=thin -fsanitize=undefined; do \
// RUN:   %weftcxx -w -O1 -fopenmp-simd -fuse-ld=lld $flags %s -o program && ./program || exit 1; done
// RUN: %weftcxx -O1 -fopenmp-simd -x c++-header %s -o whole.pch
// RUN: echo 'template struct Bins<float>;' | %weftcxx -w -O1 -fopenmp-simd -include-pch whole.pch -x c++ - -o program
// RUN: ./program
template <typename T> struct Bins {
    T counts[4];
    void add(int n, const int *keys) {
#pragma omp simd safelen(4)
        for (int i = 0; i < n; i++) {
            T step = keys[i] + 1;
#pragma omp ordered simd
            counts[keys[i] & 3] += step;
        }
    }
};

inline int total(int n, const int *values) {
    int sum = 0, last = 0;
#pragma omp parallel for simd reduction(+ : sum) lastprivate(last)
    for (int i = 0; i < n; i++)
        sum += last = values[i];
    if (last) {
#pragma omp atomic
        sum += last - 9;
    }
#pragma ivdep
    while (n-- > 0)
        sum -= values[n];
#pragma clang loop vectorize(assume_safety)
    do
        sum += values[++n];
    while (n < 2);
    return sum + last;
}

int main(int count, char **) {
    int keys[] = {count, 2, 5, 6, 9};
    Bins<int> bins = {};
    bins.add(count + 4, keys);
    return bins.counts[1] != 18 || total(count + 4, keys) != 17;
}
