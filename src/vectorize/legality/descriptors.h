#pragma once

#include "depend/loops.h"

/* A run-time stride that is likely to be `bytes`, and one use of it. */
typedef struct {
    LLVMValueRef load, product;
    unsigned bytes;
} Stride;
typedef VEC(Stride) StrideVec;

StrideVec find_descriptor_strides(Arena *arena, Evolution *evolution, IrLoop *loop);
