// Rewriting the body of a scan, so that it needs no help from clang if it runs in order.
#include "bridge/clang/handles.hpp"

using namespace clang;

namespace {

// Whether the first thing that `code` does with a variable is to read it; nothing if it has no use.
std::optional<bool> readsFirst(const Stmt *code, const Decl *variable, bool isRead) {
    if (auto *use = dyn_cast_or_null<DeclRefExpr>(code);
        use && use->getDecl()->getCanonicalDecl() == variable)
        return isRead;
    if (!code)
        return std::nullopt;
    auto *assignment = dyn_cast<BinaryOperator>(code);
    if (assignment && assignment->getOpcode() == BO_Assign) {
        std::optional<bool> answer = readsFirst(assignment->getRHS(), variable, false);
        return answer ? answer : readsFirst(assignment->getLHS(), variable, false);
    }
    auto *conversion = dyn_cast<ImplicitCastExpr>(code);
    auto *unary = dyn_cast<UnaryOperator>(code);
    auto *call = dyn_cast<CallExpr>(code);
    isRead = (isRead && isa<ParenExpr, MemberExpr, ConditionalOperator>(code)) ||
             isa<CompoundAssignOperator>(code) || (unary && unary->isIncrementDecrementOp()) ||
             (conversion && (conversion->getCastKind() == CK_LValueToRValue ||
                             conversion->getType().isConstQualified())) ||
             (isa_and_nonnull<CXXOperatorCallExpr>(call) &&
              cast<CXXOperatorCallExpr>(call)->getOperator() != OO_Equal);
    for (const Stmt *child : code->children())
        if (std::optional<bool> answer = readsFirst(child, variable, isRead))
            return answer;
    return std::nullopt;
}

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

bool ast_scan_reads_first(const AstLoop *loop, const AstDecl *variable) {
    auto body = directiveOf(loop)->getBody()->children();
    auto scan = llvm::find_if(body, llvm::IsaAndPresentPred<OMPScanDirective>);
    if (scan == body.end())
        return false;
    bool isInclusive = cast<OMPScanDirective>(*scan)->hasClausesOfKind<OMPInclusiveClause>();
    for (auto at = isInclusive ? body.begin() : std::next(scan);
         at != (isInclusive ? scan : body.end()); ++at)
        if (std::optional<bool> answer =
                readsFirst(*at, reinterpret_cast<const Decl *>(variable), false))
            return *answer;
    return false;
}

void ast_drop_scan(const AstLoop *loop) {
    for (Stmt *&statement : directiveOf(loop)->getBody()->children())
        if (isa_and_nonnull<OMPScanDirective>(statement))
            statement = new (unwrap(loop->unit)) NullStmt(statement->getBeginLoc());
}
