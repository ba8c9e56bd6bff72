// Building the calls that mark a loop, and putting them into the tree.
#include "bridge/clang/handles.hpp"

#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace {

Expr *callOf(ASTContext &context, StringRef name, Attr *identity, QualType result,
             ArrayRef<Expr *> arguments) {
    FunctionProtoType::ExtProtoInfo prototype;
    prototype.Variadic = true;
    QualType type = context.getFunctionType(result, {}, prototype);
    auto *function = FunctionDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                          &context.Idents.get(name), type, nullptr, SC_Extern);
    function->setImplicit();
    for (Attr *attribute : std::initializer_list<Attr *>{
             identity, ConstAttr::CreateImplicit(context), NoThrowAttr::CreateImplicit(context),
             NoDebugAttr::CreateImplicit(context)})
        function->addAttr(attribute);
    Expr *use =
        DeclRefExpr::Create(context, {}, {}, function, false, SourceLocation(), type, VK_LValue);
    Expr *callee = converted(context, use, context.getPointerType(type), CK_FunctionToPointerDecay);
    return CallExpr::Create(context, callee, arguments, result, VK_PRValue, {}, {});
}

Expr *preceded(ASTContext &context, Expr *marker, Expr *value) {
    // The whole must start where the value did, since debug information says so.
    marker = new (context) ParenExpr(value->getBeginLoc(), value->getBeginLoc(), marker);
    return BinaryOperator::Create(context, marker, value, BO_Comma, value->getType(),
                                  value->getValueKind(), value->getObjectKind(),
                                  value->getExprLoc(), {});
}

} // namespace

AstStmt *ast_integer(AstUnit *unit, int32_t value) {
    ASTContext &context = unwrap(unit);
    return wrap(IntegerLiteral::Create(context, context.MakeIntValue(value, context.IntTy),
                                       context.IntTy, {}));
}

AstStmt *ast_address_of(AstUnit *unit, AstStmt *variable_use) {
    ASTContext &context = unwrap(unit);
    Expr *object = unwrap(variable_use);
    return wrap(UnaryOperator::Create(context, object, UO_AddrOf,
                                      context.getPointerType(object->getType()), VK_PRValue,
                                      OK_Ordinary, {}, false, {}));
}

AstStmt *ast_new_temporary(AstUnit *unit) {
    ASTContext &context = unwrap(unit);
    QualType type = context.IntTy;
    auto *literal =
        new (context) CompoundLiteralExpr({}, context.getTrivialTypeSourceInfo(type), type,
                                          VK_LValue, unwrap(ast_integer(unit, 0)), false);
    return ast_address_of(unit, wrap(literal));
}

AstStmt *ast_marker(AstUnit *unit, const char *symbol, AstStmt *const *arguments, unsigned count) {
    ASTContext &context = unwrap(unit);
    SmallVector<Expr *> values;
    for (AstStmt *argument : ArrayRef(arguments, count)) {
        Expr *value = unwrap(argument);
        values.push_back(value->isPRValue()
                             ? value
                             : converted(context, value, value->getType(), CK_LValueToRValue));
    }
    Expr *call = callOf(context, "__weft_marker", AsmLabelAttr::CreateImplicit(context, symbol),
                        context.BoolTy, values);
    return wrap(callOf(context, "__builtin_assume",
                       BuiltinAttr::CreateImplicit(context, Builtin::BI__builtin_assume),
                       context.VoidTy, call));
}

void ast_mark_counters(const AstLoop *loop, AstStmt *marker) {
    auto &update = const_cast<Expr *&>(directiveOf(loop)->updates().front());
    update = preceded(unwrap(loop->unit), unwrap(marker), update);
}

bool ast_has_varying_condition(const AstLoop *loop) {
    Expr *condition = partsOf(unwrap(loop->slot)).condition;
    return condition && !condition->isEvaluatable(unwrap(loop->unit));
}

void ast_mark_condition(const AstLoop *loop, AstStmt *marker) {
    Stmt *statement = unwrap(loop->slot);
    Expr *condition = partsOf(statement).condition;
    *llvm::find(statement->children(), condition) =
        preceded(unwrap(loop->unit), unwrap(marker), condition);
}

void ast_mark_body(const AstLoop *loop, AstStmt *marker) {
    ASTContext &context = unwrap(loop->unit);
    Stmt *statement = unwrap(loop->slot), *body = partsOf(statement).body;
    auto *expression = dyn_cast<Expr>(body);
    *llvm::find(statement->children(), body) = expression
                                                   ? preceded(context, unwrap(marker), expression)
                                                   : prefixed(context, unwrap(marker), body);
}

void ast_mark_around(AstUnit *unit, AstStmt **slot, AstStmt *before, AstStmt *after) {
    Stmt *&statement = unwrap(slot);
    if (auto *expression = dyn_cast<Expr>(statement))
        statement = BinaryOperator::Create(
            unwrap(unit), preceded(unwrap(unit), unwrap(before), expression), unwrap(after),
            BO_Comma, unwrap(unit).VoidTy, VK_PRValue, OK_Ordinary, expression->getExprLoc(), {});
    else
        statement = CompoundStmt::Create(unwrap(unit), {unwrap(before), statement, unwrap(after)},
                                         {}, statement->getBeginLoc(), statement->getEndLoc());
}
