/* What a branch tests. */
#pragma once

#include "predict/operands.h"

/* The numbers are feature values, with like kinds side by side. */
typedef enum {
    RELATION_NONE,
    RELATION_EQUAL,
    RELATION_LESS,
    RELATION_LESS_OR_EQUAL,
    RELATION_GREATER_OR_EQUAL,
    RELATION_GREATER,
    RELATION_UNEQUAL,
} Relation;

/* The operands have their casts taken off, and the one that changes more is on the left. */
typedef struct {
    LLVMValueRef left, right; /* `right` is null if a truth value is tested, or in a switch */
    enum { TEST_NONE, TEST_EQUALITY, TEST_UNSIGNED, TEST_SIGNED, TEST_FLOAT } kind;
    Relation relation, joined_relation; /* when the branch is taken */
    unsigned joined_tests;
    int needs_all;
    bool is_counted;
} Test;

/* The block must end in a two-way branch or a switch. */
Test test_of(Survey *survey, const BlockFacts *block);
Test test_negated(Test test);
void describe_test(Survey *survey, const BlockFacts *block, const Test *test, Features *features);

/* 1 if the test holds with `left` as its left operand, -1 if not, and 0 if that is not known. */
int test_outcome(const Test *test, LLVMValueRef left);

/* The chance that the test holds for a left operand of random bits; negative if unknown. */
double test_even_chance(const Test *test);

/* The value that the block's branch or switch tests; null if it ends otherwise. */
LLVMValueRef tested_value(Survey *survey, const BlockFacts *block);

bool is_choice(LLVMValueRef terminator);
