/* Reading the statements and expressions of a directive's loop. */
#pragma once

#include "bridge/clang/ast.h"

LLVM_C_EXTERN_C_BEGIN

typedef enum {
    AST_OTHER,
    AST_PARENTHESES,
    AST_COMPLEX_PART,  /* __real__ and __imag__ */
    AST_SELECTION,     /* a member, or ?: */
    AST_READ,          /* a conversion to a value, or to something constant */
    AST_ASSIGNMENT,    /* = */
    AST_UPDATE,        /* +=, ++ and their like */
    AST_OPERATOR_CALL, /* an overloaded operator other than = */
    AST_CLOSURE,       /* a lambda, a block, or another directive */
    AST_INCLUSIVE_SCAN,
    AST_EXCLUSIVE_SCAN,
} AstKind;

AstKind ast_kind(const AstStmt *node);
const AstDecl *ast_variable(const AstStmt *node); /* null unless it names one */

/* A closure's body is among its children. None is null. */
void ast_each_child(const AstStmt *node, void (*see)(void *state, const AstStmt *child),
                    void *state);
const AstStmt *ast_child(const AstStmt *expression, unsigned index);

/* The loops that a directive binds, and the body of the innermost. */
const AstStmt *ast_nest(const AstLoop *loop);
const AstStmt *ast_body(const AstLoop *loop);

LLVM_C_EXTERN_C_END
