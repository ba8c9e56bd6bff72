/* The values that a branch tests: where they come from, and how they change. */
#pragma once

#include "formats/branch_features.h"
#include "predict/survey.h"

/* The numbers are feature values, with like kinds side by side. */
typedef enum {
    ORIGIN_NONE,
    ORIGIN_CONSTANT,
    ORIGIN_ADDRESS,
    ORIGIN_ARGUMENT,
    ORIGIN_LOAD_GLOBAL,
    ORIGIN_LOAD_FIELD,
    ORIGIN_LOAD_LOCAL,
    ORIGIN_LOAD_POINTEE,
    ORIGIN_LOAD_ELEMENT,
    ORIGIN_LOAD_TABLE,
    ORIGIN_CALL,
    ORIGIN_JOIN,
    ORIGIN_SELECT,
    ORIGIN_LOOP_CARRIED,
    ORIGIN_OFFSET,
    ORIGIN_ADD,
    ORIGIN_SUBTRACT,
    ORIGIN_MULTIPLY,
    ORIGIN_SHIFT,
    ORIGIN_OR,
    ORIGIN_MASK,
    ORIGIN_REMAINDER,
    ORIGIN_INTRINSIC,
    ORIGIN_COMPARE,
    ORIGIN_UNKNOWN,
} Origin;

typedef enum { CONSTANT, FIXED, STEADY, CHANGING, COUNTER } Variation;
enum { DEPTH_LIMIT = 4, CONSTANT_LIMIT = 65536 };

OperandFeatures describe_operand(Survey *survey, LLVMValueRef value, const LoopFacts *loop);
Variation variation_of(Survey *survey, LLVMValueRef value, const LoopFacts *loop, unsigned depth);

/* Whether it is a constant integer of up to 64 bits, or a null pointer. */
bool integer_of(LLVMValueRef value, int64_t *number);
LLVMValueRef without_casts(LLVMValueRef value);

/* What a value is computed or loaded from; null if nothing. */
LLVMValueRef input_of(LLVMValueRef value);

unsigned type_code(Survey *survey, LLVMTypeRef type);
float constant_feature(LLVMValueRef value);
