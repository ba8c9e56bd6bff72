// What clang needs to name the variants of a `declare simd` function as GCC does.
#include "bridge/clang/handles.hpp"

#include "clang/AST/Attr.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace {

// Clang names a function's variants only if the very declaration that it compiles has the
// directive.
void inheritDeclareSimd(FunctionDecl *function) {
    ASTContext &context = function->getASTContext();
    for (FunctionDecl *earlier = function; earlier; earlier = earlier->getPreviousDecl()) {
        if (function->hasAttr<OMPDeclareSimdDeclAttr>())
            return;
        if (!earlier->hasAttr<OMPDeclareSimdDeclAttr>())
            continue;
        OMPDeclareSimdDeclAttr *copy = earlier->getAttr<OMPDeclareSimdDeclAttr>()->clone(context);
        for (auto items : {copy->uniforms(), copy->aligneds(), copy->linears(), copy->steps()}) {
            for (Expr *&item : items) {
                auto *use = item ? dyn_cast<DeclRefExpr>(item->IgnoreParenImpCasts()) : nullptr;
                if (auto *parameter = use ? dyn_cast<ParmVarDecl>(use->getDecl()) : nullptr)
                    item = DeclRefExpr::Create(
                        context, {}, {}, function->getParamDecl(parameter->getFunctionScopeIndex()),
                        false, use->getLocation(), use->getType(), VK_LValue);
            }
        }
        function->addAttr(copy);
    }
}

// Clang would write the target's default into the name. It writes nothing for a zero.
void dropDefaultAlignments(ASTContext &context, OMPDeclareSimdDeclAttr *simd) {
    for (Expr *&alignment : simd->alignments())
        if (!alignment)
            alignment = unwrap(ast_integer(reinterpret_cast<AstUnit *>(&context), 0));
}

// Clang counts a `this` even for a static member. A uniform one has no say in the number of lanes.
Attr *withUniformThis(ASTContext &context, OMPDeclareSimdDeclAttr *simd) {
    if (llvm::any_of(simd->uniforms(), llvm::IsaPred<CXXThisExpr>))
        return simd;
    SmallVector<Expr *> uniforms(simd->uniforms());
    uniforms.push_back(CXXThisExpr::Create(context, {}, context.VoidPtrTy, true));
    return OMPDeclareSimdDeclAttr::CreateImplicit(
        context, simd->getBranchState(), simd->getSimdlen(), uniforms.data(), uniforms.size(),
        simd->aligneds_begin(), simd->aligneds_size(), simd->alignments_begin(),
        simd->alignments_size(), simd->linears_begin(), simd->linears_size(),
        simd->modifiers_begin(), simd->modifiers_size(), simd->steps_begin(), simd->steps_size(),
        simd->getRange());
}

uint64_t scalarPointeeSize(const ASTContext &context, QualType type) {
    QualType pointee = type->getPointeeType();
    bool isScalar = !pointee.isNull() && !pointee->isIncompleteType() && pointee->isScalarType();
    return isScalar ? context.getTypeSizeInChars(pointee).getQuantity() : 0;
}

} // namespace

void clang::visitDeclareSimd(FunctionDecl *function, const AstVisitor *visitor) {
    inheritDeclareSimd(function);
    if (!function->hasAttr<OMPDeclareSimdDeclAttr>())
        return;
    ASTContext &context = function->getASTContext();
    auto *method = dyn_cast<CXXMethodDecl>(function);
    bool lacksThis = method && !method->isImplicitObjectMemberFunction();
    for (Attr *&attribute : function->getAttrs()) {
        auto *simd = dyn_cast<OMPDeclareSimdDeclAttr>(attribute);
        if (simd && context.getTargetInfo().getTriple().isX86())
            dropDefaultAlignments(context, simd);
        if (simd && lacksThis)
            attribute = withUniformThis(context, simd);
    }

    SmallVector<uint64_t> sizes(method != nullptr, 0);
    for (const ParmVarDecl *parameter : function->parameters())
        sizes.push_back(scalarPointeeSize(context, parameter->getType()));
    StringRef note = visitor->simd_function(visitor->self, lacksThis, sizes.data(), sizes.size());
    if (llvm::none_of(function->specific_attrs<OMPAssumeAttr>(),
                      [&](const OMPAssumeAttr *known) { return known->getAssumption() == note; }))
        function->addAttr(OMPAssumeAttr::CreateImplicit(context, note));
}
