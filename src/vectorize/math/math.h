/* What the vectorizer knows about the C math library. */
#pragma once

#include "plan/plan.h"
#include "plan/vector_abi.h"
#include "vectorize/math/expansion.h"
#include "vectorize/pass/request.h"

enum { ERRNO_BYTES = 4 };
enum { DOMAIN_ERROR = 1, RANGE_ERROR = 2, EITHER_ERROR = DOMAIN_ERROR | RANGE_ERROR };

typedef struct {
    const char *name; /* of its version for double */
    unsigned cycles;  /* roughly, of glibc's for float. That for double takes twice as long. */
    unsigned errors;  /* that it may leave in errno */
    unsigned libmvec_since; /* the release of glibc 2 that gave it vector routines, or 0 */
    Expander *expander;     /* for float and double; or null */
} MathFunction;

const MathFunction *math_function(const Plan *plan, LLVMValueRef inst); /* or null */

/* Whether its vector form gives the library's very results, and so needs no permission. */
bool is_exact_function(const MathFunction *function);

/* The function that finds errno; null on a system whose C library Weft does not know. */
const char *errno_function(const Plan *plan);

/* Whether a load or store is not of errno, if need be by a test of the plan's `maybe_errno`. */
bool rule_out_errno(Plan *plan, const Request *request, LLVMValueRef access);

/* Whether an instruction calls a math function whose only effect is to set errno, or is what
 * stands for one under -fno-math-errno. */
bool is_math_call(const Plan *plan, LLVMValueRef inst);
bool is_math_inst(const Plan *plan, const Inst *inst); /* the same, of one in a plan */

/* Whether it calls another file's function of such a name, even one that -fno-builtin hides. */
bool calls_math_name(LLVMValueRef call);

/* The errors that a call may leave in errno if it goes to the math library: in any precision, and
 * whether or not LLVM knows the function. */
unsigned errors_by_name(LLVMValueRef call);

/* How long one scalar call takes. A vector library's routine takes about as long. */
double cycles_of_math(const Plan *plan, LLVMValueRef call);

/* Whether its result may differ from the scalar library's, in the last few bits. */
bool may_approximate(const Request *request, const Inst *inst);

/* math/library.c: a vector library's routines for it; whether -fveclib= has named that library; and
 * an argument for idle lanes, on which the routines are quick and set no errno. */
Variants find_vector_math(const Plan *plan, const Inst *inst);
bool is_in_named_library(const Plan *plan, const Inst *inst);
double harmless_argument(const Plan *plan, const Inst *inst);

/* The compiler's own routine for a complex product or quotient, which touches no memory. */
bool is_complex_routine(LLVMValueRef inst);
