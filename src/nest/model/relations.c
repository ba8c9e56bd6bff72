#include "nest/model/relations.h"

#include "nest/model/symbols.h"

#include <isl/id.h>
#include <isl/options.h>
#include <isl/space.h>
#include <isl/val.h>

/* isl counts allocations and pivots. */
enum { MAX_OPERATIONS = 2500000 };

static int parameter_of(const Polyhedra *polyhedra, unsigned symbol) {
    for (unsigned i = 0; i < polyhedra->parameter_count; i++)
        if (polyhedra->parameters[i] == symbol)
            return (int)i;
    return -1;
}

static void add_parameters(Model *model, Polynomial a) {
    Polyhedra *polyhedra = model->polyhedra;
    vec_each (term, a.terms)
        if (term.degree == 1 && meaning_of(model, term.symbols[0])->kind != SYMBOL_COUNTER &&
            parameter_of(polyhedra, term.symbols[0]) < 0)
            polyhedra->parameters[polyhedra->parameter_count++] = term.symbols[0];
}

/* Limits against overflow would only slow isl down. */
static bool is_worth_knowing(const Model *model, Polynomial fact) {
    enum { MOST = 1 << 20 };
    vec_each (term, fact.terms)
        if (term.degree > 1 || term.coefficient > MOST || term.coefficient < -MOST ||
            (term.degree == 1 && parameter_of(model->polyhedra, term.symbols[0]) < 0))
            return false;
    return true;
}

static void list_parameters(Model *model) {
    model->polyhedra->parameters = NEW_ARRAY(model->arena, unsigned, model->meanings.count);
    vec_each (place, model->places)
        vec_each (fact, place->facts)
            add_parameters(model, fact);
    vec_each (loop, model->loops) {
        add_parameters(model, loop->first);
        add_parameters(model, loop->last);
    }
    vec_each (site, model->sites) {
        vec_each (subscript, site->subscripts)
            add_parameters(model, subscript);
        add_parameters(model, site->width);
    }
}

void open_polyhedra(Model *model) {
    Polyhedra *polyhedra = model->polyhedra = NEW(model->arena, Polyhedra);
    isl_ctx *context = polyhedra->context = isl_ctx_alloc();
    isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(context, MAX_OPERATIONS);
    list_parameters(model);
    polyhedra->space = isl_space_params_alloc(context, polyhedra->parameter_count);
    for (unsigned i = 0; i < polyhedra->parameter_count; i++) {
        unsigned *symbol = &polyhedra->parameters[i];
        isl_id *id = isl_id_alloc(context, arena_format(model->arena, "p%u", *symbol), symbol);
        polyhedra->space = isl_space_set_dim_id(polyhedra->space, isl_dim_param, i, id);
    }
    Facts known = {0};
    vec_each (fact, model->assumed)
        if (is_worth_knowing(model, fact))
            vec_push(model->arena, &known, fact);
    isl_set *assumed = isl_set_params(set_of_facts(model, (Frame){0, 0}, known));
    polyhedra->assumed = keep_set(model, isl_set_remove_redundancies(assumed));
}

void close_polyhedra(Model *model) {
    if (!model->polyhedra)
        return;
    vec_each (set, model->polyhedra->kept)
        isl_set_free(set);
    isl_space_free(model->polyhedra->space);
    isl_ctx_free(model->polyhedra->context);
    model->polyhedra = NULL;
}

bool is_over_budget(const Model *model) {
    return isl_ctx_last_error(model->polyhedra->context) != isl_error_none;
}

isl_set *keep_set(Model *model, isl_set *set) {
    vec_push(model->arena, &model->polyhedra->kept, set);
    return set;
}

static isl_space *space_of(const Model *model, Frame frame) {
    isl_space *space = isl_space_set_from_params(isl_space_copy(model->polyhedra->space));
    return isl_space_add_dims(space, isl_dim_set, frame.dimensions);
}

isl_aff *affine_in(Model *model, Frame frame, Polynomial a) {
    isl_ctx *context = model->polyhedra->context;
    isl_aff *sum = isl_aff_zero_on_domain(isl_local_space_from_space(space_of(model, frame)));
    vec_each (term, a.terms) {
        isl_val *factor = isl_val_int_from_si(context, term.coefficient);
        if (term.degree == 0) {
            sum = isl_aff_add_constant_val(sum, factor);
            continue;
        }
        const Meaning *meaning = meaning_of(model, term.symbols[0]);
        if (meaning->kind == SYMBOL_COUNTER) {
            int position = (int)(frame.offset + meaning->loop->depth);
            sum = isl_aff_add_coefficient_val(sum, isl_dim_in, position, factor);
        } else if (meaning->kind == SYMBOL_BLOCK_START) {
            isl_aff *counter = affine_in(model, frame, meaning->loop->counter);
            isl_aff *block = isl_aff_floor(isl_aff_scale_down_ui(counter, meaning->divisor));
            factor = isl_val_mul_ui(factor, meaning->divisor);
            sum = isl_aff_add(sum, isl_aff_scale_val(block, factor));
        } else {
            int position = parameter_of(model->polyhedra, term.symbols[0]);
            sum = isl_aff_add_coefficient_val(sum, isl_dim_param, position, factor);
        }
    }
    return sum;
}

