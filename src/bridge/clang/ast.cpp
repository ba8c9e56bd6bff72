// Finding loops in the tree, and describing their clauses.
#include "bridge/clang/handles.hpp"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprOpenMP.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

#include <deque>

using namespace clang;

namespace {

bool startsWithMarker(const Stmt *statement) {
    if (auto *block = dyn_cast_or_null<CompoundStmt>(statement))
        statement = block->body_front();
    else if (auto *comma = dyn_cast_or_null<BinaryOperator>(statement))
        statement = comma->getLHS()->IgnoreParens();
    auto *call = dyn_cast_or_null<CallExpr>(statement);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    return callee && callee->getLocation().isInvalid() &&
           callee->getBuiltinID() == Builtin::BI__builtin_assume;
}

// Describes the clauses of one loop, and owns the description.
struct Clauses {
    SmallVector<AstClause> list;
    std::deque<SmallVector<AstVariable>> variables;

    template <typename Range> void add(AstClause clause, Range items) {
        auto &named = variables.emplace_back();
        for (const Stmt *item : items) {
            bool isSection = false;
            for (; item && isa<ArraySectionExpr, ArraySubscriptExpr>(item); isSection = true)
                item = cast<Expr>(*item->child_begin())->IgnoreParenImpCasts();
            if (auto *use = dyn_cast_or_null<DeclRefExpr>(item))
                named.push_back(
                    {reinterpret_cast<const AstDecl *>(use->getDecl()->getCanonicalDecl()),
                     isSection});
        }
        clause.variables = named.data();
        clause.variable_count = named.size();
        list.push_back(clause);
    }

    void add(const ASTContext &context, OMPClause *clause) {
        AstClause facts = {};
        facts.name = llvm::omp::getOpenMPClauseName(clause->getClauseKind()).data();
        facts.modifier = modifierOf(clause);
        if (isa<OMPSafelenClause, OMPSimdlenClause>(clause))
            facts.number = valueOf(context, cast<Expr>(*clause->children().begin()));
        if (auto *reduction = dyn_cast<OMPReductionClause>(clause))
            facts.reducer = builtInReducerOf(reduction);
        add(facts, clause->children());
    }

    // A declared or overloaded operator is a call.
    static const char *builtInReducerOf(OMPReductionClause *clause) {
        for (const Expr *step : clause->reduction_ops())
            if (!step || !isa<BinaryOperator>(step->IgnoreImplicit()) ||
                !step->getType()->isRealType())
                return nullptr;
        DeclarationName name = clause->getNameInfo().getName();
        return name.isIdentifier() ? name.getAsIdentifierInfo()->getNameStart()
                                   : getOperatorSpelling(name.getCXXOverloadedOperator());
    }

    void add(const ASTContext &context, const LoopHintAttr *hint) {
        LoopHintAttr::LoopHintState state = hint->getState();
        list.push_back({LoopHintAttr::getOptionName(hint->getOption()),
                        state == LoopHintAttr::AssumeSafety ? "assume_safety"
                        : state == LoopHintAttr::Enable     ? "enable"
                                                            : "",
                        hint->getValue() ? valueOf(context, hint->getValue()) : 0, nullptr, 0,
                        nullptr});
    }

    static const char *modifierOf(const OMPClause *clause) {
        if (auto *last = dyn_cast<OMPLastprivateClause>(clause))
            return last->getKind() == OMPC_LASTPRIVATE_conditional ? "conditional" : "";
        if (auto *reduction = dyn_cast<OMPReductionClause>(clause))
            return reduction->getModifier() == OMPC_REDUCTION_inscan ? "inscan" : "";
        if (auto *bind = dyn_cast<OMPBindClause>(clause))
            return bind->getBindKind() == OMPC_BIND_thread ? "thread" : "";
        if (auto *condition = dyn_cast<OMPIfClause>(clause))
            return llvm::is_contained({llvm::omp::OMPD_simd, llvm::omp::OMPD_unknown},
                                      condition->getNameModifier())
                       ? "simd"
                       : "";
        auto *schedule = dyn_cast<OMPScheduleClause>(clause);
        if (schedule && schedule->getScheduleKind() != OMPC_SCHEDULE_static)
            return "not static";
        return schedule && schedule->getScheduleKind() == OMPC_SCHEDULE_static &&
                       schedule->getChunkSize() &&
                       (schedule->getFirstScheduleModifier() == OMPC_SCHEDULE_MODIFIER_simd ||
                        schedule->getSecondScheduleModifier() == OMPC_SCHEDULE_MODIFIER_simd)
                   ? "simd:static"
                   : "";
    }

