// Changes to the clauses of an OpenMP directive, after clang has checked them.
#include "bridge/clang/handles.hpp"

using namespace clang;

namespace {

// A parallel region has already captured a scan's buffers, so they must still be declared. One
// element each will do.
Stmt *preludeOfScan(ASTContext &context, OMPReductionClause *scan) {
    SmallVector<Decl *> declarations;
    if (auto *prelude = cast_or_null<DeclStmt>(scan->getPreInitStmt()))
        llvm::append_range(declarations, prelude->decls());
    for (Expr *buffer : scan->copy_array_temps()) {
        auto *length =
            cast<OpaqueValueExpr>(context.getAsVariableArrayType(buffer->getType())->getSizeExpr());
        QualType type = length->getType();
        ::new (static_cast<void *>(length)) OpaqueValueExpr(
            {}, type, VK_PRValue, OK_Ordinary,
            IntegerLiteral::Create(context, context.MakeIntValue(1, type), type, {}));
        length->setIsUnique(true);
        declarations.push_back(cast<DeclRefExpr>(buffer)->getDecl());
    }
    return new (context)
        DeclStmt(DeclGroupRef::Create(context, declarations.data(), declarations.size()), {}, {});
}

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

template <typename Node> Node *findFirst(Stmt *root, bool (*matches)(Node *)) {
    for (SmallVector<Stmt *, 32> pending = {root}; !pending.empty();) {
        Stmt *node = pending.pop_back_val();
        if (isa_and_nonnull<Node>(node) && matches(cast<Node>(node)))
            return cast<Node>(node);
        if (node)
            llvm::append_range(pending, node->children());
    }
    return nullptr;
}

OMPClause *&clauseOf(const AstLoop *loop, unsigned index) {
    return const_cast<OMPClause *&>(cast<OMPLoopDirective>(unwrap(loop->slot))->clauses()[index]);
}

} // namespace

void ast_drop_lastprivate(const AstLoop *loop, unsigned clause) {
    OMPClause *&slot = clauseOf(loop, clause);
    auto *old = cast<OMPLastprivateClause>(slot);
    slot = OMPLastprivateClause::Create(unwrap(loop->unit), old->getBeginLoc(), {},
                                        old->getEndLoc(), {}, {}, {}, {}, OMPC_LASTPRIVATE_unknown,
                                        {}, {}, old->getPreInitStmt(), old->getPostUpdateExpr());
}

void ast_schedule_monotonically(const AstLoop *loop, unsigned clause) {
    ASTContext &context = unwrap(loop->unit);
    OMPClause *&slot = clauseOf(loop, clause);
    auto *old = dyn_cast<OMPScheduleClause>(slot);
    QualType type = unwrap(loop->iteration)->getType();
    Expr *chunk =
        old ? old->getChunkSize()
            : IntegerLiteral::Create(
                  context, llvm::APInt::getSignedMaxValue(context.getIntWidth(type)), type, {});
    slot = new (context) OMPScheduleClause(
        slot->getBeginLoc(), {}, {}, {}, slot->getEndLoc(),
        old ? old->getScheduleKind() : OMPC_SCHEDULE_static, chunk,
        old ? old->getPreInitStmt() : preludeOfScan(context, cast<OMPReductionClause>(slot)),
        OMPC_SCHEDULE_MODIFIER_monotonic, {}, OMPC_SCHEDULE_MODIFIER_unknown, {});
}

bool ast_scan_reads_first(const AstLoop *loop, const AstDecl *variable) {
    auto body = cast<OMPLoopDirective>(unwrap(loop->slot))->getBody()->children();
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
    for (Stmt *&statement : cast<OMPLoopDirective>(unwrap(loop->slot))->getBody()->children())
        if (isa_and_nonnull<OMPScanDirective>(statement))
            statement = new (unwrap(loop->unit)) NullStmt(statement->getBeginLoc());
}

void ast_widen_linear_steps(const AstLoop *loop, unsigned clause) {
    ASTContext &context = unwrap(loop->unit);
    QualType wide = context.LongLongTy;
    auto widen = [&](Expr *factor) {
        auto *conversion = dyn_cast<ImplicitCastExpr>(factor);
        bool isConverted = conversion && conversion->getCastKind() == CK_IntegralCast;
        return converted(context, isConverted ? conversion->getSubExpr() : factor, wide,
                         CK_IntegralCast);
    };
    auto *linear = cast<OMPLinearClause>(clauseOf(loop, clause));
    for (auto formulas : {linear->updates(), linear->finals()}) {
        for (auto [variable, formula] : llvm::zip(linear->privates(), formulas)) {
            auto *product = findFirst<BinaryOperator>(
                formula, [](BinaryOperator *node) { return node->getOpcode() == BO_Mul; });
            if (!product || !product->getType()->isUnsignedIntegerType() ||
                context.getTypeSize(variable->getType()) <= context.getTypeSize(product->getType()))
                continue;
            product->setLHS(widen(product->getLHS()));
            product->setRHS(widen(product->getRHS()));
            product->setType(wide);
        }
    }
}

bool ast_has_label(const AstLoop *loop) {
    return findFirst<LabelStmt>(cast<OMPLoopDirective>(unwrap(loop->slot))->getRawStmt(),
                                [](LabelStmt *) { return true; });
}

void ast_make_condition_false(const AstLoop *loop, unsigned clause) {
    *clauseOf(loop, clause)->children().begin() = unwrap(ast_integer(loop->unit, 0));
}
