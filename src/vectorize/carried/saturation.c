/* Sums that stop at a limit.
 *
 *     total = min(total + x, limit)            if (hit && count < limit) count++
 *
 * With terms that all go one way, it makes no difference when the limit is applied. So the lanes
 * add up the terms alone, without wrapping, and the total moves by that much after the loop. */
#include "vectorize/carried/carried.h"

#include "plan/match.h"
#include "vectorize/analysis/ranges.h"

enum { MAX_TERMS = 4 };

/* Some members that together add to `running`, and stop at the limit. */
typedef struct {
    Inst *end, *running;
    Inst *terms[MAX_TERMS]; /* unsigned; a condition counts as 1 */
    unsigned term_count;
    Saturation saturation;
} Step;

typedef struct {
    const Chain *chain;
    Range first; /* of the total, ahead of the loop */
    Map seen;    /* the members that have been read */
    Map totals;  /* of those, the ones between steps */
    VEC(Step) steps;
} Reader;

static void see(Reader *r, Inst *member) {
    map_put(r->chain->plan->arena, &r->seen, member, member);
}

static Range range_of(const Reader *r, const Inst *value) {
    return range_of_integer(r->chain->plan, value);
}

/* The operand of two that is not in the chain, if the other one is; or null. */
static Inst *outsider(const Reader *r, const Inst *inst, Inst **member) {
    bool is_first = is_in_chain(r->chain, operand(inst, 0));
    *member = operand(inst, !is_first);
    return is_in_chain(r->chain, operand(inst, 1)) != is_first ? operand(inst, is_first) : NULL;
}

static bool read_intrinsic(const Reader *r, Step *step) {
    Plan *plan = r->chain->plan;
    Inst *end = step->end;
    bool descends = is_intrinsic(end, "llvm.usub.sat") || is_intrinsic(end, "llvm.ssub.sat");
    bool is_signed = is_intrinsic(end, "llvm.sadd.sat") || is_intrinsic(end, "llvm.ssub.sat");
    Inst *term = descends || is_signed ? outsider(r, end, &step->running) : NULL;
    if (!term || (descends && term != operand(end, 1)) ||
        (is_signed && range_of(r, term).least < 0))
        return false;
    Range all = signed_values(type_bits(plan, end->type));
    int64_t limit = !is_signed ? 0 : descends ? all.least : all.greatest;
    step->saturation = (Saturation){plan_int(plan, end->type, limit), .is_signed = is_signed,
                                    .descends = descends};
    step->terms[step->term_count++] = term;
    return true;
}

/* Reads the sum under a clamp. It must not wrap, by its flags or by the ranges of its parts. */
static bool read_terms(Reader *r, Inst *sum, Range total, Step *step) {
    Saturation *s = &step->saturation;
    Range all = signed_values(type_bits(r->chain->plan, sum->type));
    if (!s->is_signed)
        all.least = 0;
    while (sum->op == (s->descends ? OP_SUB : OP_ADD) && step->term_count < MAX_TERMS) {
        Inst *rest, *term = outsider(r, sum, &rest);
        if (!term || (s->descends && term != operand(sum, 1)))
            return false;
        Range range = range_of(r, term);
        bool is_flagged = sum->flags & (s->is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP);
        bool was_small = is_within(total, all);
        total = range_of_sum(total, s->descends ? range_of_product(range, (Range){-1, -1}) : range);
        bool is_small = was_small && range.least >= 0 && is_within(total, all) &&
                        total.least > INT64_MIN && total.greatest < INT64_MAX;
        if (!(is_small || (is_flagged && (!s->is_signed || range.least >= 0))) ||
            (sum->type != step->end->type &&
             !is_within(range, unsigned_values(type_bits(r->chain->plan, step->end->type)))))
            return false;
        see(r, sum);
        step->terms[step->term_count++] = term;
        sum = rest;
    }
    step->running = sum;
    return step->term_count > 0;
}

