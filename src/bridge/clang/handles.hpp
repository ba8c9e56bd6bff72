// Conversions between the bridge's C handles and clang's nodes, and what else its files share.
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

inline OMPLoopDirective *directiveOf(const AstLoop *loop) {
    return cast<OMPLoopDirective>(unwrap(loop->slot));
}

inline OMPClause *&clauseOf(const AstLoop *loop, unsigned index) {
    return const_cast<OMPClause *&>(directiveOf(loop)->clauses()[index]);
}

struct LoopParts {
    Expr *condition;
    Stmt *body; // null if the statement is no loop
};

inline LoopParts partsOf(Stmt *statement) {
    if (auto *loop = dyn_cast<ForStmt>(statement))
        return {loop->getCond(), loop->getBody()};
    if (auto *loop = dyn_cast<CXXForRangeStmt>(statement))
        return {loop->getCond(), loop->getBody()};
    if (auto *loop = dyn_cast<WhileStmt>(statement))
        return {loop->getCond(), loop->getBody()};
    if (auto *loop = dyn_cast<DoStmt>(statement))
        return {nullptr, loop->getBody()};
    return {};
}

// A block stays one block, since each is a scope in debug information.
inline Stmt *prefixed(ASTContext &context, Expr *marker, Stmt *body) {
    auto *block = dyn_cast<CompoundStmt>(body);
    SmallVector<Stmt *> parts = {marker};
    llvm::append_range(parts,
                       block ? ArrayRef(block->body_begin(), block->size()) : ArrayRef(body));
    return CompoundStmt::Create(context, parts,
                                block ? block->getStoredFPFeaturesOrDefault() : FPOptionsOverride(),
                                body->getBeginLoc(), body->getEndLoc());
}

void visitDeclareSimd(FunctionDecl *function, const AstVisitor *visitor);

} // namespace clang
