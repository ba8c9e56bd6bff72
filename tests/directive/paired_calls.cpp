// What comes in pairs is never run for all lanes before its other half. A fault here may hang.
// RUN: clang++ -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %weftcxx -w -O2 -fopenmp-simd -fweft-lanes=4 %s -o %t && timeout 60 %t | diff %t.expected -
// RUN: %release_bin/weftc++ -w -O1 -fopenmp -fno-threadsafe-statics -fweft-lanes=8 %s -o %t
// RUN: timeout 60 %t | diff %t.expected -
#include "Inputs/harness.h"
#include <pthread.h>

struct Table {
    float value[8];
    __attribute__((noinline)) Table() noexcept {
        results[0]++;
        for (int i = 0; i < 8; i++)
            value[i] = 2.f * i;
    }
};

inline float look_up(int key) {
    static const Table table;
    return table.value[key];
}

KERNEL(static_local) {
#pragma omp simd
    for (int i = 0; i < (n > 8 ? n : 0); i++)
        y[i] = look_up(c[i]);
}

static pthread_mutex_t locks[8];

KERNEL(one_lock) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        pthread_mutex_lock(&locks[0]);
        results[c[i]] += x[i];
        pthread_mutex_unlock(&locks[0]);
    }
}

KERNEL(lock_for_each_bin) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        pthread_mutex_lock(&locks[c[i]]);
        if (x[i] > 0)
            results[c[i]] += x[i];
        pthread_mutex_unlock(&locks[c[i]]);
    }
}

__attribute__((noinline)) static void enter(int bin) {
    pthread_mutex_lock(&locks[bin]);
}

__attribute__((noinline)) static void leave(int bin) {
    pthread_mutex_unlock(&locks[bin]);
}

KERNEL(wrapped_lock) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        enter(c[i]);
        results[c[i]] += x[i];
        leave(c[i]);
    }
}

KERNEL(spin_lock) {
    static int busy;
#pragma omp simd
    for (int i = 0; i < n; i++) {
        while (__atomic_exchange_n(&busy, 1, __ATOMIC_ACQUIRE))
            ;
        results[c[i]] += x[i];
        __atomic_store_n(&busy, 0, __ATOMIC_RELEASE);
    }
}

KERNEL(ordered_threads) {
    int count = 0;
#pragma omp parallel for simd ordered schedule(static, 32) num_threads(2)
    for (int i = 0; i < n; i++) {
        x[i] = x[i] * 3 + i;
#pragma omp ordered threads simd
        a[count++] = i;
    }
}

KERNEL(ordered_threads_if) {
    int count = 0;
#pragma omp parallel for simd ordered schedule(dynamic, 16) num_threads(2)
    for (int i = 0; i < n; i++) {
        if (c[i] > 2) {
#pragma omp ordered threads simd
            a[count++] = i;
        }
    }
}

int main() {
    for (pthread_mutex_t &lock : locks)
        pthread_mutex_init(&lock, nullptr);
    RUN(static_local);
    RUN(one_lock);
    RUN(lock_for_each_bin);
    RUN(wrapped_lock);
    RUN(spin_lock);
    RUN(ordered_threads);
    RUN(ordered_threads_if);
}