static isl_set *where_not_negative(isl_set *set, isl_aff *a) {
    return where_negative(set, isl_aff_add_constant_si(isl_aff_neg(a), -1));
}

isl_set *set_of_facts(Model *model, Frame frame, Facts facts) {
    isl_set *set = isl_set_universe(space_of(model, frame));
    vec_each (fact, facts)
        set = where_not_negative(set, affine_in(model, frame, fact));
    return set;
}

PairFrames frames_of_pair(const SourceLoop *a, const SourceLoop *b) {
    unsigned dimensions = loops_down_to(a) + loops_down_to(b);
    return (PairFrames){{dimensions, 0}, {dimensions, loops_down_to(a)}};
}

bool is_surely_empty(isl_set *set) {
    bool is_empty = isl_set_is_empty(set) == isl_bool_true;
    isl_set_free(set);
    return is_empty;
}

isl_set *where_zero(isl_set *set, isl_aff *a) {
    return isl_set_intersect(set, isl_set_from_basic_set(isl_aff_zero_basic_set(a)));
}

isl_set *where_negative(isl_set *set, isl_aff *a) {
    return isl_set_intersect(set, isl_set_from_basic_set(isl_aff_neg_basic_set(a)));
}

/* Where the first site's last subscript lies before the end of the second's. */
static isl_set *where_before_end(Model *model, isl_set *pairs, PairFrames frames, const Site *first,
                                 const Site *second) {
    Polynomial end = plus(model, vec_last(second->subscripts), second->width);
    return where_negative(pairs,
                          isl_aff_sub(affine_in(model, frames.first, vec_last(first->subscripts)),
                                      affine_in(model, frames.second, end)));
}

isl_set *where_sites_meet(Model *model, PairFrames frames, const Site *first, const Site *second) {
    isl_set *pairs = isl_set_universe(space_of(model, frames.first));
    bool are_single = is_number(first->width, 1) && is_number(second->width, 1);
    for (unsigned i = 0; i + !are_single < first->subscripts.count; i++)
        pairs = where_zero(
            pairs, isl_aff_sub(affine_in(model, frames.first, first->subscripts.items[i]),
                               affine_in(model, frames.second, second->subscripts.items[i])));
    if (!are_single) {
        pairs = where_before_end(model, pairs, frames, first, second);
        pairs = where_before_end(model, pairs, swapped(frames), second, first);
    }
    pairs = isl_set_intersect(pairs, set_of_facts(model, frames.first, first->facts));
    pairs = isl_set_intersect(pairs, set_of_facts(model, frames.second, second->facts));
    return isl_set_intersect_params(pairs, isl_set_copy(model->polyhedra->assumed));
}

static isl_set *where_level(isl_set *pairs, PairFrames frames, unsigned depth) {
    return isl_set_equate(pairs, isl_dim_set, (int)(frames.first.offset + depth), isl_dim_set,
                          (int)(frames.second.offset + depth));
}

isl_set *where_in_step(isl_set *pairs, PairFrames frames, const SourceLoop *loop) {
    for (unsigned depth = 0; depth < loops_down_to(loop); depth++)
        pairs = where_level(pairs, frames, depth);
    return pairs;
}

isl_set *where_earlier(isl_set *pairs, PairFrames frames, Point a, Point b) {
    isl_set *earlier = isl_set_empty(isl_set_get_space(pairs));
    unsigned shared = loops_down_to(common_loop(loop_at(a), loop_at(b)));
    for (unsigned depth = 0; depth < shared; depth++) {
        isl_local_space *space = isl_local_space_from_space(isl_set_get_space(pairs));
        isl_aff *gap = isl_aff_var_on_domain(space, isl_dim_set, frames.first.offset + depth);
        gap = isl_aff_add_coefficient_si(gap, isl_dim_in, (int)(frames.second.offset + depth), -1);
        earlier = isl_set_union(earlier, where_negative(isl_set_copy(pairs), gap));
        pairs = where_level(pairs, frames, depth);
    }
    if (a.order < b.order)
        return isl_set_union(earlier, pairs);
    isl_set_free(pairs);
    return earlier;
}
