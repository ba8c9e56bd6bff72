#include "nest/model/relations.h"
#include "nest/read/reader.h"

Reader *read_loops(Model *model, Analyses *analyses, IrLoopVec run) {
    Reader *reader = NEW(model->arena, Reader);
    *reader = (Reader){model, model->arena, analyses, .budget = 0};
    model->nest = nest_new(model->arena, analyses, NULL, run.items[0]);
    model->nest->roots = run;
    return read_flow(reader, run) && read_bounds(reader) && read_sites(reader) ? reader : NULL;
}

/* Loop bounds are computed in 64 bits, unchecked, from symbols that are no larger than this. */
static void limit_symbols(Model *model, Polynomial bound) {
    const int64_t limit = INT64_C(1) << 32;
    vec_each (term, bound.terms) {
        term.coefficient = 1;
        Polynomial symbol = polynomial_of_term(model, term);
        if (term.degree == 0 || has_counter(model, symbol))
            continue;
        const Meaning *meaning = meaning_of(model, term.symbols[0]);
        if (meaning->kind == SYMBOL_VALUE && LLVMGetIntTypeWidth(LLVMTypeOf(meaning->value)) <= 32)
            continue;
        add_fact(model, &model->assumed, shifted(model, symbol, limit));
        add_fact(model, &model->assumed, minus(model, number(model, limit), symbol));
    }
}

bool read_statements(Reader *reader) {
    Model *model = reader->model;
    if (!find_subscripts(reader))
        return false;
    vec_each (place, model->places)
        vec_each (fact, place->facts)
            limit_symbols(model, fact);
    vec_each (site, model->sites)
        vec_each (subscript, site->subscripts)
            limit_symbols(model, subscript);
    vec_each (fact, model->assumed)
        if (!can_hold(model, fact))
            return refuse_nest(model, "an index may wrap around");
    if (!hold_loads(reader))
        return false;
    open_polyhedra(model);
    if (isl_set_is_empty(model->polyhedra->assumed))
        return refuse_nest(model, "its loops do not all run for any one set of sizes");
    sort_phis(reader);
    if (!build_statements(reader))
        return false;
    find_homes(model);
    return true;
}
