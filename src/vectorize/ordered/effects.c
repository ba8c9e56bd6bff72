#include "vectorize/ordered/effects.h"

#include "bridge/memory.h"
#include "bridge/modules.h"
#include "depend/anchors.h"
#include "depend/clobbers.h"
#include "depend/fields.h"
#include "vectorize/math/math.h"

/* C++ lets a compiler drop or merge the calls that are marked as built in, so no program can count
 * on what its own `operator new` does there. */
static bool is_allocator(const Plan *plan, LLVMValueRef inst, const char *names) {
    LLVMValueRef callee = ir_callee(inst);
    return callee && is_one_of(ir_name(callee), names) &&
           (LLVMGetCallSiteEnumAttribute(inst, LLVMAttributeFunctionIndex,
                                         ir_attribute_kind("builtin")) ||
            (LLVMIsACallInst(inst) && LLVMIsDeclaration(callee) &&
             ir_library_function(plan->analyses, inst)));
}

static bool allocates(const Plan *plan, LLVMValueRef inst) {
    return is_allocator(plan, inst, "malloc calloc _Znwm _Znam _ZnwmSt11align_val_t");
}

static bool releases(const Plan *plan, LLVMValueRef inst) {
    return is_allocator(plan, inst, "_ZdlPv _ZdlPvm _ZdaPv _ZdaPvm _ZdlPvmSt11align_val_t");
}

static bool is_fresh(const Plan *plan, LLVMValueRef pointer) {
    LLVMValueRef object = underlying_object(pointer);
    return is_in(plan->loop, object) && allocates(plan, object);
}

static bool is_failure_to_allocate(LLVMValueRef callee) {
    return is_one_of(ir_name(callee), "_ZSt20__throw_length_errorPKc _ZSt17__throw_bad_allocv "
                                      "_ZSt28__throw_bad_array_new_lengthv");
}

static bool stays_in_container(const Plan *plan, LLVMValueRef inst, LLVMValueRef container) {
    if (!LLVMIsAStoreInst(inst) && !LLVMIsAMemIntrinsic(inst))
        return !ir_has_side_effects(inst) || is_assumption(inst) || allocates(plan, inst) ||
               releases(plan, inst) || (ir_callee(inst) && is_failure_to_allocate(ir_callee(inst)));
    ValueVec objects = objects_behind(plan->arena, written_pointer(inst));
    vec_each (object, objects)
        if (object != container && !LLVMIsNull(object) && !allocates(plan, object))
            return false;
    return true;
}

static int64_t bytes_of_vector(const Plan *plan) {
    return 3 * (int64_t)LLVMPointerSize(plan->layout);
}

/* The part of `push_back` that LLVM has not inlined, for elements that are copied as they are. It
 * writes the three pointers of its vector, and new memory. */
static bool grows_vector(const Plan *plan, LLVMValueRef inst) {
    LLVMValueRef callee = ir_callee(inst);
    if (!callee || LLVMIsDeclaration(callee) || !string_after(ir_name(callee), "_ZNSt6vectorI") ||
        !strstr(ir_name(callee), "_M_realloc_"))
        return false;
    /* An allocator with a state of its own makes it larger. */
    LLVMAttributeRef size =
        LLVMGetEnumAttributeAtIndex(callee, 1, ir_attribute_kind("dereferenceable"));
    if (!size || (int64_t)LLVMGetEnumAttributeValue(size) != bytes_of_vector(plan))
        return false;
    each_ir_block (block, callee)
        each_ir_inst (own, block)
            if (!stays_in_container(plan, own, LLVMGetParam(callee, 0)))
                return false;
    return true;
}

static Effect effect_of_write(const Plan *plan, LLVMValueRef write) {
    bool is_store = LLVMIsAStoreInst(write);
    bool is_plain =
        is_store ? !LLVMGetVolatile(write) && LLVMGetOrdering(write) == LLVMAtomicOrderingNotAtomic
                 : LLVMIsNull(LLVMGetOperand(write, 3));
    if (!is_plain || LLVMGetPointerAddressSpace(LLVMTypeOf(written_pointer(write))) != 0)
        return EFFECT_UNKNOWN;
    if (is_fresh(plan, written_pointer(write)))
        return EFFECT_UNSEEN;
    return accessed_bytes(plan, write) > 0 ? EFFECT_STORE : EFFECT_UNKNOWN;
}

Effect effect_of(const Plan *plan, LLVMValueRef inst) {
    if (LLVMIsAStoreInst(inst) || LLVMIsAMemIntrinsic(inst))
        return effect_of_write(plan, inst);
    if (allocates(plan, inst) || ir_calls(inst, "llvm.lifetime.") || releases(plan, inst))
        return EFFECT_UNSEEN;
    if (grows_vector(plan, inst))
        return EFFECT_STORE;
    if (is_anchor(inst))
        return EFFECT_NONE;
    if (LLVMIsAAllocaInst(inst) || LLVMIsAInvokeInst(inst) || LLVMIsALandingPadInst(inst) ||
        (LLVMIsACallInst(inst) && (ir_call_is_pinned(inst) || !ir_callee(inst))))
        return EFFECT_UNKNOWN;
    if (!ir_has_side_effects(inst) || is_assumption(inst) || is_complex_routine(inst))
        return EFFECT_NONE;
    return is_math_call(plan, inst) ? EFFECT_ERRNO : EFFECT_UNKNOWN;
}

/* `operator new` throws when it fails. */
bool reports_by_errno(const Plan *plan, LLVMValueRef inst) {
    return effect_of(plan, inst) == EFFECT_ERRNO || is_allocator(plan, inst, "malloc calloc");
}

