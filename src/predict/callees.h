/* What a call is for, judged by its attributes and its callee's name. */
#pragma once

#include "support/map.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Roughly, from the most often run to the least. The numbers are feature values. */
typedef enum {
    CALL_NONE, /* no call, or an intrinsic that is an operation or a note */
    CALL_MATH,
    CALL_COMPARE,
    CALL_COPY,
    CALL_RECURSIVE,
    CALL_INDIRECT,
    CALL_DEFINED_HERE,
    CALL_EXTERNAL,
    CALL_TRANSFER,
    CALL_RELEASE,
    CALL_ALLOCATE,
    CALL_PRINT,
    CALL_FAILURE,
} CallKind;

/* `known` remembers the callees seen so far. */
CallKind call_kind(Arena *arena, Map *known, LLVMValueRef inst);

bool is_call_site(LLVMValueRef value);
