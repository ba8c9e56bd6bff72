/* What a program calls under -fprecision-check and -fprecision-compare. Like the kernels, it is
 * portable bitcode. */
#pragma once

#include <stdint.h>

/* For -fprecision-check: reports the first value outside the range that is seen at one place. */
void weft_check_range(double value, double lo, double hi, char *is_reported, const char *format);

/* Prints, and makes the program's exit status 1. A program may define its own. */
void weft_precision_violation(const char *format, double value);

/* The floating-point twin of the value at an address. It counts only while the value is the one
 * that it was kept with, so code that is not followed may write there too. */
typedef struct {
    double twin;
    uint32_t address, seal;
} TwinEntry;

/* A table has `mask` + 1 entries, and forgets some when it is full. */
void weft_twin_keep(TwinEntry *table, uint32_t mask, uint32_t address, double value, double twin);
double weft_twin_find(TwinEntry *table, uint32_t mask, uint32_t address, double value,
                      double otherwise);
void weft_twin_copy(TwinEntry *table, uint32_t mask, uint32_t to, uint32_t from, uint32_t length);

/* Reports the first value that is further from its twin than the limit. */
void weft_twin_compare(double value, double twin, double limit, const char *format);
