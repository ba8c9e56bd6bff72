#include "bridge/scev.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

DEFINE_SIMPLE_CONVERSION_FUNCTIONS(ScalarEvolution, Evolution *)

static const SCEV *unwrap(Scev *scev) {
    return reinterpret_cast<const SCEV *>(scev);
}

static Scev *wrap(const SCEV *scev) {
    return isa<SCEVCouldNotCompute>(scev) ? nullptr : reinterpret_cast<Scev *>(scev);
}

Evolution *evolution_of(Analyses *analyses, LLVMValueRef function) {
    return wrap(&analysisOf<ScalarEvolutionAnalysis>(analyses, *unwrap<Function>(function)));
}

void evolution_forget(Evolution *evolution) {
    unwrap(evolution)->forgetAllLoops();
}

void evolution_discard(Analyses *analyses, LLVMValueRef function) {
    PreservedAnalyses kept = PreservedAnalyses::all();
    kept.abandon<ScalarEvolutionAnalysis>();
    unwrap(analyses)->invalidate(*unwrap<Function>(function), kept);
}

Scev *scev_of(Evolution *evolution, LLVMValueRef value) {
    if (!unwrap(evolution)->isSCEVable(unwrap(value)->getType()))
        return nullptr;
    return wrap(unwrap(evolution)->getSCEV(unwrap(value)));
}

ScevKind scev_kind(Scev *scev) {
    switch (unwrap(scev)->getSCEVType()) {
    case scConstant:
        return cast<SCEVConstant>(unwrap(scev))->getAPInt().isSignedIntN(64) ? SCEV_CONSTANT
                                                                             : SCEV_OTHER;
    case scAddExpr:
        return SCEV_ADD;
    case scMulExpr:
        return SCEV_MUL;
    case scAddRecExpr:
        return cast<SCEVAddRecExpr>(unwrap(scev))->isAffine() ? SCEV_RECURRENCE : SCEV_OTHER;
    case scSignExtend:
        return SCEV_SIGN_EXTEND;
    case scZeroExtend:
        return SCEV_ZERO_EXTEND;
    case scPtrToInt:
        return SCEV_POINTER_TO_INT;
    default:
        return SCEV_OTHER;
    }
}

LLVMTypeRef scev_type(Scev *scev) {
    return wrap(unwrap(scev)->getType());
}

unsigned scev_operand_count(Scev *scev) {
    return unwrap(scev)->operands().size();
}

Scev *scev_operand(Scev *scev, unsigned index) {
    return wrap(unwrap(scev)->operands()[index]);
}

int64_t scev_constant(Scev *scev) {
    return cast<SCEVConstant>(unwrap(scev))->getAPInt().getSExtValue();
}

LLVMValueRef scev_value(Scev *scev) {
    auto *name = dyn_cast<SCEVUnknown>(unwrap(scev));
    return name ? wrap(name->getValue()) : nullptr;
}

IrLoop *scev_loop(Scev *recurrence) {
    return wrap(cast<SCEVAddRecExpr>(unwrap(recurrence))->getLoop());
}

bool scev_never_wraps(Scev *scev, bool is_signed) {
    auto *operation = cast<SCEVNAryExpr>(unwrap(scev));
    return is_signed ? operation->hasNoSignedWrap() : operation->hasNoUnsignedWrap();
}

bool scev_is_quotient(Scev *scev) {
    return isa<SCEVUDivExpr>(unwrap(scev));
}

bool scev_is_truncation(Scev *scev) {
    return isa<SCEVTruncateExpr>(unwrap(scev));
}

bool scev_is_invariant(Evolution *evolution, Scev *scev, IrLoop *loop) {
    return unwrap(evolution)->isLoopInvariant(unwrap(scev), unwrap(loop));
}

bool scev_signed_range(Evolution *evolution, Scev *scev, int64_t *least, int64_t *greatest) {
    ConstantRange range = unwrap(evolution)->getSignedRange(unwrap(scev));
    if (range.getBitWidth() > 64 || range.isEmptySet())
        return false;
    *least = range.getSignedMin().getSExtValue();
    *greatest = range.getSignedMax().getSExtValue();
    return true;
}

bool scev_is_available_before(Evolution *evolution, Scev *scev, IrLoop *loop) {
    return unwrap(evolution)->isAvailableAtLoopEntry(unwrap(scev), unwrap(loop)) &&
           SCEVExpander(*unwrap(evolution), "weft").isSafeToExpand(unwrap(scev));
}

Scev *scev_int(Evolution *evolution, LLVMTypeRef type, int64_t value) {
    return wrap(unwrap(evolution)->getConstant(unwrap(type), value, /*isSigned=*/true));
}