/* A clamp on the side that the total moves away from does nothing, if it starts inside. */
static Inst *past_idle_clamp(Reader *r, Inst *value, bool descends, Range limit) {
    Inst *rest, *bound = is_intrinsic(value, descends ? "llvm.smin" : "llvm.smax")
                             ? outsider(r, value, &rest)
                             : NULL;
    Range total = hull(r->first, limit);
    if (!bound || (descends ? range_of(r, bound).least < total.greatest
                            : range_of(r, bound).greatest > total.least))
        return value;
    see(r, value);
    return rest;
}

/* C may have done the sum in a wider type. */
static bool read_clamp(Reader *r, Step *step) {
    Plan *plan = r->chain->plan;
    LLVMTypeRef type = step->end->type;
    Inst *clamp = step->end->op == OP_TRUNC ? operand(step->end, 0) : step->end, *sum;
    Inst *limit = is_integer_extreme(clamp) ? outsider(r, clamp, &sum) : NULL;
    if (!limit || limit->block)
        return false;
    Combiner combiner = combiner_of(clamp, NULL);
    Saturation *s = &step->saturation;
    *s = (Saturation){limit, .is_signed = is_signed_extreme(combiner),
                      .descends = is_integer_maximum(combiner), .pulls_back = true};
    see(r, clamp);
    if (clamp->type == type)
        return read_terms(
            r, s->is_signed ? past_idle_clamp(r, sum, s->descends, range_of(r, limit)) : sum,
            hull(r->first, range_of(r, limit)), step);

    unsigned bits = type_bits(plan, type);
    int64_t constant;
    Range either = hull(unsigned_values(bits), signed_values(bits));
    if (!is_constant(limit, &constant) ||
        !read_terms(r, sum, s->is_signed ? either : unsigned_values(bits), step))
        return false;
    Inst *extension = step->running;
    if (extension->op != OP_ZEXT && (extension->op != OP_SEXT || !s->is_signed))
        return false;
    see(r, extension);
    step->running = operand(extension, 0);
    s->is_signed = extension->op == OP_SEXT;
    s->limit = plan_int(plan, type, constant);
    return step->running->type == type &&
           is_within((Range){constant, constant},
                     s->is_signed ? signed_values(bits) : unsigned_values(bits));
}

/* Reads `running < limit`, and any conditions from outside that go with it. */
static bool read_room(Reader *r, Inst *test, Step *step, Inst **condition) {
    see(r, test);
    Logic logic = as_logic(test);
    if (logic.kind == CONJUNCTION && !*condition) {
        bool is_first = is_in_chain(r->chain, logic.first);
        *condition = is_first ? logic.second : logic.first;
        return !is_in_chain(r->chain, *condition) &&
               read_room(r, is_first ? logic.first : logic.second, step, condition);
    }
    Inst *running, *limit = test->op == OP_ICMP ? outsider(r, test, &running) : NULL;
    if (!limit || limit->block || running != step->running)
        return false;
    int64_t predicate =
        running == operand(test, 0) ? test->detail : swapped_predicate(test->detail);
    int64_t greatest = signed_values(type_bits(r->chain->plan, limit->type)).greatest;
    bool is_at_end = is_constant_equal(limit, -1) || is_constant_equal(limit, greatest);
    bool is_signed =
        predicate == LLVMIntSLT || (predicate == LLVMIntNE && !is_constant_equal(limit, -1));
    step->saturation = (Saturation){limit, .is_signed = is_signed};
    return predicate == LLVMIntSLT || predicate == LLVMIntULT ||
           (predicate == LLVMIntNE && is_at_end);
}

/* `running + (room && c)`, or `room && c ? running + 1 : running`. */
static bool read_counter(Reader *r, Step *step) {
    Inst *end = step->end, *test = NULL, *condition = NULL;
    if (end->op == OP_ADD) {
        bool is_first = operand(end, 0)->op == OP_ZEXT;
        Inst *one = operand(end, !is_first);
        step->running = operand(end, is_first);
        test = one->op == OP_ZEXT && is_in_chain(r->chain, one) ? operand(one, 0) : NULL;
        if (test)
            see(r, one);
    } else if (end->op == OP_SELECT && operand(end, 1)->op == OP_ADD) {
        Inst *more = operand(end, 1);
        step->running = operand(end, 2);
        if (operand(more, 0) == step->running && is_constant_equal(operand(more, 1), 1))
            test = operand(end, 0);
        see(r, more);
    }
    if (!test || !type_is_bool(test->type) || !read_room(r, test, step, &condition))
        return false;
    step->terms[step->term_count++] = condition ?: plan_bool(r->chain->plan, true);
    return true;
}

