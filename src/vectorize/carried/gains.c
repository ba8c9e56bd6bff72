/* What one iteration folds into a running value, as a single term that does not depend on it.
 *
 *     s1 = s + a                         g = a + (c ? -b : 0)
 *     s2 = c ? s1 - b : s1       =>      s2 = s + g
 *
 * Each member of the chain builds on one earlier member. For a choice, that is the last one that
 * all of its arms share. */
#include "vectorize/carried/carried.h"

#include <math.h>

typedef struct {
    const Chain *chain;
    Combiner combiner;
    LLVMTypeRef type; /* the narrowest on the way */
    Inst *neutral;
    Map bases, own_gains; /* of members */
    bool has_choice, drops_nans;
} Path;

static bool builds_on(const Path *path, const Inst *member, const Inst *base) {
    while (member && member != base)
        member = map_get(&path->bases, member);
    return member;
}

static bool follow(Path *path, Inst *member);

/* How many low bits an instruction hands on as they are, if that is all it does; otherwise 0. */
static unsigned bits_kept(const Plan *plan, const Inst *inst, Inst **source) {
    int64_t constant;
    if (inst->op == OP_TRUNC || inst->op == OP_SEXT || inst->op == OP_ZEXT) {
        *source = operand(inst, 0);
        return type_bits(plan, inst->op == OP_TRUNC ? inst->type : (*source)->type);
    }
    if ((inst->op != OP_AND && inst->op != OP_ASHR) || !is_constant(operand(inst, 1), &constant))
        return 0;
    *source = operand(inst, 0);
    if (inst->op == OP_AND)
        return constant == UINT8_MAX ? 8 : constant == UINT16_MAX ? 16 : 0;
    if ((*source)->op != OP_SHL || operand(*source, 1) != operand(inst, 1))
        return 0;
    *source = operand(*source, 0);
    int64_t bits = type_bits(plan, inst->type) - constant;
    return bits == 8 || bits == 16 || bits == 32 ? (unsigned)bits : 0;
}

/* C has promoted a short sum, and LLVM carries it wide, to cut it first thing in each iteration. */
static LLVMTypeRef type_that_counts(const Chain *chain) {
    Inst *first = chain->start, *source = NULL;
    for (unsigned steps = 0; steps < 2 && chain->users[first->id].count == 1; steps++) {
        first = chain->users[first->id].items[0];
        unsigned bits = bits_kept(chain->plan, first, &source);
        if (bits >= 8 && source == chain->start)
            return int_type(chain->plan, bits);
    }
    return chain->start->type;
}

bool carries_all_bits(const Chain *chain) {
    return type_that_counts(chain) == chain->start->type;
}

static Inst *base_of_cast(const Path *path, const Inst *member) {
    Inst *source = NULL;
    const Plan *plan = path->chain->plan;
    return path->type != path->chain->start->type &&
                   bits_kept(plan, member, &source) >= type_bits(plan, path->type)
               ? source
               : NULL;
}

static Inst *base_of_passage(Path *path, const Inst *passage) {
    Inst *base = NULL;
    path->has_choice = true;
    for (unsigned i = passage->op == OP_SELECT; i < passage->operands.count; i++) {
        Inst *arm = operand(passage, i);
        if (!follow(path, arm))
            return NULL;
        for (base = base ?: arm; !builds_on(path, arm, base);)
            base = map_get(&path->bases, base);
    }
    return base;
}

static Inst *base_of_step(Path *path, const Inst *step) {
    Inst *running = running_operand(path->chain, step);
    Combiner combiner = running ? combiner_of(step, running) : COMBINE_NONE;
    if (combiner == COMBINE_NONE || step->operands.count != 2U + (step->op == OP_SELECT) ||
        (path->combiner != COMBINE_NONE && path->combiner != combiner) ||
        !may_reassociate(path->chain->request, step, combiner))
        return NULL;
    path->combiner = combiner;
    path->drops_nans |= (combiner == COMBINE_FMIN || combiner == COMBINE_FMAX) &&
                        !(step->fast_math & LLVMFastMathNoNaNs);
    return follow(path, running) ? running : NULL;
}

static bool follow(Path *path, Inst *member) {
    const Chain *chain = path->chain;
    if (member == chain->start || map_get(&path->bases, member))
        return true;
    if (!is_in_chain(chain, member) || member->block->region)
        return false;
    Inst *base = base_of_cast(path, member);
    if (base && !follow(path, base))
        return false;
    if (!base)
        base =
            is_passage(chain, member) ? base_of_passage(path, member) : base_of_step(path, member);
    if (base)
        map_put(chain->plan->arena, &path->bases, member, base);
    return base;
}

