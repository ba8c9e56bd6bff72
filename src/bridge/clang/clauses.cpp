// Changes to the clauses of an OpenMP directive, after clang has checked them.
#include "bridge/clang/handles.hpp"
#include "bridge/clang/tree.h"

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

OMPClause *newSchedule(ASTContext &context, const OMPClause *old, OpenMPScheduleClauseKind kind,
                       Expr *chunk, Stmt *prelude) {
    return new (context)
        OMPScheduleClause(old->getBeginLoc(), {}, {}, {}, old->getEndLoc(), kind, chunk, prelude,
                          OMPC_SCHEDULE_MODIFIER_monotonic, {}, OMPC_SCHEDULE_MODIFIER_unknown, {});
}

} // namespace

void ast_drop_lastprivate(const AstLoop *loop, unsigned clause) {
    OMPClause *&slot = clauseOf(loop, clause);
    auto *old = cast<OMPLastprivateClause>(slot);
    slot = OMPLastprivateClause::Create(unwrap(loop->unit), old->getBeginLoc(), {},
                                        old->getEndLoc(), {}, {}, {}, {}, OMPC_LASTPRIVATE_unknown,
                                        {}, {}, old->getPreInitStmt(), old->getPostUpdateExpr());
}

void ast_drop_firstprivate(const AstLoop *loop, const AstDecl *variable) {
    for (unsigned i = 0; i < directiveOf(loop)->getNumClauses(); i++) {
        auto *old = dyn_cast<OMPFirstprivateClause>(clauseOf(loop, i));
        if (!old)
            continue;
        SmallVector<Expr *> items, copies, starts;
        for (auto [item, copy, start] :
             llvm::zip(old->varlist(), old->private_copies(), old->inits())) {
            if (ast_variable(wrap(item->IgnoreParens())) == variable)
                continue;
            items.push_back(item);
            copies.push_back(copy);
            starts.push_back(start);
        }
        clauseOf(loop, i) = OMPFirstprivateClause::Create(unwrap(loop->unit), old->getBeginLoc(),
                                                          {}, old->getEndLoc(), items, copies,
                                                          starts, old->getPreInitStmt());
    }
}

void ast_schedule_monotonically(const AstLoop *loop, unsigned clause) {
    auto *old = cast<OMPScheduleClause>(clauseOf(loop, clause));
    clauseOf(loop, clause) = newSchedule(unwrap(loop->unit), old, old->getScheduleKind(),
                                         old->getChunkSize(), old->getPreInitStmt());
}

void ast_schedule_as_one_chunk(const AstLoop *loop, unsigned clause) {
    ASTContext &context = unwrap(loop->unit);
    OMPClause *&slot = clauseOf(loop, clause);
    QualType type = unwrap(loop->iteration)->getType();
    Expr *chunk = IntegerLiteral::Create(
        context, llvm::APInt::getSignedMaxValue(context.getIntWidth(type)), type, {});
    auto *scan = dyn_cast<OMPReductionClause>(slot);
    slot = newSchedule(context, slot, OMPC_SCHEDULE_static, chunk,
                       scan ? preludeOfScan(context, scan)
                            : OMPClauseWithPreInit::get(slot)->getPreInitStmt());
}

AstLinearOffset ast_linear_offset(const AstLoop *loop, unsigned clause, unsigned variable,
                                  bool is_final) {
    auto *linear = cast<OMPLinearClause>(clauseOf(loop, clause));
    if (variable >= linear->varlist_size())
        return {};
    auto formulas = is_final ? linear->finals() : linear->updates();
    auto *product = findFirst<BinaryOperator>(formulas.begin()[variable], [](BinaryOperator *node) {
        return node->getOpcode() == BO_Mul;
    });
    return {wrap(linear->privates().begin()[variable]), wrap(product),
            product && product->getType()->isUnsignedIntegerType()};
}

void ast_multiply_in_64_bits(AstUnit *unit, AstStmt *product) {
    ASTContext &context = unwrap(unit);
    QualType wide = context.LongLongTy;
    auto widen = [&](Expr *factor) {
        auto *conversion = dyn_cast<ImplicitCastExpr>(factor);
        bool isConverted = conversion && conversion->getCastKind() == CK_IntegralCast;
        return converted(context, isConverted ? conversion->getSubExpr() : factor, wide,
                         CK_IntegralCast);
    };
    auto *operation = cast<BinaryOperator>(unwrap(product));
    operation->setLHS(widen(operation->getLHS()));
    operation->setRHS(widen(operation->getRHS()));
    operation->setType(wide);
}

bool ast_has_label(const AstLoop *loop) {
    return findFirst<LabelStmt>(directiveOf(loop)->getRawStmt(), [](LabelStmt *) { return true; });
}

void ast_make_condition_false(const AstLoop *loop, unsigned clause) {
    *clauseOf(loop, clause)->children().begin() = unwrap(ast_integer(loop->unit, 0));
}

void ast_make_simd(const AstLoop *loop) {
    OMPLoopDirective *old = directiveOf(loop);
    auto listOf = [](ArrayRef<Expr *> items) { return SmallVector<Expr *, 4>(items); };
    OMPLoopBasedDirective::HelperExprs parts = {};
    parts.IterationVarRef = old->getIterationVariable();
    parts.LastIteration = old->getLastIteration();
    parts.PreCond = old->getPreCond();
    parts.Cond = old->getCond();
    parts.Init = old->getInit();
    parts.Inc = old->getInc();
    parts.LB = old->getLowerBoundVariable();
    parts.UB = old->getUpperBoundVariable();
    parts.Counters = listOf(old->counters());
    parts.PrivateCounters = listOf(old->private_counters());
    parts.Inits = listOf(old->inits());
    parts.Updates = listOf(old->updates());
    parts.Finals = listOf(old->finals());
    parts.DependentCounters = listOf(old->dependent_counters());
    parts.DependentInits = listOf(old->dependent_inits());
    parts.FinalsConditions = listOf(old->finals_conditions());
    parts.PreInits = old->getPreInits();
    // Like the old one, and unlike a plain `simd`, `for simd` has variables for its bounds.
    unwrap(loop->slot) = OMPForSimdDirective::Create(
        unwrap(loop->unit), old->getBeginLoc(), old->getEndLoc(), old->getLoopsNumber(),
        old->clauses(), old->getInnermostCapturedStmt(), parts);
}

void ast_order_threads(AstStmt **ordered) {
    auto *directive = cast<OMPOrderedDirective>(unwrap(ordered));
    if (const auto *threads = directive->getSingleClause<OMPThreadsClause>())
        for (OMPClause *const &clause : directive->clauses())
            const_cast<OMPClause *&>(clause) = const_cast<OMPThreadsClause *>(threads);
}
