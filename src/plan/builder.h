/* Make instructions at a cursor. The build_ functions that return a value fold what they can, so
 * the result may be an instruction that already exists. */
#pragma once

#include "plan/plan.h"

typedef struct {
    Plan *plan;
    Block *block;
    Inst *before;        /* null for the end of the block */
    LLVMValueRef origin; /* lends its source location to what is built */
} Builder;

Builder builder_before(Plan *plan, Inst *inst);
Builder builder_after(Plan *plan, Inst *inst);      /* and after any phis */
Builder builder_at_start(Plan *plan, Block *block); /* likewise */
Builder builder_at_end(Plan *plan, Block *block);

/* Always makes a new instruction. Null operands at the end are left out. */
Inst *build_inst(Builder *b, Op op, LLVMTypeRef type, Inst *first, Inst *second, Inst *third);
Inst *build_copy(Builder *b, const Inst *model);
Inst *build_phi(Plan *plan, Block *block, LLVMTypeRef type); /* with no operands yet */

Inst *build_binary(Builder *b, Op op, Inst *left, Inst *right);
Inst *build_binary_int(Builder *b, Op op, Inst *left, int64_t right);
Inst *build_cast(Builder *b, Op op, Inst *value, LLVMTypeRef type);
Inst *build_resize(Builder *b, Inst *value, LLVMTypeRef type);    /* of a signed integer */
Inst *build_truncated(Builder *b, Inst *value, LLVMTypeRef type); /* sees through extensions */
Inst *build_icmp(Builder *b, LLVMIntPredicate predicate, Inst *left, Inst *right);
Inst *build_fcmp(Builder *b, LLVMRealPredicate predicate, Inst *left, Inst *right);
Inst *build_select(Builder *b, Inst *condition, Inst *if_true, Inst *if_false);
Inst *build_not(Builder *b, Inst *condition);
Inst *build_any(Builder *b, Inst *mask);
Inst *build_ptradd(Builder *b, Inst *pointer, Inst *bytes);
Inst *build_lane_offset(Builder *b, int64_t bytes); /* the lane's number times that */
Inst *build_intrinsic(Builder *b, const char *name, Inst *first, Inst *second, Inst *third);
Inst *build_load(Builder *b, LLVMTypeRef type, Inst *address, unsigned alignment);
Inst *build_store(Builder *b, Inst *address, Inst *value, unsigned alignment);

/* False wherever `mask` is, even if `condition` is poison there. */
Inst *build_mask_and(Builder *b, Inst *mask, Inst *condition);

unsigned plan_new_variable(Plan *plan, LLVMTypeRef type, bool is_varying);
Inst *build_read(Builder *b, unsigned variable);
Inst *build_write(Builder *b, unsigned variable, Inst *value, unsigned flags);

/* Splits the cursor's block into `if (condition) then; else otherwise;` and leaves the cursor
 * after them, where join_values can merge their results. The flow must be normalized again. */
typedef struct {
    Builder then, otherwise;
} Arms;
Arms build_if(Builder *b, Inst *condition, double probability);
Inst *join_values(Builder *b, Inst *then_value, Inst *otherwise_value);

/* An existing value or a constant that `inst` equals, or null. */
Inst *fold(Plan *plan, const Inst *inst);
