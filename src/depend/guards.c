#include "depend/guards.h"

static bool shares_symbol(Polynomial a, Polynomial b) {
    vec_each (left, a.terms)
        vec_each (right, b.terms)
            if (left.degree > 0 && right.degree > 0 && left.symbols[0] == right.symbols[0])
                return true;
    return false;
}

/* `!=` is as likely to test a flag, unless what it tests is in the length of what is written. */
static bool is_size_of(Nest *nest, LLVMValueRef tested, const Reference *write) {
    PolynomialVec unused = {0};
    Polynomial size = poly_from_scev(nest, scev_of(nest->evolution, tested), &unused);
    for (IrLoop *loop = write->loop; loop != first_root(nest); loop = ir_loop_parent(loop))
        if (shares_symbol(size, last_iteration(nest, loop, &unused)))
            return true;
    return shares_symbol(size, write->slack);
}

static bool leads_to_write(Nest *nest, ReferenceList references, LLVMValueRef branch, unsigned side,
                           bool must_be_size) {
    LLVMBasicBlockRef arm = LLVMGetSuccessor(branch, side);
    if (only_way_into(nest->analyses, arm) != LLVMGetInstructionParent(branch))
        return false;
    LLVMValueRef tested = LLVMGetOperand(LLVMGetCondition(branch), 0);
    vec_each (write, references)
        if (write->writes &&
            ir_dominates(nest->analyses, arm, LLVMGetInstructionParent(write->origin)) &&
            (!must_be_size || is_size_of(nest, tested, write)))
            return true;
    return false;
}

/* As one symbol, so that it is exact even if its arithmetic wraps around. */
static Polynomial whole_value(Nest *nest, LLVMValueRef value) {
    Scev *scev = type_is_integer(LLVMTypeOf(value)) ? scev_of(nest->evolution, value) : NULL;
    if (!scev || bits_of_scev(nest, scev) > 64 ||
        !scev_is_available_before(nest->evolution, scev, first_root(nest)))
        return (Polynomial){.is_unknown = true};
    return scev_kind(scev) == SCEV_CONSTANT ? poly_constant(nest, scev_constant(scev))
                                            : poly_symbol(nest, (Symbol){.value = scev});
}

/* The outcome of a compare whose first operand is the greater, or the less, or neither. */
static bool outcome(LLVMIntPredicate predicate, int order) {
    switch (predicate) {
    case LLVMIntEQ:
        return order == 0;
    case LLVMIntNE:
        return order != 0;
    case LLVMIntUGT:
    case LLVMIntSGT:
        return order > 0;
    case LLVMIntUGE:
    case LLVMIntSGE:
        return order >= 0;
    case LLVMIntULT:
    case LLVMIntSLT:
        return order < 0;
    default:
        return order <= 0;
    }
}

static void consider(Nest *nest, ReferenceList references, LLVMValueRef branch, Guards *guards) {
    LLVMValueRef test = LLVMGetCondition(branch);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    Polynomial left = whole_value(nest, LLVMGetOperand(test, 0)),
               right = whole_value(nest, LLVMGetOperand(test, 1));
    for (int order = 1; order >= -1; order -= 2) {
        Polynomial lead = poly_scale(nest, poly_subtract(nest, left, right), order);
        unsigned side = !outcome(predicate, order);
        if (lead.is_unknown || poly_typical_value(nest, lead) < 0 ||
            !leads_to_write(nest, references, branch, side, predicate <= LLVMIntNE))
            continue;
        bool may_be_equal = outcome(predicate, 0) == outcome(predicate, order);
        vec_push(nest->arena, &guards->assumed, poly_offset(nest, lead, may_be_equal ? 0 : -1));
        if (predicate >= LLVMIntUGT && predicate <= LLVMIntULE)
            vec_push(nest->arena, &guards->assumed, order > 0 ? right : left);
        map_put(nest->arena, &guards->skipped, LLVMGetInstructionParent(branch),
                LLVMGetSuccessor(branch, !side));
        return;
    }
}

/* Null unless it ends in a branch with two different ways. */
static LLVMValueRef condition_of(LLVMBasicBlockRef block) {
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
    return branch && LLVMIsConditional(branch) &&
                   LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1)
               ? LLVMGetCondition(branch)
               : NULL;
}

bool is_skipped_edge(const Guards *guards, unsigned settings, LLVMBasicBlockRef from,
                     LLVMBasicBlockRef to) {
    vec_each (flag, guards->flags)
        if (flag == condition_of(from) &&
            to == LLVMGetSuccessor(LLVMGetBasicBlockTerminator(from), settings >> flag_index & 1))
            return true;
    return map_get(&guards->skipped, from) == to || never_goes_to(from, to);
}

static void find_flags(Nest *nest, Guards *guards) {
    Map uses = {0};
    each_loop_block (block, first_root(nest)) {
        LLVMValueRef condition = condition_of(block);
        if (!condition || LLVMIsAConstant(condition) || is_in(first_root(nest), condition) ||
            map_get(&guards->skipped, block))
            continue;
        unsigned *count = map_get(&uses, condition) ?: NEW(nest->arena, unsigned);
        map_put(nest->arena, &uses, condition, count);
        if (++*count == 2 && guards->flags.count < MAX_FLAGS)
            vec_push(nest->arena, &guards->flags, condition);
    }
}

Guards find_guards(Nest *nest, ReferenceList references) {
    Guards guards = {0};
    each_loop_block (block, first_root(nest))
        if (LLVMIsAICmpInst(condition_of(block)))
            consider(nest, references, LLVMGetBasicBlockTerminator(block), &guards);
    find_flags(nest, &guards);
    return guards;
}
