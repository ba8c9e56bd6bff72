/* The loads that the guard must do to know the symbols, and when it may.
 *
 *     for (i = 0; i < m->rows; i++)          if (m->rows > 0 && m->columns > 0)
 *         for (j = 0; j < m->columns; j++)       data = m->data;
 *             m->data[i * m->columns + j] = 0;
 *
 * Like any other load, each is found to be apart from all that the nest writes. But that test comes
 * last, so until then a size that a store might change says nothing of what the nest goes on to do.
 */
#include "nest/read/reader.h"

#include "bridge/memory.h"
#include "report/words.h"

#include <limits.h>

static void mark_symbols(Model *model, Polynomial a, bool *is_used) {
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            is_used[term.symbols[i]] = true;
            mark_symbols(model, meaning_of(model, term.symbols[i])->dividend, is_used);
        }
    }
}

static bool *find_used_symbols(Model *model) {
    bool *is_used = NEW_ARRAY(model->arena, bool, model->meanings.count);
    vec_each (fact, model->assumed)
        mark_symbols(model, fact, is_used);
    vec_each (place, model->places)
        vec_each (fact, place->facts)
            mark_symbols(model, fact, is_used);
    vec_each (site, model->sites) {
        mark_symbols(model, site->address, is_used);
        mark_symbols(model, site->bytes, is_used);
    }
    return is_used;
}

/* Returns the order of the last load that a fixed value rests on, or 0. */
static unsigned find_loads(Reader *reader, LLVMValueRef value, Map *last_orders) {
    if (!is_inside(reader->model, value))
        return 0;
    unsigned *last = map_get(last_orders, value);
    if (last)
        return *last;
    last = NEW(reader->arena, unsigned);
    map_put(reader->arena, last_orders, value, last);
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        unsigned order = find_loads(reader, operand_of(reader, value, i), last_orders);
        *last = order > *last ? order : *last;
    }
    if (LLVMIsALoadInst(value))
        *last = point_of(reader, value).order;
    return *last;
}

static bool is_contested(const Reader *reader, LLVMValueRef load) {
    vec_each (store, reader->stores)
        if (pointers_may_overlap(reader->analyses, reader->model->nest->function, pointer_of(load),
                                 load, pointer_of(store) ?: LLVMGetOperand(store, 0),
                                 pointer_of(store) ? store : NULL))
            return true;
    return false;
}

static bool is_in_written_array(const Reader *reader, LLVMValueRef load) {
    const Site *site = map_get(&reader->cells, load);
    return site && site->array->is_written;
}

static bool stay_unchanged(Reader *reader, ValueVec loads) {
    vec_each (load, loads)
        if (is_in_written_array(reader, load))
            return refuse_nest(reader->model, "it may change %s",
                               words_for_access(reader->arena, load));
    return true;
}

static bool is_table_written(Reader *reader, const Array *rows) {
    LLVMValueRef load = meaning_of(reader->model, base_symbol(rows))->value;
    return !map_get(&reader->cells, load) || is_in_written_array(reader, load);
}

static bool follows_store(const Model *model, Point point) {
    vec_each (site, model->sites)
        if (site->writes && site->at.order < point.order)
            return true;
    return false;
}

static void list_held_loads(Reader *reader, const Map *last_orders) {
    Model *model = reader->model;
    vec_each (place, model->places) {
        if (place->to)
            continue;
        each_ir_inst (inst, place->block)
            if (LLVMIsALoadInst(inst) && map_get(last_orders, inst))
                vec_push(reader->arena, &model->held, (HeldLoad){.load = inst});
    }
}

/* Rotating a loop leaves a copy of the load of its bound ahead of it. */
static bool is_harmless(const Reader *reader, unsigned index) {
    const Model *model = reader->model;
    LLVMValueRef load = model->held.items[index].load, pointer = pointer_of(load);
    for (unsigned i = 0; i < index; i++)
        if (pointer_of(model->held.items[i].load) == pointer &&
            LLVMTypeOf(model->held.items[i].load) == LLVMTypeOf(load))
            return true;
    if (is_inside(model, pointer))
        return false;
    if (ir_can_speculate(load) || LLVMIsAConstant(pointer))
        return ir_can_speculate(load);
    each_ir_use (use, pointer) {
        LLVMValueRef other = LLVMIsALoadInst(LLVMGetUser(use));
        if (other && LLVMTypeOf(other) == LLVMTypeOf(load) &&
            is_just_before_nest(reader, other, true))
            return true;
    }
    return false;
}

/* A loop that is entered runs at least once. Under a branch on the counters, some iteration must
 * take it. */
static bool find_when_reached(Reader *reader, unsigned index, bool follows_contested) {
    Model *model = reader->model;
    HeldLoad *held = &model->held.items[index];
    Point at = point_of(reader, held->load);
    if (is_in_written_array(reader, held->load))
        return false;
    held->is_harmless = is_harmless(reader, index);
    if (held->is_harmless)
        return true;
    if (at.place->is_conditional ||
        (follows_contested && (at.place->is_restricted || follows_store(model, at))))
        return false;
    if (!at.place->is_restricted)
        return true;
    bool is_exact = true;
    vec_each (fact, at.place->facts)
        is_exact &= loads_needed_for(model, fact) <= index;
    held->reached = at.place->facts;
    for (SourceLoop *loop = loop_at(at); loop; loop = loop->parent)
        held->reached = eliminate(model, held->reached, loop, &is_exact);
    return is_exact;
}

bool hold_loads(Reader *reader) {
    Model *model = reader->model;
    const bool *is_used = find_used_symbols(model);
    Map last_orders = {0};
    unsigned *lasts = NEW_ARRAY(reader->arena, unsigned, model->meanings.count);
    vec_each (meaning, model->meanings)
        if (is_used[meaning_index] && meaning.kind == SYMBOL_VALUE)
            lasts[meaning_index] = find_loads(reader, meaning.value, &last_orders);
    list_held_loads(reader, &last_orders);
    vec_each (meaning, model->meanings) {
        unsigned needed = loads_needed_for(model, meaning.dividend);
        vec_each (held, model->held)
            needed += point_of(reader, held.load).order <= lasts[meaning_index];
        bool is_lost = !is_used[meaning_index] && meaning.kind == SYMBOL_VALUE &&
                       find_loads(reader, meaning.value, &last_orders) > 0;
        model->meanings.items[meaning_index].loads_needed = is_lost ? UINT_MAX : needed;
    }

    bool follows_contested = reader->reloads.count > 0;
    /* Merged loads may have cancelled each other, and so be held no longer. */
    if (!stay_unchanged(reader, reader->reloads) || !stay_unchanged(reader, reader->merged_loads))
        return false;
    vec_each (held, model->held) {
        if (!find_when_reached(reader, held_index, follows_contested))
            return refuse_nest(model, "%s cannot be read ahead of it",
                               words_for_access(reader->arena, held.load));
        follows_contested |= is_contested(reader, held.load);
    }
    vec_each (array, model->arrays)
        if (has_rows(model, array->base) && (follows_contested || is_table_written(reader, array)))
            return refuse_nest(model, "it may change its own sizes or row pointers");
    return true;
}
