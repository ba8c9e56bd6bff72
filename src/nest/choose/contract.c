/* Contraction: each temporary keeps only the subscripts that the new order needs. With none it is a
 * register again. The others are laid out for the heap. */
#include "nest/choose/chooser.h"

static bool try_without(Chooser *c, Array *array, unsigned first, unsigned count) {
    Model *model = c->model;
    SourceLoopVec before = array->expanded;
    array->expanded = (SourceLoopVec){0};
    vec_each (loop, before)
        if (loop_index < first || loop_index >= first + count)
            vec_push(model->arena, &array->expanded, loop);
    subscript_temporary(model, array);
    Graph graph = new_graph(model, array);
    if (keeps_dependences(&graph, c->choice.schedule, whole_of(c->choice.schedule), 0))
        return true;
    array->expanded = before;
    subscript_temporary(model, array);
    return false;
}

/* Returns the size. */
static Polynomial lay_out(Model *model, Array *array) {
    int64_t element = (int64_t)LLVMABISizeOfType(model->nest->layout, array->temporary_type);
    Polynomial address = {0}, stride = number(model, element);
    vec_each_reversed (loop, array->expanded) {
        Facts facts = vec_last(array->expanded)->header->facts;
        Polynomial index =
            minus(model, loop->counter, extreme_of(model, loop->counter, facts, false));
        address = plus(model, address, times(model, index, stride));
        stride = times(model, stride, extent_of(model, loop, facts));
        add_fact(model, &model->assumed, extent_of(model, loop, facts));
    }
    vec_each (site, array->sites) {
        site->address = address;
        site->bytes = number(model, element);
        site->alignment = element & -element & 0xf ?: 16;
    }
    return address.is_unknown ? address : stride;
}

/* Temporaries may take as much memory as the arrays that the nest touches, and a little more. */
static Polynomial memory_allowed(Model *model) {
    enum { ALLOWANCE = 1 << 20 };
    Polynomial allowed = number(model, ALLOWANCE);
    vec_each (array, model->arrays)
        if (!is_temporary(array))
            allowed = plus(model, allowed,
                           times(model, rows_of_array(model, array),
                                 minus(model, ends_of_array(model, array, true).items[0],
                                       ends_of_array(model, array, false).items[0])));
    return allowed;
}

bool contract_temporaries(Chooser *c) {
    Model *model = c->model;
    Polynomial total = {0};
    vec_each (array, model->arrays) {
        if (!is_temporary(array) || array->sites.count == 0 || is_register(array) ||
            try_without(c, array, 0, array->expanded.count))
            continue;
        for (unsigned i = 0; array->expanded.count > 1 && i < array->expanded.count;)
            i += !try_without(c, array, i, 1);
        array->bytes = lay_out(model, array);
        total = plus(model, total, array->bytes);
    }
    c->graph = new_graph(model, NULL);
    return is_number(total, 0) ||
           assume_where(model, minus(model, memory_allowed(model), total), (Facts){0}) ||
           refuse_nest(model, "its scalars would need too much memory as arrays");
}
