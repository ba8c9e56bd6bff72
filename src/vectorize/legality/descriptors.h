#pragma once

#include "depend/loops.h"

/* A run-time stride, one use of it, and what it is likely to be. */
typedef struct {
    LLVMValueRef value, user;
    unsigned likely;
} Stride;
typedef VEC(Stride) StrideVec;

StrideVec find_descriptor_strides(Arena *arena, Evolution *evolution, IrLoop *loop);
