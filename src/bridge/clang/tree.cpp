#include "bridge/clang/tree.h"

#include "bridge/clang/handles.hpp"

using namespace clang;

namespace {

const Stmt *statementOf(const AstStmt *node) {
    return reinterpret_cast<const Stmt *>(node);
}

const AstStmt *handleOf(const Stmt *statement) {
    return reinterpret_cast<const AstStmt *>(statement);
}

} // namespace

AstKind ast_kind(const AstStmt *node) {
    const Stmt *code = statementOf(node);
    if (const auto *binary = dyn_cast<BinaryOperator>(code); binary && binary->isAssignmentOp())
        return binary->isCompoundAssignmentOp() ? AST_UPDATE : AST_ASSIGNMENT;
    if (const auto *unary = dyn_cast<UnaryOperator>(code)) {
        if (unary->isIncrementDecrementOp())
            return AST_UPDATE;
        return llvm::is_contained({UO_Real, UO_Imag}, unary->getOpcode()) ? AST_COMPLEX_PART
                                                                          : AST_OTHER;
    }
    if (const auto *cast = dyn_cast<CastExpr>(code))
        return cast->getCastKind() == CK_LValueToRValue || cast->getType().isConstQualified()
                   ? AST_READ
                   : AST_OTHER;
    if (const auto *call = dyn_cast<CXXOperatorCallExpr>(code))
        return call->getOperator() == OO_Equal ? AST_OTHER : AST_OPERATOR_CALL;
    if (const auto *scan = dyn_cast<OMPScanDirective>(code))
        return scan->hasClausesOfKind<OMPInclusiveClause>() ? AST_INCLUSIVE_SCAN
                                                            : AST_EXCLUSIVE_SCAN;
    if (isa<OMPExecutableDirective, LambdaExpr, CapturedStmt, BlockExpr>(code))
        return AST_CLOSURE;
    if (isa<MemberExpr, ConditionalOperator>(code))
        return AST_SELECTION;
    return isa<ParenExpr>(code) ? AST_PARENTHESES : AST_OTHER;
}

const AstDecl *ast_variable(const AstStmt *node) {
    const auto *use = dyn_cast<DeclRefExpr>(statementOf(node));
    return use ? reinterpret_cast<const AstDecl *>(use->getDecl()->getCanonicalDecl()) : nullptr;
}

void ast_each_child(const AstStmt *node, void (*see)(void *, const AstStmt *), void *state) {
    for (const Stmt *child : statementOf(node)->children())
        if (child)
            see(state, handleOf(child));
    if (const auto *captured = dyn_cast<CapturedStmt>(statementOf(node)))
        see(state, handleOf(captured->getCapturedStmt()));
    if (const auto *block = dyn_cast<BlockExpr>(statementOf(node)))
        see(state, handleOf(block->getBody()));
}

const AstStmt *ast_child(const AstStmt *expression, unsigned index) {
    return handleOf(*std::next(statementOf(expression)->child_begin(), index));
}

const AstStmt *ast_nest(const AstLoop *loop) {
    return handleOf(directiveOf(loop)->getRawStmt());
}

const AstStmt *ast_body(const AstLoop *loop) {
    return handleOf(directiveOf(loop)->getBody());
}