Scev *scev_as_integer(Evolution *evolution, Scev *scev) {
    return unwrap(scev)->getType()->isPointerTy()
               ? wrap(unwrap(evolution)->getLosslessPtrToIntExpr(unwrap(scev)))
               : scev;
}

Scev *scev_add(Evolution *evolution, Scev *a, Scev *b) {
    return wrap(unwrap(evolution)->getAddExpr(unwrap(a), unwrap(b)));
}

Scev *scev_least(Evolution *evolution, Scev *a, Scev *b) {
    return wrap(unwrap(evolution)->getUMinExpr(unwrap(a), unwrap(b)));
}

Scev *scev_greatest(Evolution *evolution, Scev *a, Scev *b, bool is_signed) {
    return wrap(is_signed ? unwrap(evolution)->getSMaxExpr(unwrap(a), unwrap(b))
                          : unwrap(evolution)->getUMaxExpr(unwrap(a), unwrap(b)));
}

Scev *scev_extend(Evolution *evolution, Scev *scev, LLVMTypeRef type, bool is_signed) {
    return wrap(is_signed ? unwrap(evolution)->getNoopOrSignExtend(unwrap(scev), unwrap(type))
                          : unwrap(evolution)->getNoopOrZeroExtend(unwrap(scev), unwrap(type)));
}

Scev *scev_subtract(Evolution *evolution, Scev *a, Scev *b) {
    return wrap(unwrap(evolution)->getMinusSCEV(unwrap(a), unwrap(b)));
}

Scev *scev_multiply(Evolution *evolution, Scev *a, Scev *b) {
    ScalarEvolution &analysis = *unwrap(evolution);
    return wrap(analysis.getMulExpr(
        analysis.getTruncateOrSignExtend(unwrap(a), unwrap(b)->getType()), unwrap(b)));
}

Scev *scev_divide(Evolution *evolution, Scev *a, uint64_t divisor) {
    ScalarEvolution &analysis = *unwrap(evolution);
    return wrap(
        analysis.getUDivExpr(unwrap(a), analysis.getConstant(unwrap(a)->getType(), divisor)));
}

Scev *scev_pointer_base(Evolution *evolution, Scev *pointer) {
    return wrap(unwrap(evolution)->getPointerBase(unwrap(pointer)));
}

Scev *scev_iteration(Evolution *evolution, IrLoop *loop) {
    ScalarEvolution &analysis = *unwrap(evolution);
    Type *type = Type::getInt64Ty(analysis.getContext());
    return wrap(analysis.getAddRecExpr(analysis.getZero(type), analysis.getOne(type), unwrap(loop),
                                       SCEV::FlagAnyWrap));
}

Scev *scev_back_edge_count(Evolution *evolution, IrLoop *loop) {
    return wrap(unwrap(evolution)->getBackedgeTakenCount(unwrap(loop)));
}

Scev *scev_back_edge_bound(Evolution *evolution, IrLoop *loop) {
    return wrap(unwrap(evolution)->getSymbolicMaxBackedgeTakenCount(unwrap(loop)));
}

Scev *scev_exit_count(Evolution *evolution, IrLoop *loop, LLVMBasicBlockRef exiting) {
    return wrap(unwrap(evolution)->getExitCount(unwrap(loop), unwrap(exiting)));
}

uint64_t scev_back_edge_limit(Evolution *evolution, IrLoop *loop) {
    auto *limit =
        dyn_cast<SCEVConstant>(unwrap(evolution)->getConstantMaxBackedgeTakenCount(unwrap(loop)));
    return limit ? limit->getAPInt().getLimitedValue() : UINT64_MAX;
}

bool scev_holds_on_entry(Evolution *evolution, IrLoop *loop, LLVMIntPredicate predicate, Scev *left,
                         Scev *right) {
    ScalarEvolution &analysis = *unwrap(evolution);
    auto compare = static_cast<CmpInst::Predicate>(predicate);
    const Loop *entered = unwrap(loop);
    return analysis.isAvailableAtLoopEntry(unwrap(left), entered) &&
           analysis.isAvailableAtLoopEntry(unwrap(right), entered) &&
           (analysis.isLoopEntryGuardedByCond(entered, compare, unwrap(left), unwrap(right)) ||
            analysis.isKnownPredicate(compare, analysis.applyLoopGuards(unwrap(left), entered),
                                      analysis.applyLoopGuards(unwrap(right), entered)));
}

LLVMValueRef scev_expand(Evolution *evolution, Scev *scev, LLVMValueRef before) {
    SCEVExpander expander(*unwrap(evolution), "weft", /*PreserveLCSSA=*/false);
    return wrap(expander.expandCodeFor(unwrap(scev), nullptr, unwrap<Instruction>(before)));
}

char *scev_print(Scev *scev) {
    std::string text;
    raw_string_ostream out(text);
    unwrap(scev)->print(out);
    return strdup(text.c_str());
}
