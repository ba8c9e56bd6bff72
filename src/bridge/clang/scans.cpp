// Rewriting the body of a scan, so that it needs no help from clang if it runs in order.
#include "bridge/clang/handles.hpp"

using namespace clang;

namespace {

Stmt *assignment(ASTContext &context, Expr *target, Expr *source) {
    QualType type = target->getType().getUnqualifiedType();
    return BinaryOperator::Create(context, target,
                                  converted(context, source, type, CK_LValueToRValue), BO_Assign,
                                  type, VK_PRValue, OK_Ordinary, {}, {});
}

Stmt *declarationOf(ASTContext &context, Expr *use) {
    return new (context) DeclStmt(DeclGroupRef(cast<DeclRefExpr>(use)->getDecl()), {}, {});
}

void replaceBody(Stmt *nest, const Stmt *old, Stmt *body) {
    for (Stmt *&child : nest->children()) {
        if (child == old)
            child = body;
        else if (child && !isa<Expr>(child))
            replaceBody(child, old, body);
    }
}

} // namespace

// The clause has two variables of its own for the operator: `total op= term`. The second is
// declared with the identity.
bool ast_accumulate_scan(const AstLoop *loop, unsigned clause, unsigned variable) {
    ASTContext &context = unwrap(loop->unit);
    auto *reduction = cast<OMPReductionClause>(clauseOf(loop, clause));
    Expr *total = reduction->lhs_exprs().begin()[variable];
    Expr *term = reduction->rhs_exprs().begin()[variable];
    Expr *step = reduction->reduction_ops().begin()[variable];
    auto *body = dyn_cast<CompoundStmt>(directiveOf(loop)->getBody());
    Expr *sum =
        unwrap(ast_find_use(loop, loop->clauses[clause].variables[variable].declaration, ""));
    if (!body || !sum || !sum->getType()->isScalarType() ||
        loop->clauses[clause].variables[variable].is_section ||
        !isa<BinaryOperator>(step->IgnoreImplicit()))
        return false;

    SmallVector<Stmt *> parts(body->body());
    auto *scan = llvm::find_if(parts, llvm::IsaPred<OMPScanDirective>);
    if (scan == parts.end())
        return false;
    bool isInclusive = cast<OMPScanDirective>(*scan)->hasClausesOfKind<OMPInclusiveClause>();
    ptrdiff_t start = isInclusive ? 0 : scan + 1 - parts.begin();
    parts.insert(isInclusive ? scan : parts.end(),
                 {assignment(context, term, sum), step, assignment(context, sum, total)});
    parts.insert(parts.begin() + start,
                 {declarationOf(context, total), declarationOf(context, term),
                  assignment(context, total, sum), assignment(context, sum, term)});
    replaceBody(directiveOf(loop)->getRawStmt(), body,
                CompoundStmt::Create(context, parts, body->getStoredFPFeaturesOrDefault(),
                                     body->getBeginLoc(), body->getEndLoc()));
    return true;
}

void ast_drop_scan(const AstLoop *loop) {
    for (Stmt *&statement : directiveOf(loop)->getBody()->children())
        if (isa_and_nonnull<OMPScanDirective>(statement))
            statement = new (unwrap(loop->unit)) NullStmt(statement->getBeginLoc());
}
