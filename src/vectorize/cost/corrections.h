/* Where LLVM's prices are far from what any processor of today takes. */
#pragma once

#include "plan/plan.h"

/* In place of LLVM's `cost`, of an operation or of an intrinsic, whose name is otherwise empty. */
double corrected_cost(const Plan *plan, double cost, LLVMOpcode opcode, const char *intrinsic,
                      LLVMTypeRef type, bool has_constant_operand);
