#include "nest/model/facts.h"

static const Polynomial UNKNOWN = {.is_unknown = true};

void keep_least(Model *model, PolynomialVec *facts, Polynomial fact) {
    int64_t gap;
    vec_each (known, *facts) {
        if (known.terms.count > fact.terms.count + 1 || fact.terms.count > known.terms.count + 1 ||
            !poly_is_constant(minus(model, fact, known), &gap))
            continue;
        facts->items[known_index] = gap < 0 ? fact : known;
        return;
    }
    vec_push(model->arena, facts, fact);
}

void add_fact(Model *model, Facts *facts, Polynomial fact) {
    int64_t constant;
    if (!poly_is_constant(fact, &constant) || constant < 0)
        keep_least(model, facts, fact);
}

Facts with_facts(Model *model, Facts facts, Facts more) {
    Facts all = {0};
    vec_each (fact, facts)
        vec_push(model->arena, &all, fact);
    vec_each (fact, more)
        add_fact(model, &all, fact);
    return all;
}

Facts with_fact(Model *model, Facts facts, Polynomial fact) {
    return with_facts(model, facts, (Facts){&fact, 1, 1});
}

Facts eliminate(Model *model, Facts facts, const SourceLoop *loop, bool *is_exact) {
    enum { MAX_FACTS = 40 };
    Facts others = {0}, lower = {0}, upper = {0};
    vec_each (fact, facts) {
        Polynomial slope = stride_in(model, fact, loop);
        if (is_number(slope, 0))
            add_fact(model, &others, fact);
        else if (is_number(slope, 1))
            add_fact(model, &lower, fact);
        else if (is_number(slope, -1))
            add_fact(model, &upper, fact);
        else
            *is_exact = false;
    }
    vec_each (low, lower) {
        vec_each (high, upper) {
            if (others.count < MAX_FACTS)
                add_fact(model, &others, plus(model, low, high));
            else
                *is_exact = false;
        }
    }
    return others;
}

static SourceLoop *innermost_counted(const Model *model, Polynomial a, SourceLoop *so_far) {
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            const Meaning *meaning = meaning_of(model, term.symbols[i]);
            if (meaning->kind == SYMBOL_COUNTER &&
                loops_down_to(meaning->loop) > loops_down_to(so_far))
                so_far = meaning->loop;
        }
    }
    return so_far;
}

/* Any bound is sound. The loop's own is taken unless another is tighter whatever the sizes. */
static Polynomial bound_on(Model *model, const SourceLoop *loop, Facts facts, bool greatest) {
    Polynomial best = greatest ? loop->last : loop->first, rest;
    vec_each (fact, facts) {
        if (!is_number(slope_in(model, fact, loop->symbol, &rest), greatest ? -1 : 1))
            continue;
        Polynomial bound = scaled(model, rest, greatest ? 1 : -1);
        Polynomial gain = greatest ? minus(model, best, bound) : minus(model, bound, best);
        bool is_tighter = !gain.is_unknown;
        vec_each (term, gain.terms)
            is_tighter &= term.coefficient > 0 || (term.degree == 0 && gain.terms.count > 1);
        best = is_tighter ? bound : best;
    }
    return best;
}

Polynomial extreme_of(Model *model, Polynomial a, Facts facts, bool greatest) {
    while (has_counter(model, a)) {
        SourceLoop *loop = innermost_counted(model, a, NULL);
        vec_each (fact, facts)
            loop = innermost_counted(model, fact, loop);
        Polynomial rest, slope = slope_in(model, a, loop->symbol, &rest);
        if (slope.is_unknown || has_counter(model, slope))
            return UNKNOWN;
        bool rises = poly_typical_value(model->nest, slope) >= 0, is_exact;
        if (!has_rows(model, slope))
            add_fact(model, &model->assumed, scaled(model, slope, rises ? 1 : -1));
        a = plus(model, rest, times(model, slope, bound_on(model, loop, facts, rises == greatest)));
        facts = eliminate(model, facts, loop, &is_exact);
    }
    return a;
}

Polynomial extent_of(Model *model, const SourceLoop *loop, Facts facts) {
    Polynomial span = minus(model, extreme_of(model, loop->counter, facts, true),
                            extreme_of(model, loop->counter, facts, false));
    return shifted(model, span, 1);
}

bool agree_where(Model *model, Polynomial a, Polynomial b, Facts facts) {
    Polynomial gap = minus(model, a, b);
    if (is_number(gap, 0) || gap.is_unknown)
        return !gap.is_unknown;
    vec_each (fact, facts) {
        SourceLoop *loop = innermost_counted(model, fact, NULL);
        Polynomial rest;
        if (!loop || !is_number(slope_in(model, fact, loop->symbol, &rest), -1))
            continue;
        vec_each (other, facts)
            if (is_number(plus(model, fact, other), 0))
                gap = substitute(model, gap, loop->symbol, rest);
    }
    return is_number(gap, 0);
}

bool can_hold(const Model *model, Polynomial fact) {
    enum { SMALL_SIZE = 2 };
    double sum = 0;
    vec_each (term, fact.terms) {
        LLVMValueRef value = term.degree > 0 ? meaning_of(model, term.symbols[0])->value : NULL;
        if ((term.degree > 0 && term.coefficient > 0) || (value && type_is_bool(LLVMTypeOf(value))))
            return true;
        sum += (double)term.coefficient * (term.degree > 0 ? SMALL_SIZE : 1);
    }
    return !fact.is_unknown && sum >= 0;
}

bool assume_where(Model *model, Polynomial fact, Facts facts) {
    int64_t gap;
    if (has_rows(model, fact))
        return false;
    vec_each (known, facts)
        if (poly_is_constant(minus(model, fact, known), &gap) && gap >= 0)
            return true;
    Polynomial least = extreme_of(model, fact, facts, false);
    if (!can_hold(model, least))
        return false;
    add_fact(model, &model->assumed, least);
    return true;
}

PolynomialVec ends_of_array(Model *model, const Array *array, bool greatest) {
    PolynomialVec ends = {0};
    vec_each (site, array->sites) {
        Polynomial end = greatest ? plus(model, site->address, site->bytes) : site->address;
        if (has_rows(model, array->base))
            end = minus(model, substitute(model, end, base_symbol(array) + 1, number(model, 0)),
                        array->base);
        end = extreme_of(model, end, site->facts, greatest);
        keep_least(model, &ends, scaled(model, end, greatest ? -1 : 1));
    }
    vec_each (end, ends)
        ends.items[end_index] = scaled(model, end, greatest ? -1 : 1);
    return ends;
}

Polynomial rows_of_array(Model *model, const Array *array) {
    if (array->row_ends[0].count == 0)
        return number(model, 1);
    return minus(model, number(model, 1),
                 plus(model, array->row_ends[0].items[0], array->row_ends[1].items[0]));
}
