/* Classify the loop's header phis, and rewrite each into a form that lanes can share:
 *
 *     induction    i += step               computed from the iteration number
 *     reduction    sum += x                a partial result per lane           (reductions.c)
 *     saturation   sum = min(sum + x, m)   a reduction, limited at the end     (saturation.c)
 *     clamped sum  the same, both ways     the lanes' steps, joined in pairs   (clamped_sums.c)
 *     choice       if (c) last = x         a candidate per lane, and its date  (choices.c)
 *     ranking      if (x < best) at = i    the same, settled by comparing      (rankings.c)
 *     ordered sum  float: sum += x         the lanes' terms, added in turn     (reductions.c)
 *     recurrence   use(old); old = x       x, shifted by one lane              (recurrences.c)
 *     scan         sum += x; use(sum)      a prefix sum across the lanes       (recurrences.c)
 *     sequence     x = x * r; use(x)       its steps, lane after lane          (sequences.c)
 *
 * Anything else needs one iteration's result to start the next. */
#include "vectorize/carried/carried.h"

#include "depend/loops.h"
#include "plan/cleanup.h"
#include "plan/match.h"

enum { MAX_CARRIED = 256 };

static Inst *build_induction(Builder *b, Scev *recurrence, Inst *step) {
    Plan *plan = b->plan;
    Inst *start = plan_invariant(plan, scev_operand(recurrence, 0));
    int64_t constant;
    if (is_constant(step, &constant) && type_bits(plan, step->type) >= 8) {
        Inst *induction = build_inst(b, OP_INDUCTION, start->type, start, step, NULL);
        induction->flags = (scev_never_wraps(recurrence, true) ? NO_SIGNED_WRAP : 0) |
                           (scev_never_wraps(recurrence, false) ? NO_UNSIGNED_WRAP : 0);
        induction->is_original = true;
        return induction;
    }
    LLVMTypeRef wide = int_type(plan, 64);
    Inst *iteration =
        build_inst(b, OP_INDUCTION, wide, plan_int(plan, wide, 0), plan_int(plan, wide, 1), NULL);
    Inst *distance = build_binary(b, OP_MUL, build_resize(b, iteration, step->type), step);
    return type_is_pointer(start->type) ? build_ptradd(b, start, distance)
                                        : build_binary(b, OP_ADD, start, distance);
}

static void classify_induction(Plan *plan, unsigned index) {
    Carried *carried = &plan->carried.items[index];
    Scev *scev = scev_of(plan->evolution, carried->phi);
    Induction induction = induction_of(scev, plan->loop);
    if (!induction.step || type_bits(plan, carried->type) > 64 ||
        !scev_is_available_before(plan->evolution, induction.start, plan->loop) ||
        !scev_is_available_before(plan->evolution, induction.step, plan->loop))
        return;

    carried->kind = CARRIED_INDUCTION;
    carried->step = plan_invariant(plan, induction.step);
    carried->result = NULL;
    inst_remove(find_state(plan->exit, OP_CARRY, index));
    Inst *start = find_state(plan->entry, OP_CARRIED, index);
    if (start) {
        Builder b = builder_before(plan, start);
        inst_replace(start, build_induction(&b, scev, carried->step));
    }
}

static void trace(Chain *chain) {
    Plan *plan = chain->plan;
    chain->is_member = NEW_ARRAY(plan->arena, bool, plan->inst_count);
    chain->known_ids = plan->inst_count;
    chain->is_member[chain->start->id] = true;
    vec_push(plan->arena, &chain->members, chain->start);
    vec_each (member, chain->members) {
        vec_each (user, chain->users[member->id]) {
            if (!chain->is_member[user->id])
                vec_push(plan->arena, &chain->members, user);
            chain->is_member[user->id] = true;
        }
    }
    vec_each (block, plan->blocks)
        chain->steers_branch |= block->condition && chain->is_member[block->condition->id];
}

Chain trace_chain(Plan *plan, const Request *request, unsigned index, InstVec *users) {
    Chain chain = {.plan = plan,
                   .request = request,
                   .index = index,
                   .start = find_state(plan->entry, OP_CARRIED, index),
                   .carry = find_state(plan->exit, OP_CARRY, index),
                   .users = users};
    if (chain.start)
        trace(&chain);
    return chain;
}

/* Each of the steps that follow returns whether it changed the plan. */
typedef bool Step(Chain *chain);

