// With the real perf, where that may take samples. A thread of a child process spins for a fixed
// time, and nothing else takes any.
// REQUIRES: perf
// RUN: %release_bin/weftcc -O2 -qopt-report-embed -pthread %s -o %t
// RUN: %weft profile --frequency 2000 -- %t | FileCheck %s
#include <pthread.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void *spin(void *unused) {
    while (clock() < CLOCKS_PER_SEC / 2)
        // CHECK: real_perf.c:[[@LINE+1]] in spin: scalar
        for (volatile int i = 0; i < 1000000; i++)
            continue;
    return unused;
}

int main(void) {
    if (fork() != 0)
        return wait(NULL) < 0;
    pthread_t thread;
    return pthread_create(&thread, NULL, spin, NULL) || pthread_join(thread, NULL);
}