LLVMValueRef written_pointer(LLVMValueRef store) {
    return pointer_of(store) ?: LLVMGetOperand(store, 0);
}

int64_t accessed_bytes(const Plan *plan, LLVMValueRef access) {
    if (LLVMIsAMemIntrinsic(access)) {
        LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(access, 2));
        return length ? LLVMConstIntGetSExtValue(length) : 0;
    }
    if (!pointer_of(access))
        return bytes_of_vector(plan);
    LLVMTypeRef type = LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0));
    return LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind
               ? 0
               : (int64_t)LLVMStoreSizeOfType(plan->layout, type);
}

/* The load only ever moves ahead of the store, so it is enough that it cannot see it. */
bool may_overwrite(const Plan *plan, LLVMValueRef store, LLVMValueRef load) {
    if (LLVMIsAStoreInst(store))
        return may_clobber(plan->analyses, store, load, TRUST_TYPES) &&
               !are_different_fields(plan->loop, store, load);
    return pointers_may_overlap(plan->analyses, plan->function, written_pointer(store), NULL,
                                pointer_of(load), NULL);
}

static bool starts_by_failing(LLVMBasicBlockRef block) {
    each_ir_inst (inst, block)
        if (ir_callee(inst))
            return is_failure_to_allocate(ir_callee(inst));
    return LLVMIsAUnreachableInst(LLVMGetFirstInstruction(block));
}

/* A split gives its stack back only as it ends, or as the function does. */
static bool may_lead_back(const Plan *plan, LLVMBasicBlockRef target) {
    IrLoop *outermost = plan->loop;
    while (ir_loop_parent(outermost))
        outermost = ir_loop_parent(outermost);
    return ir_loop_contains(outermost, target);
}

bool is_out_of_memory(const Plan *plan, LLVMValueRef terminator, LLVMBasicBlockRef target) {
    if (may_lead_back(plan, target))
        return false;
    if (!LLVMIsAInvokeInst(terminator))
        return starts_by_failing(target);
    return (allocates(plan, terminator) || grows_vector(plan, terminator)) &&
           LLVMGetUnwindDest(terminator) == target;
}

/* It calls the library's own growth, or first asks as that does whether it would be too long. */
static bool starts_growth(const Plan *plan, LLVMBasicBlockRef block) {
    each_ir_inst (inst, block)
        if (grows_vector(plan, inst))
            return true;
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
    for (unsigned i = 0; branch && i < LLVMGetNumSuccessors(branch); i++)
        each_ir_inst (inst, LLVMGetSuccessor(branch, i))
            if (ir_callee(inst) && is_failure_to_allocate(ir_callee(inst)))
                return true;
    return false;
}

bool fills_spare_room(const Plan *plan, LLVMValueRef store) {
    int64_t offset = 0;
    LLVMValueRef end =
        ir_strip_offset(written_pointer(store), LLVMGetGlobalParent(plan->function), &offset);
    if (offset < 0 || !LLVMIsAInstruction(end))
        return false;
    each_ir_use (use, end) {
        LLVMValueRef test = LLVMIsAICmpInst(LLVMGetUser(use));
        LLVMValueRef branch = test && is_in(plan->loop, test) ? ir_only_user(test) : NULL;
        if (LLVMIsABranchInst(branch) && LLVMGetICmpPredicate(test) == LLVMIntEQ &&
            LLVMGetSuccessor(branch, 1) == LLVMGetInstructionParent(store) &&
            only_way_into(plan->analyses, LLVMGetSuccessor(branch, 1)) &&
            starts_growth(plan, LLVMGetSuccessor(branch, 0)))
            return true;
    }
    return false;
}

bool works_on_floats(LLVMValueRef inst) {
    return type_is_float(LLVMTypeOf(inst)) ||
           (LLVMGetNumOperands(inst) > 0 && type_is_float(LLVMTypeOf(LLVMGetOperand(inst, 0))));
}

bool must_round_in_order(LLVMValueRef inst) {
    return !LLVMIsAPHINode(inst) && !LLVMIsASelectInst(inst) && type_is_float(LLVMTypeOf(inst)) &&
           !(LLVMCanValueUseFastMathFlags(inst) &&
             LLVMGetFastMathFlags(inst) & LLVMFastMathAllowReassoc);
}

static bool hangs_on_load(const IrLoop *loop, LLVMValueRef value, unsigned *budget) {
    if (!is_in(loop, value) || LLVMIsAPHINode(value) || !spend(budget))
        return false;
    if (LLVMIsALoadInst(value))
        return is_in(loop, pointer_of(value));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (hangs_on_load(loop, LLVMGetOperand(value, i), budget))
            return true;
    return false;
}

/* With no gather, or where sums may be reordered, vectors do better with all of the loop. */
bool adds_chosen_terms(const Plan *plan) {
    IrLoop *loop = plan->loop;
    if (ir_loop_block_count(loop) == 1 || ir_loop_child_count(loop) > 0 || !ir_loop_latch(loop))
        return false;
    bool has_total = false, has_gather = false, has_term = false;
    each_loop_block (block, loop) {
        bool always_runs = ir_dominates(plan->analyses, block, ir_loop_latch(loop));
        each_ir_inst (inst, block) {
            has_total |= is_header_phi(loop, inst) && type_is_float(LLVMTypeOf(inst));
            has_term |= !always_runs && !LLVMIsALoadInst(inst) && must_round_in_order(inst);
            has_gather |= always_runs && has_total && LLVMIsALoadInst(inst) &&
                          hangs_on_load(loop, pointer_of(inst), &(unsigned){EXPRESSION_BUDGET});
        }
    }
    return has_gather && has_term;
}
