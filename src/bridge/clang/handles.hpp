// Conversions between the bridge's C handles and clang's nodes.
#pragma once

#include "bridge/clang/ast.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

namespace clang {
inline ASTContext &unwrap(AstUnit *unit) {
    return *reinterpret_cast<ASTContext *>(unit);
}

inline Expr *unwrap(const AstStmt *expression) {
    return reinterpret_cast<Expr *>(const_cast<AstStmt *>(expression));
}

inline Stmt *&unwrap(AstStmt **slot) {
    return *reinterpret_cast<Stmt **>(slot);
}

inline AstStmt *wrap(Stmt *statement) {
    return reinterpret_cast<AstStmt *>(statement);
}

inline Expr *converted(ASTContext &context, Expr *value, QualType type, CastKind kind) {
    return ImplicitCastExpr::Create(context, type, kind, value, nullptr, VK_PRValue, {});
}

} // namespace clang