static bool starts_inside(const Reader *r, Saturation s) {
    Range limit = range_of(r, s.limit);
    if (!s.is_signed && !s.descends && is_constant_equal(s.limit, -1))
        return true;
    if (!s.is_signed && (limit.least < 0 || r->first.least < 0))
        return !s.descends && r->first.greatest == 0 && r->first.least == 0;
    return s.descends ? r->first.least >= limit.greatest : r->first.greatest <= limit.least;
}

/* Whether a value is `limit - subtracted`, which LLVM may have made an exclusive or. */
static bool is_room(const Inst *value, const Inst *limit, const Inst *subtracted) {
    int64_t ones;
    if (value->op == OP_XOR && is_constant(limit, &ones) && ones > 0 && is_low_mask(ones))
        return operand(value, 0) == subtracted && operand(value, 1) == limit;
    return value->op == OP_SUB && operand(value, 0) == limit && operand(value, 1) == subtracted;
}

/* `x > limit - total ? limit : total + x`, or the same with `total > limit - x`. */
static bool read_test_ahead(Reader *r, Step *step) {
    Inst *end = step->end, *test = operand(end, 0);
    bool stops_if = !operand(end, 1)->block;
    Inst *limit = operand(end, stops_if ? 1 : 2), *sum = operand(end, stops_if ? 2 : 1);
    Inst *term = sum->op == OP_ADD ? outsider(r, sum, &step->running) : NULL;
    if (!term || limit->block || test->op != OP_ICMP || is_equality(test->detail))
        return false;
    bool is_swapped = is_upper_bound(test->detail) == stops_if;
    Inst *large = operand(test, is_swapped), *room = operand(test, !is_swapped);
    Inst *other = large == term ? step->running : term;
    step->saturation = (Saturation){limit, .is_signed = is_signed_order(test->detail)};
    Range terms = range_of(r, term);
    bool is_exact =
        step->saturation.is_signed ? terms.least >= 0 && r->first.least >= 0 : large == term;
    if (other == term && (!step->saturation.is_signed || room->op == OP_XOR))
        is_exact = terms.least >= 0 && terms.greatest <= range_of(r, limit).least;
    see(r, test);
    see(r, sum);
    if (is_in_chain(r->chain, room))
        see(r, room);
    step->terms[step->term_count++] = term;
    return (large == term || large == step->running) && is_room(room, limit, other) && is_exact &&
           starts_inside(r, step->saturation);
}

/* `total + min(x, limit - total)`. */
static bool read_cut_term(Reader *r, Step *step) {
    bool is_first = is_intrinsic(operand(step->end, 0), "llvm.umin");
    Inst *cut = operand(step->end, !is_first), *room;
    Inst *term = outsider(r, cut, &room);
    step->running = operand(step->end, is_first);
    if (!term || room->op != OP_SUB || operand(room, 0)->block || operand(room, 1) != step->running)
        return false;
    see(r, cut);
    see(r, room);
    step->saturation = (Saturation){.limit = operand(room, 0)};
    step->terms[step->term_count++] = term;
    return starts_inside(r, step->saturation);
}

static bool read_step(Reader *r, Step *step) {
    Inst *end = step->end;
    if (end->op == OP_TRUNC || is_integer_extreme(end))
        return read_clamp(r, step);
    if (end->op == OP_SELECT && (!operand(end, 1)->block || !operand(end, 2)->block))
        return read_test_ahead(r, step);
    if (end->op == OP_ADD &&
        (is_intrinsic(operand(end, 0), "llvm.umin") || is_intrinsic(operand(end, 1), "llvm.umin")))
        return read_cut_term(r, step);
    return end->op == OP_INTRINSIC ? read_intrinsic(r, step) : read_counter(r, step);
}

