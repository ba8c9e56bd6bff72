/* Weft's vectorizer, as passes over LLVM IR. */
#pragma once

#include "bridge/passes.h"

extern const IrPass pass_vectorize;
extern const IrPass pass_vectorize_directed; /* only the loops that a directive asks for */