    static int64_t valueOf(const ASTContext &context, const Expr *constant) {
        return int64_t(constant->EvaluateKnownConstInt(context).getLimitedValue(INT64_MAX));
    }
};

// Expressions nest too deeply for recursion, so this keeps a list of the statements still to see.
struct Walk {
    AstUnit *unit;
    const AstVisitor *visitor;
    SmallVector<Stmt **, 32> pending;
    llvm::DenseSet<const Stmt *> taken;

    void declaration(Decl *decl) {
        if (decl->isInvalidDecl() || decl->isTemplated())
            return;
        if (auto *function = dyn_cast<FunctionDecl>(decl)) {
            visitDeclareSimd(function, visitor);
            if (auto *constructor = dyn_cast<CXXConstructorDecl>(function))
                for (CXXCtorInitializer *initializer : constructor->inits())
                    code(initializer->getInit());
            if (function->doesThisDeclarationHaveABody()) {
                code(function->getBody());
                if (hasVariableStep(function))
                    stepSizes(function);
            }
        } else if (auto *variable = dyn_cast<VarDecl>(decl)) {
            code(variable->getInit());
        } else if (auto *scope = dyn_cast<DeclContext>(decl)) {
            for (Decl *member : scope->noload_decls())
                declaration(member);
        }
    }

    static bool hasVariableStep(const FunctionDecl *function) {
        for (const FunctionDecl *declaration : function->redecls())
            for (const auto *simd : declaration->specific_attrs<OMPDeclareSimdDeclAttr>())
                for (const Expr *step : simd->steps())
                    if (step && !step->isEvaluatable(function->getASTContext()))
                        return true;
        return false;
    }

    void stepSizes(FunctionDecl *function) const {
        ASTContext &context = unwrap(unit);
        SmallVector<uint64_t> sizes(isa<CXXMethodDecl>(function), 1);
        for (const ParmVarDecl *parameter : function->parameters()) {
            QualType pointee = parameter->getType().getNonReferenceType()->getPointeeType();
            auto size =
                pointee.isNull() ? std::nullopt : context.getTypeSizeInCharsIfKnown(pointee);
            sizes.push_back(size ? size->getQuantity() : 1);
        }
        if (!startsWithMarker(function->getBody()))
            function->setBody(prefixed(
                context,
                unwrap(visitor->variable_step(visitor->self, unit, sizes.data(), sizes.size())),
                function->getBody()));
    }

    void code(Stmt *root) {
        size_t base = pending.size();
        pending.push_back(&root);
        while (pending.size() > base)
            if (Stmt **slot = pending.pop_back_val(); *slot)
                statement(slot);
    }

    void statement(Stmt **slot) {
        Stmt *node = *slot;
        if (auto *lambda = dyn_cast<LambdaExpr>(node); lambda && lambda->isGenericLambda())
            return;
        // A member of a template may be used with no definition here.
        auto *use = dyn_cast<DeclRefExpr>(node);
        auto *member = dyn_cast<MemberExpr>(node);
        if (auto *callee = dyn_cast_or_null<FunctionDecl>(use      ? use->getDecl()
                                                          : member ? member->getMemberDecl()
                                                                   : nullptr);
            callee && callee->hasAttr<OMPDeclareSimdDeclAttr>())
            visitDeclareSimd(callee, visitor);

        if (auto *block = dyn_cast<BlockExpr>(node))
            code(block->getBody());
        else if (auto *initializer = dyn_cast<CXXDefaultInitExpr>(node))
            code(initializer->getExpr());
        else if (auto *captured = dyn_cast<CapturedStmt>(node))
            code(captured->getCapturedStmt());
        else if (auto *directive = dyn_cast<OMPLoopDirective>(node))
            loopDirective(directive, slot);
        else if (auto *ordered = dyn_cast<OMPOrderedDirective>(node))
            orderedDirective(ordered, slot);
        else if (auto *atomic = dyn_cast<OMPAtomicDirective>(node))
            atomicDirective(&*atomic->child_begin());
        else if (auto *attributed = dyn_cast<AttributedStmt>(node))
            loop(&*attributed->child_begin(), attributed->getAttrs());
        else if (isa<CompoundStmt>(node) && startsWithMarker(node))
            taken.insert_range(llvm::make_filter_range(cast<CompoundStmt>(node)->body(),
                                                       llvm::IsaPred<OMPOrderedDirective>));
        else
            loop(slot, {});
        for (Stmt *&child : node->children())
            pending.push_back(&child);
    }

    void orderedDirective(OMPOrderedDirective *ordered, Stmt **slot) {
        if (ordered->hasClausesOfKind<OMPSIMDClause>() && taken.insert(ordered).second)
            visitor->ordered_simd(visitor->self, unit, reinterpret_cast<AstStmt **>(slot));
    }

