// Arrays that end at an unmapped page, and a digest of what a kernel wrote.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define KERNEL __attribute__((noinline)) void

static inline void *fenced(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (bytes + page - 1) / page * page;
    char *start = (char *)mmap(NULL, usable + page, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + usable, page, PROT_NONE) != 0)
        abort();
    return start + usable - bytes;
}

static inline void *fenced_bytes(size_t count) {
    unsigned char *bytes = (unsigned char *)fenced(count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)rand();
    return bytes;
}

static inline void *fenced_floats(size_t count) {
    float *values = (float *)fenced(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(rand() % 200 - 100) / 64;
    return values;
}

static inline void print_digest(const char *name, const void *data, size_t bytes) {
    unsigned digest = 0;
    for (size_t i = 0; i < bytes; i++)
        digest = digest * 31 + ((const unsigned char *)data)[i];
    printf("%s %zu %08x\n", name, bytes, digest);
}