/* Takes the step on each value that is still unclassified. Returns whether any changed. */
static bool sweep(Plan *plan, const Request *request, Step *step) {
    bool changed = false;
    InstVec *users = NULL;
    vec_each (carried, plan->carried) {
        if (carried.kind != CARRIED_UNCLASSIFIED)
            continue;
        if (!users) {
            plan_remove_dead_code(plan);
            users = plan_find_users(plan->arena, plan);
        }
        Chain chain = trace_chain(plan, request, carried_index, users);
        if (step(&chain)) {
            changed = true;
            users = NULL;
        }
    }
    return changed;
}

/* LLVM moves a freeze from a use after the loop to the value's source, where it hides the pattern.
 * The emitter freezes the result instead. */
static bool thaw(Chain *chain) {
    Inst *next = operand(chain->carry, 0);
    if (!chain->start || next->op != OP_FREEZE || chain->steers_branch ||
        !chain->is_member[next->id])
        return false;
    vec_each (user, chain->users[next->id])
        if (user->op != OP_CARRY && user->op != OP_LAST)
            return false;
    inst_replace(next, operand(next, 0));
    return true;
}

/* LLVM writes `any || x` as a select, since x may be poison where it is not needed. */
static bool make_logic_bitwise(Chain *chain) {
    InstVec selects = {0};
    vec_each (member, chain->members)
        if (member->op == OP_SELECT && type_is_bool(member->type) &&
            member->type == chain->start->type && as_logic(member).kind != NOT_LOGIC &&
            !chain->is_member[as_logic(member).second->id])
            vec_push(chain->plan->arena, &selects, member);
    vec_each (select, selects) {
        Logic logic = as_logic(select);
        Builder b = builder_before(chain->plan, select);
        Inst *term = build_inst(&b, OP_FREEZE, select->type, logic.second, NULL, NULL);
        Op op = logic.kind == CONJUNCTION ? OP_AND : OP_OR;
        inst_replace(select, build_binary(&b, op, logic.first, term));
    }
    return selects.count > 0;
}

/* These go first: taken alone, the position of a minimum would pass for a plain choice. */
static bool classify_ranking(Chain *chain) {
    unsigned carries = 0;
    vec_each (member, chain->members)
        carries += member->op == OP_CARRY;
    if (chain->steers_branch)
        return make_declared_reduction(chain) || make_ranking(chain);
    return carries > 1 && chain->is_member[chain->carry->id] && make_ranking(chain);
}

static bool classify(Chain *chain) {
    if (!chain->start) {
        chain->carry->op = OP_LAST;
        carried_of(chain)->kind = CARRIED_SCALAR;
        return true;
    }
    if (!chain->is_member[chain->carry->id])
        return make_declared_reduction(chain) || make_reload(chain) || make_recurrence(chain);
    return make_packing(chain) || make_reduction(chain) || make_choice(chain) ||
           make_ranking(chain) || make_ordered_sum(chain) || make_declared_reduction(chain) ||
           make_saturating_sum(chain) || make_clamped_sum(chain) || make_scan(chain) ||
           spell_out_extremes(chain);
}

/* The first value that is left gives the reason. */
static bool refuse_unclassified(Chain *chain) {
    Plan *plan = chain->plan;
    if (is_refused(plan))
        return false;
    LLVMValueRef result = carried_of(chain)->result;
    Request permissive = *chain->request;
    permissive.may_reorder = true;
    Chain reordered = *chain;
    reordered.request = &permissive;
    if (!chain->request->may_reorder && classify(&reordered))
        refuse(plan, REFUSED_FLOAT_ORDER, result,
               "it would have to reorder a floating-point reduction");
    else
        refuse(plan, REFUSED_CARRIED_VALUE, result,
               "each iteration needs a value that the one before it computes");
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    vec_each (carried, plan->carried)
        if (carried.phi)
            classify_induction(plan, carried_index);

    if (plan->carried.count > MAX_CARRIED)
        return refuse(plan, REFUSED_LIMIT, NULL, "it carries more than %d values", MAX_CARRIED);
    sweep(plan, context->request, thaw);
    sweep(plan, context->request, make_logic_bitwise);
    sweep(plan, context->request, classify_ranking);
    /* One recurrence may feed another, which can be placed only after it. */
    while (sweep(plan, context->request, classify) || sweep(plan, context->request, make_sequence))
        continue;
    sweep(plan, context->request, refuse_unclassified);
    return !is_refused(plan);
}

const Pass pass_classify_carried = {.form = FORM_SCALAR, .keeps = PLAN_FLOW, .run = run};
