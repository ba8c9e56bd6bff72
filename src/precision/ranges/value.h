/* What range analysis knows about one value. */
#pragma once

#include "precision/program/program.h"

/* Two values with one symbol are equal at run time. Symbols are hashes, and zero is none. */
typedef uint64_t Symbol;

enum { MAX_STATES = 32, MAX_INPUTS = 16, MAX_TERMS = MAX_STATES + MAX_INPUTS };

/* A value in one trip of a filter: a weighted sum of the states at the start of the trip and of the
 * trip's inputs, plus `rest`. Its error is the same sum of the states' errors, plus that of `rest`.
 */
typedef struct {
    uint64_t trip;
    double weights[MAX_TERMS];
    Bounds rest;
    double error; /* of the value when this was made. What it has gained since is rounding */
    bool has_state;
} Linear;

typedef struct {
    Bounds bounds; /* of a number, or of a pointer's offset in bytes */
    Symbol symbol;
    Object *object; /* that a pointer is known to point into */

    /* With an origin, the value is either what that variable held plus `step`, or within `rest`.
     * This is how an accumulator is recognized, through any calls and memory. */
    Symbol origin;
    Bounds step, rest;

    const Linear *linear; /* or null */
    bool may_be_clamped;  /* by a belief about the operation that made it */
    bool is_input;        /* it is wide only because it comes from outside */
} Value;

/* Set in the origin of a load that other threads may race. */
#define UNORDERED_ORIGIN (1ULL << 63)

static inline Symbol mix(Symbol a, Symbol b) {
    Symbol x = (a ^ (b << 29 | b >> 35)) * 0x9e3779b97f4a7c15U + b;
    x = (x ^ x >> 31) * 0xd6e8feb86659fd93U;
    return (x ^ x >> 32) | 1;
}

Symbol symbol_of_number(double number);

static inline Value value_within(Bounds bounds) {
    return (Value){.bounds = bounds};
}

Value value_exactly(double number);

/* Makes the value its own origin. */
void start_origin(Value *value, Symbol origin);

/* Has no symbol unless both have the same. */
Value value_join(const Value *a, const Value *b);
Value value_add(const Value *a, const Value *b);
void value_add_error(Value *value, double error);

/* All that an integer of this width can hold, read as signed. One bit is read as 0 or 1. */
Bounds integer_range(unsigned bits);
Bounds as_unsigned(Bounds bounds, unsigned bits);

/* Twice the relative error of one floating-point operation. */
static inline double epsilon(unsigned bits) {
    return bits == 32 ? 0x1p-23 : 0x1p-52;
}

/* Accounts for one rounding: in the original program, and also in the tuned one if `is_floating`.
 */
void value_round_real(Value *value, unsigned bits, bool is_floating);
typedef enum { DOWNWARD, TOWARD_ZERO, TO_NEAREST } Direction;
void value_round_fixed(Value *value, double unit, Direction direction);

/* The value after it has been brought from one format to another. */
void value_convert(Value *value, unsigned bits, Format from, Format to, bool is_unbiased);

/* The operations themselves, on operands that are in the formats of their uses. */
Value compute_integer(const Node *node, const Value *operands);
Value compute_offset(const Node *node, const Value *operands);

/* The outcomes for which a comparison is true. */
enum { IF_EQUAL = 1, IF_GREATER = 2, IF_LESS = 4 };
unsigned outcomes_of(const Node *compare);
bool compares_unsigned(const Node *compare);

/* 0 or 1, with an error if the original program may get the other answer. */
Value compute_comparison(const Node *node, const Value *operands);
