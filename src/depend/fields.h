#pragma once

#include "depend/loops.h"

/* Whether two loads or stores are of different fields in one array of records, as p[i].x and
 * p[j].mass are, and so meet in no two iterations of `loop`. Types cannot show that for fields of
 * one type, in arrays or in Fortran. */
bool are_different_fields(const IrLoop *loop, LLVMValueRef a, LLVMValueRef b);
