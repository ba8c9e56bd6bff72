#include "checks.h"

#define SHARED __attribute__((noinline))

int dprintf(int file, const char *format, ...);
int atexit(void (*function)(void));
int fflush(void *file);
_Noreturn void _Exit(int status); // NOLINT(bugprone-reserved-identifier)

static void weft_fail_at_exit(void) {
    fflush(0);
    _Exit(1);
}

__attribute__((weak)) void weft_precision_violation(const char *format, double value) {
    static char has_failed;
    if (!has_failed)
        atexit(weft_fail_at_exit);
    has_failed = 1;
    dprintf(2, format, value);
}

void weft_check_range(double value, double lo, double hi, char *is_reported, const char *format) {
    if (!(value >= lo && value <= hi) && !*is_reported) {
        *is_reported = 1;
        weft_precision_violation(format, value);
    }
}

static uint32_t stirred(uint32_t x) {
    x *= 0x9e3779b1U;
    return x ^ x >> 15;
}

static uint32_t hash_of(double number) {
    uint64_t bits;
    __builtin_memcpy(&bits, &number, sizeof bits);
    return stirred(stirred((uint32_t)bits) + (uint32_t)(bits >> 32));
}

/* It covers the twin too, so that an entry which two threads have torn is passed over. */
static uint32_t seal_of(double value, double twin) {
    return stirred(hash_of(value)) + hash_of(twin);
}

static TwinEntry *entry_for(TwinEntry *table, uint32_t mask, uint32_t address) {
    enum { MAX_PROBES = 16 };
    uint32_t first = stirred(address);
    for (uint32_t probe = 0; probe < MAX_PROBES; probe++) {
        TwinEntry *entry = &table[(first + probe) & mask];
        if (entry->address == address || entry->address == 0)
            return entry;
    }
    return &table[first & mask];
}

static void put(TwinEntry *table, uint32_t mask, uint32_t address, uint32_t seal, double twin) {
    TwinEntry *entry = entry_for(table, mask, address);
    entry->address = address;
    entry->seal = seal;
    entry->twin = twin;
}

SHARED void weft_twin_keep(TwinEntry *table, uint32_t mask, uint32_t address, double value,
                           double twin) {
    put(table, mask, address, seal_of(value, twin), twin);
}

SHARED double weft_twin_find(TwinEntry *table, uint32_t mask, uint32_t address, double value,
                             double otherwise) {
    const volatile TwinEntry *entry = entry_for(table, mask, address);
    double twin = entry->twin;
    return entry->address == address && entry->seal == seal_of(value, twin) ? twin : otherwise;
}

SHARED void weft_twin_copy(TwinEntry *table, uint32_t mask, uint32_t to, uint32_t from,
                           uint32_t length) {
    for (uint32_t done = 0; done + 2 <= length; done += 2) {
        uint32_t at = to < from ? done : (length & ~1U) - 2 - done;
        const TwinEntry *source = entry_for(table, mask, from + at);
        TwinEntry *target = entry_for(table, mask, to + at);
        if (source->address == from + at)
            put(table, mask, to + at, source->seal, source->twin);
        else if (target->address == to + at)
            target->seal = 0;
    }
}

SHARED void weft_twin_compare(double value, double twin, double limit, const char *format) {
    static char has_parted;
    int are_alike = value == twin || (value != value && twin != twin);
    if (are_alike || __builtin_fabs(value - twin) <= limit || has_parted)
        return;
    has_parted = 1;
    weft_precision_violation(format, value - twin);
}
