/* Questions on LLVM's integer predicates. It numbers them ==, !=, then >, >=, <, <= for unsigned
 * numbers, and then the same four for signed ones. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

/* == or != */
static inline bool is_equality(int64_t predicate) {
    return predicate == LLVMIntEQ || predicate == LLVMIntNE;
}

static inline bool is_unsigned_order(int64_t predicate) {
    return predicate >= LLVMIntUGT && predicate <= LLVMIntULE;
}

static inline bool is_signed_order(int64_t predicate) {
    return predicate >= LLVMIntSGT;
}

static inline LLVMIntPredicate swapped_predicate(int64_t predicate) {
    return predicate <= LLVMIntNE ? predicate : LLVMIntUGT + ((predicate - LLVMIntUGT) ^ 2);
}

/* That of reals has a bit each for ==, >, < and unordered. */
static inline LLVMRealPredicate swapped_real_predicate(unsigned predicate) {
    return (predicate & LLVMRealUEQ) | (predicate & LLVMRealOGT) << 1 |
           (predicate & LLVMRealOLT) >> 1;
}

static inline LLVMIntPredicate inverse_predicate(int64_t predicate) {
    return predicate <= LLVMIntNE ? predicate ^ 1 : LLVMIntUGT + ((predicate - LLVMIntUGT) ^ 3);
}

/* ==, <= or >= */
static inline bool holds_if_equal(int64_t predicate) {
    return predicate == LLVMIntEQ || (predicate > LLVMIntNE && (predicate - LLVMIntUGT) & 1);
}

/* < or <= */
static inline bool is_upper_bound(int64_t predicate) {
    return predicate > LLVMIntNE && (predicate - LLVMIntUGT) & 2;
}
