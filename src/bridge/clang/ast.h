/* The loops of clang's syntax tree, and a way to put calls into them before code is generated. */
#pragma once

#include <llvm-c/ExternC.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct AstUnit AstUnit; /* clang's ASTContext */
typedef struct AstDecl AstDecl;
typedef struct AstStmt AstStmt; /* expressions too */
typedef uint32_t AstLocation;

typedef struct {
    const AstDecl *declaration;
    bool is_section; /* as in a[0:n] or a[i] */
} AstVariable;

/* A clause of an OpenMP directive, or an option of `#pragma clang loop`. */
typedef struct {
    const char *name;
    const char *modifier; /* such as "conditional" or "assume_safety"; never null */
    int64_t number;       /* of safelen, simdlen and vectorize_width */
    const AstVariable *variables;
    unsigned variable_count;
    const char *reducer; /* of a reduction whose operator is built in, such as "min"; or null */
} AstClause;

/* A loop statement, or an OpenMP directive with the nest that it binds. */
typedef struct {
    AstUnit *unit;
    AstStmt **slot;        /* where its parent holds it */
    const char *directive; /* such as "parallel for simd"; null for a plain loop */
    AstLocation start;     /* of the directive or the hint, or else of the keyword */
    AstLocation keyword;   /* of `for`, `while` or `do` */
    /* A directive's loop counters come last, as a clause named "private". */
    const AstClause *clauses;
    unsigned clause_count;
    AstStmt *iteration, *last_iteration; /* a directive's, numbered from zero */
} AstLoop;

typedef struct {
    void *self;
    /* Returns whether a directive takes the loops that it binds. If not, they are visited next. */
    bool (*loop)(void *self, const AstLoop *loop);
    void (*ordered_simd)(void *self, AstUnit *unit, AstStmt **slot);
    void (*atomic)(void *self, AstUnit *unit, AstStmt **slot); /* the statement under it */
    /* A `declare simd` function with a variable step, and the size of what each parameter points
     * to, or 1. Returns a marker for the start of its body. */
    AstStmt *(*variable_step)(void *self, AstUnit *unit, const uint64_t *sizes, unsigned count);
    /* Any `declare simd` function, and the size of the scalar that each parameter points or refers
     * to, or 0. Returns a note for its `llvm.assume` attribute, which declarations have too. */
    const char *(*simd_function)(void *self, bool is_static_member, const uint64_t *sizes,
                                 unsigned count);
} AstVisitor;

/* Visits the code within a declaration, except templates that are yet to be instantiated, and
 * except what already has a marker. */
void ast_visit(AstUnit *unit, AstDecl *declaration, const AstVisitor *visitor);

typedef struct {
    const char *file;
    unsigned line, column;
} AstPlace;

AstPlace ast_place(AstUnit *unit, AstLocation location);

/* A use in the loop of a variable declared outside its body, found by declaration or, if that is
 * null, by name; or null. It means the same storage as the body's own uses. */
AstStmt *ast_find_use(const AstLoop *loop, const AstDecl *declaration, const char *name);
uint64_t ast_size_of(AstUnit *unit, const AstStmt *expression);
bool ast_is_scalar(const AstStmt *expression);

AstStmt *ast_integer(AstUnit *unit, int32_t value);
AstStmt *ast_address_of(AstUnit *unit, AstStmt *variable_use);
AstStmt *ast_new_temporary(AstUnit *unit); /* its address */

/* `__builtin_assume(symbol(arguments...))`. It generates a call, yet constant evaluation passes
 * over it, so a constexpr function stays one. */
AstStmt *ast_marker(AstUnit *unit, const char *symbol, AstStmt *const *arguments, unsigned count);

/* Evaluate the marker before a directive's counters are set, before a plain loop's condition, or
 * before its body. */
void ast_mark_counters(const AstLoop *loop, AstStmt *marker);
void ast_mark_condition(const AstLoop *loop, AstStmt *marker);
void ast_mark_body(const AstLoop *loop, AstStmt *marker);
bool ast_has_varying_condition(const AstLoop *loop); /* ahead of its body */

void ast_mark_around(AstUnit *unit, AstStmt **slot, AstStmt *before, AstStmt *after);

/* Leaves the variables of a lastprivate clause shared. */
void ast_drop_lastprivate(const AstLoop *loop, unsigned clause);

/* Takes a variable out of any firstprivate clause. */
void ast_drop_firstprivate(const AstLoop *loop, const AstDecl *variable);

/* Makes `monotonic` a schedule clause's only modifier. */
void ast_schedule_monotonically(const AstLoop *loop, unsigned clause);

/* Replaces a clause by a static schedule whose one chunk is the whole loop. */
void ast_schedule_as_one_chunk(const AstLoop *loop, unsigned clause);

/* Has the input phase of a scan start from the operator's identity, and then add its result to what
 * the variable held. False unless the variable is a scalar and the operator is built in. */
bool ast_accumulate_scan(const AstLoop *loop, unsigned clause, unsigned variable);

/* Removes the `omp scan` line from the body. */
void ast_drop_scan(const AstLoop *loop);

/* A linear clause's step times the iteration number, in an iteration or after the last. */
typedef struct {
    AstStmt *variable, *product; /* both null past the last variable */
    bool is_unsigned;
} AstLinearOffset;
AstLinearOffset ast_linear_offset(const AstLoop *loop, unsigned clause, unsigned variable,
                                  bool is_final);
void ast_multiply_in_64_bits(AstUnit *unit, AstStmt *product); /* signed */

/* Replaces an `omp loop`, or a combined form of it, by a simd directive. Only without threads. */
void ast_make_simd(const AstLoop *loop);

/* Makes `ordered threads simd` a plain `ordered threads`. */
void ast_order_threads(AstStmt **ordered);

bool ast_has_label(const AstLoop *loop);
void ast_make_condition_false(const AstLoop *loop, unsigned clause);

LLVM_C_EXTERN_C_END