static Inst *neutral_value(Plan *plan, Combiner combiner, LLVMTypeRef type) {
    LLVMValueRef identity = combiner_identity(combiner, type);
    if (identity)
        return plan_input(plan, identity);
    if (type_is_float(type))
        return plan_float(plan, type,
                          combiner == COMBINE_FMIN || combiner == COMBINE_FMINIMUM ? INFINITY
                                                                                   : -INFINITY);
    uint64_t sign = UINT64_C(1) << (type_bits(plan, type) - 1);
    if (is_signed_extreme(combiner))
        return plan_int(plan, type, (int64_t)(combiner == COMBINE_SMIN ? ~sign : sign));
    return plan_int(plan, type, combiner == COMBINE_AND || combiner == COMBINE_UMIN ? -1 : 0);
}

static Inst *gain_since(Path *path, Inst *member, const Inst *base);

/* A select can move ahead of the branch, as a scan needs if an arm uses the running value. */
static Inst *select_for_phi(Plan *plan, Inst *phi) {
    Block *branch = phi->block->dominator, **arms = phi->block->predecessors.items;
    if (phi->operands.count != 2 || !branch->condition || branch->region ||
        !inst_dominates_block_end(operand(phi, 0), branch) ||
        !inst_dominates_block_end(operand(phi, 1), branch))
        return phi;
    Builder b = builder_at_end(plan, branch);
    for (unsigned taken = 0; taken < 2; taken++)
        if (dominates(branch->successors[0], arms[taken]) &&
            dominates(branch->successors[1], arms[!taken]))
            return build_select(&b, branch->condition, operand(phi, taken), operand(phi, !taken));
    return phi;
}

/* As early as the term itself. */
static Inst *build_negated(const Path *path, Inst *term) {
    Plan *plan = path->chain->plan;
    Builder b = term->block ? builder_after(plan, term) : builder_at_start(plan, plan->entry);
    return type_is_float(term->type) ? build_inst(&b, OP_FNEG, term->type, term, NULL, NULL)
                                     : build_binary(&b, OP_SUB, path->neutral, term);
}

static Inst *own_gain(Path *path, Inst *member) {
    Inst *gain = map_get(&path->own_gains, member), *base = map_get(&path->bases, member);
    if (gain)
        return gain;
    Builder b = builder_before(path->chain->plan, member);
    unsigned first = member->op == OP_SELECT;
    if (base_of_cast(path, member)) {
        gain = path->neutral;
    } else if (is_passage(path->chain, member)) {
        gain = build_copy(&b, member);
        gain->type = path->type;
        gain->is_original = false;
        for (unsigned i = first; i < member->operands.count; i++)
            gain->operands.items[i] = gain_since(path, operand(member, i), base);
        gain = gain->op == OP_PHI ? select_for_phi(b.plan, gain) : gain;
    } else {
        gain = operand(member, first + (operand(member, first) == base));
        if (gain->type != path->type)
            gain = build_truncated(&b, gain, path->type);
        if (member->op == OP_SUB || member->op == OP_FSUB)
            gain = build_negated(path, gain);
    }
    map_put(b.plan->arena, &path->own_gains, member, gain);
    return gain;
}

static Inst *gain_since(Path *path, Inst *member, const Inst *base) {
    if (member == base)
        return path->neutral;
    Inst *before = gain_since(path, map_get(&path->bases, member), base);
    Inst *own = own_gain(path, member);
    if (before == path->neutral || own == path->neutral)
        return own == path->neutral ? before : own;
    Builder b = builder_after(path->chain->plan, member);
    if (path->combiner == COMBINE_ADD && own->op == OP_SUB && operand(own, 0) == path->neutral)
        return build_binary(&b, OP_SUB, before, operand(own, 1));
    CombinerForm form = combiner_forms[path->combiner];
    return form.intrinsic ? build_intrinsic(&b, form.intrinsic, before, own, NULL)
                          : build_binary(&b, form.op, before, own);
}

/* An arm that gains nothing must keep a NaN, which `fmin` with a neutral value would not. */
static bool find_path(const Chain *chain, Inst *end, Path *path) {
    *path = (Path){chain, COMBINE_NONE, type_that_counts(chain), .neutral = NULL};
    return chain->members.count <= EXPRESSION_BUDGET && type_bits(chain->plan, end->type) <= 64 &&
           follow(path, end) && path->combiner != COMBINE_NONE &&
           !(path->has_choice && path->drops_nans) &&
           (path->type == chain->start->type || path->combiner == COMBINE_ADD ||
            path->combiner == COMBINE_XOR);
}

Combiner combiner_up_to(const Chain *chain, Inst *end) {
    Path path;
    return find_path(chain, end, &path) ? path.combiner : COMBINE_NONE;
}

Inst *build_gain(const Chain *chain, Inst *end) {
    Path path;
    if (!find_path(chain, end, &path))
        return NULL;
    path.neutral = neutral_value(chain->plan, path.combiner, path.type);
    return gain_since(&path, end, chain->start);
}
