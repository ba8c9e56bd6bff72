/* Stands in for ThreadSanitizer's run time, which sees a race only if there is a second thread. */
#include "harness.h"

#include <string.h>

#define HOOK(name, size)                                                                           \
    void __tsan_##name##size(const void *address) {                                                \
        look_for_race(address, size);                                                              \
    }
#define HOOKS(name) HOOK(name, 1) HOOK(name, 2) HOOK(name, 4) HOOK(name, 8) HOOK(name, 16)

HOOKS(read)
HOOKS(write)
HOOKS(unaligned_read)
HOOKS(unaligned_write)

void __tsan_init(void) {}
void __tsan_func_entry(void *caller) {}
void __tsan_func_exit(void) {}
void __tsan_atomic_signal_fence(int order) {}

long __tsan_atomic64_exchange(long *place, long value, int order) {
    return __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST);
}

void *__tsan_memset(void *to, int byte, size_t size) {
    look_for_race(to, size);
    return memset(to, byte, size);
}

void *__tsan_memmove(void *to, const void *from, size_t size) {
    look_for_race(to, size);
    look_for_race(from, size);
    return memmove(to, from, size);
}

void *__tsan_memcpy(void *to, const void *from, size_t size) {
    return __tsan_memmove(to, from, size);
}