/* A sum from within a step must not get past that step's limit by another way. */
static bool read_path(Reader *r, Inst *member) {
    if (member == r->chain->start || map_get(&r->totals, member))
        return true;
    if (!is_in_chain(r->chain, member) || map_get(&r->seen, member))
        return false;
    see(r, member);
    map_put(r->chain->plan->arena, &r->totals, member, member);
    if (is_passage(r->chain, member)) {
        for (unsigned i = member->op == OP_SELECT; i < member->operands.count; i++)
            if (!read_path(r, operand(member, i)))
                return false;
        return true;
    }
    Step step = {.end = member};
    if (!read_step(r, &step))
        return false;
    vec_push(r->chain->plan->arena, &r->steps, step);
    return read_path(r, step.running);
}

/* The members within a step hold values that the rewritten chain no longer has. */
static bool is_closed(const Reader *r, bool may_be_seen) {
    const Chain *chain = r->chain;
    vec_each (member, chain->members) {
        bool is_visible = member == chain->start || member == operand(chain->carry, 0);
        if (!is_visible && !map_get(&r->seen, member))
            continue;
        vec_each (user, chain->users[member->id])
            if (!map_get(&r->seen, user) && !is_result(chain, user) && !(may_be_seen && is_visible))
                return false;
    }
    return true;
}

static Inst *build_step(Plan *plan, const Step *step) {
    Builder b = builder_before(plan, step->end);
    Inst *total = step->running;
    for (unsigned i = 0; i < step->term_count; i++) {
        Inst *term = step->terms[i];
        if (type_is_bool(term->type))
            term = build_inst(&b, OP_FREEZE, term->type, term, NULL, NULL);
        term = type_is_bool(term->type) ? build_cast(&b, OP_ZEXT, term, total->type)
                                        : build_truncated(&b, term, total->type);
        total = build_intrinsic(&b, "llvm.uadd.sat", total, term, NULL);
    }
    return total;
}

/* For a total that the loop looks at: the form that make_scan knows. */
static bool expose_scan(const Reader *r) {
    Plan *plan = r->chain->plan;
    const Step *step = r->steps.items;
    Saturation s = step->saturation;
    bool is_unsigned = !s.is_signed || (r->first.least >= 0 && range_of(r, s.limit).least >= 0);
    if (r->steps.count > 1 || step->end != operand(r->chain->carry, 0) ||
        step->running != r->chain->start || s.descends || !is_unsigned ||
        !(s.pulls_back || starts_inside(r, s)) || !is_closed(r, true))
        return false;
    Inst *total = build_step(plan, step);
    Builder b = builder_before(plan, step->end);
    inst_replace(step->end, build_intrinsic(&b, "llvm.umin", total, s.limit, NULL));
    return true;
}

bool make_saturating_sum(Chain *chain) {
    Plan *plan = chain->plan;
    LLVMValueRef first = value_before_loop(chain);
    LLVMTypeRef type = chain->start->type;
    if (!first || !type_is_integer(type) || type_bits(plan, type) < 8 ||
        type_bits(plan, type) > 64 || chain->steers_branch ||
        chain->members.count > EXPRESSION_BUDGET)
        return false;
    plan_keep_only(plan, PLAN_FLOW);
    Reader r = {chain, range_of_integer(plan, plan_input(plan, first)), .seen = {0}};
    Inst *next = operand(chain->carry, 0);
    if (!read_path(&r, next) || r.steps.count == 0)
        return false;
    if (!is_closed(&r, false))
        return expose_scan(&r);

    Saturation s = r.steps.items[0].saturation;
    vec_each (step, r.steps) {
        Saturation own = step.saturation;
        if (own.limit != s.limit || own.is_signed != s.is_signed || own.descends != s.descends ||
            own.pulls_back != s.pulls_back)
            return false;
    }
    /* A total that starts past the limit stays there if no iteration gets to the clamp. */
    if (s.pulls_back && (r.steps.items[0].end != next || plan->searched.count > 0) &&
        !starts_inside(&r, s))
        return false;
    drop_last_values(chain);
    vec_each (member, chain->members)
        member->is_original = false;
    vec_each (step, r.steps)
        inst_replace(step.end, build_step(plan, &step));
    carried_of(chain)->kind = CARRIED_REDUCTION;
    carried_of(chain)->combiner = COMBINE_SATURATING;
    carried_of(chain)->saturation = s;
    return true;
}