    void atomicDirective(Stmt **update) const {
        auto *comma = dyn_cast<BinaryOperator>(*update);
        if (!startsWithMarker(comma && comma->isCommaOp() ? comma->getLHS() : *update))
            visitor->atomic(visitor->self, unit, reinterpret_cast<AstStmt **>(update));
    }

    void loop(Stmt **slot, ArrayRef<const Attr *> attributes) {
        auto [condition, body] = partsOf(*slot);
        if (!body || startsWithMarker(condition) || startsWithMarker(body) ||
            !taken.insert(*slot).second)
            return;
        Clauses clauses;
        SourceLocation start = (*slot)->getBeginLoc();
        for (const Attr *attribute : attributes)
            if (auto *hint = dyn_cast<LoopHintAttr>(attribute))
                clauses.add(unwrap(unit), hint);
        report({}, slot, start, start, clauses);
    }

    void loopDirective(OMPLoopDirective *directive, Stmt **slot) {
        const Expr *update = directive->updates().front();
        if (!update || startsWithMarker(update))
            return;
        Clauses clauses;
        for (OMPClause *clause : directive->clauses())
            clauses.add(unwrap(unit), clause);
        clauses.add({"private", "", 0, nullptr, 0, nullptr}, directive->counters());

        SmallVector<Stmt *> nest;
        OMPLoopBasedDirective::doForAllLoops(
            directive->getRawStmt(), true, directive->getLoopsNumber(), [&](unsigned, Stmt *loop) {
                nest.push_back(loop);
                return false;
            });
        AstLoop facts = {};
        facts.directive = getOpenMPDirectiveName(directive->getDirectiveKind(), 52).data();
        facts.iteration = wrap(directive->getIterationVariable());
        facts.last_iteration = wrap(directive->getLastIteration());
        if (report(facts, slot, directive->getBeginLoc(), nest.front()->getBeginLoc(), clauses))
            taken.insert_range(nest);
    }

    bool report(AstLoop facts, Stmt **slot, SourceLocation start, SourceLocation keyword,
                const Clauses &clauses) const {
        facts.unit = unit;
        facts.slot = reinterpret_cast<AstStmt **>(slot);
        facts.start = start.getRawEncoding();
        facts.keyword = keyword.getRawEncoding();
        facts.clauses = clauses.list.data();
        facts.clause_count = clauses.list.size();
        return visitor->loop(visitor->self, &facts);
    }
};

} // namespace

void ast_visit(AstUnit *unit, AstDecl *declaration, const AstVisitor *visitor) {
    Walk{unit, visitor, {}, {}}.declaration(reinterpret_cast<Decl *>(declaration));
}

AstPlace ast_place(AstUnit *unit, AstLocation location) {
    PresumedLoc place = unwrap(unit).getSourceManager().getPresumedLoc(
        SourceLocation::getFromRawEncoding(location));
    if (place.isInvalid())
        return {"", 0, 0};
    SmallString<128> file(place.getFilename());
    unwrap(unit).getLangOpts().remapPathPrefix(file);
    return {unwrap(unit).Idents.get(file).getNameStart(), place.getLine(), place.getColumn()};
}

AstStmt *ast_find_use(const AstLoop *loop, const AstDecl *declaration, const char *name) {
    auto *directive = dyn_cast<OMPLoopDirective>(unwrap(loop->slot));
    SmallVector<Stmt *, 32> pending = {directive ? directive->getRawStmt()
                                                 : partsOf(unwrap(loop->slot)).body};
    llvm::DenseSet<const Decl *> inner;
    while (!pending.empty()) {
        Stmt *node = pending.pop_back_val();
        if (!node)
            continue;
        if (auto *declarations = dyn_cast<DeclStmt>(node); declarations && !directive)
            inner.insert_range(declarations->decls());
        auto *use = dyn_cast<DeclRefExpr>(node);
        auto *variable = use && !use->isNonOdrUse() ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
        if (variable && !inner.contains(variable) &&
            (declaration ? variable->getCanonicalDecl() == static_cast<const void *>(declaration)
                         : variable->getName() == name))
            return wrap(use);
        // Within a lambda's body, the same variable means the lambda's capture.
        size_t first = pending.size();
        if (auto *lambda = dyn_cast<LambdaExpr>(node))
            llvm::append_range(pending, lambda->capture_inits());
        else
            llvm::append_range(pending, node->children());
        std::reverse(pending.begin() + first, pending.end());
    }
    return nullptr;
}

uint64_t ast_size_of(AstUnit *unit, const AstStmt *expression) {
    return unwrap(unit).getTypeSizeInChars(unwrap(expression)->getType()).getQuantity();
}

bool ast_is_scalar(const AstStmt *expression) {
    return unwrap(expression)->getType()->isScalarType();
}
