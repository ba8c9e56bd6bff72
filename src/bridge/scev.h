/* LLVM's scalar evolution: closed forms for the integers and pointers of a function. */
#pragma once

#include "bridge/loops.h"

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct Evolution Evolution; /* the analysis of one function */
typedef const struct OpaqueScev Scev;

typedef enum {
    SCEV_CONSTANT, /* that fits in 64 bits */
    SCEV_ADD,
    SCEV_MUL,
    SCEV_RECURRENCE, /* operand 0, plus operand 1 for each iteration of its loop */
    SCEV_SIGN_EXTEND,
    SCEV_ZERO_EXTEND,
    SCEV_POINTER_TO_INT,
    SCEV_OTHER,
} ScevKind;

Evolution *evolution_of(Analyses *analyses, LLVMValueRef function);

/* For changes that keep the graph. After the first, expressions stay valid, and keep what was
 * proved of them; after the second, the Evolution itself is gone. */
void evolution_forget(Evolution *evolution);
void evolution_discard(Analyses *analyses, LLVMValueRef function);

/* Null for a value that is neither an integer nor a pointer. */
Scev *scev_of(Evolution *evolution, LLVMValueRef value);

ScevKind scev_kind(Scev *scev);
LLVMTypeRef scev_type(Scev *scev);
unsigned scev_operand_count(Scev *scev);
Scev *scev_operand(Scev *scev, unsigned index);
int64_t scev_constant(Scev *scev);
LLVMValueRef scev_value(Scev *scev); /* if it is only a name for one; otherwise null */
IrLoop *scev_loop(Scev *recurrence);
bool scev_never_wraps(Scev *scev, bool is_signed); /* of a sum, product or recurrence */
bool scev_is_truncation(Scev *scev);
bool scev_is_quotient(Scev *scev); /* unsigned */
bool scev_is_invariant(Evolution *evolution, Scev *scev, IrLoop *loop);

/* The least and greatest signed values. False if the type is wider than 64 bits. */
bool scev_signed_range(Evolution *evolution, Scev *scev, int64_t *least, int64_t *greatest);

/* Whether it is the same throughout the loop, and can be computed ahead of it without trapping. */
bool scev_is_available_before(Evolution *evolution, Scev *scev, IrLoop *loop);

Scev *scev_int(Evolution *evolution, LLVMTypeRef type, int64_t value);
Scev *scev_as_integer(Evolution *evolution, Scev *scev); /* null for an exotic pointer */
Scev *scev_add(Evolution *evolution, Scev *a, Scev *b);
Scev *scev_least(Evolution *evolution, Scev *a, Scev *b); /* unsigned */
Scev *scev_greatest(Evolution *evolution, Scev *a, Scev *b, bool is_signed);
Scev *scev_extend(Evolution *evolution, Scev *scev, LLVMTypeRef type, bool is_signed);
Scev *scev_subtract(Evolution *evolution, Scev *a, Scev *b); /* null for unrelated pointers */
Scev *scev_multiply(Evolution *evolution, Scev *a, Scev *b); /* in the type of `b` */
Scev *scev_divide(Evolution *evolution, Scev *a, uint64_t divisor); /* unsigned */
Scev *scev_pointer_base(Evolution *evolution, Scev *pointer);

/* The number of a loop's current iteration, from 0, as an i64. */
Scev *scev_iteration(Evolution *evolution, IrLoop *loop);

/* How often the back edge is taken: exactly, or at most. Null if unknown. */
Scev *scev_back_edge_count(Evolution *evolution, IrLoop *loop);
Scev *scev_back_edge_bound(Evolution *evolution, IrLoop *loop);
Scev *scev_exit_count(Evolution *evolution, IrLoop *loop, LLVMBasicBlockRef exiting);
/* At most, as a number, given the conditions under which the loop is entered; or UINT64_MAX. */
uint64_t scev_back_edge_limit(Evolution *evolution, IrLoop *loop);
/* Whether those conditions imply a comparison. */
bool scev_holds_on_entry(Evolution *evolution, IrLoop *loop, LLVMIntPredicate predicate, Scev *left,
                         Scev *right);

char *scev_print(Scev *scev); /* the caller frees it */

/* Emits code for the expression. The function's analyses must be up to date. */
LLVMValueRef scev_expand(Evolution *evolution, Scev *scev, LLVMValueRef before);

LLVM_C_EXTERN_C_END
