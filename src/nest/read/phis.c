/* Phis that carry values into, around or out of loops become variables again.
 *
 * Each edge stores to the variable, and the phi loads it. That is right however the phis are
 * grouped, so long as no two in one block share a variable. Grouping those that feed each other
 * lets most of the copies go, and leaves `sum += x` as the user wrote it. */
#include "nest/read/reader.h"

static bool follows_loop(const Model *model, const Place *place) {
    vec_each (loop, model->loops)
        if (loop->header == place ||
            (loop->header->order > place->dominator->order && loop->header->order < place->order))
            return true;
    return false;
}

static bool feed_each_other(const Reader *reader, Merge a, Merge b) {
    vec_each (edge, a.place->sources) {
        LLVMValueRef value = incoming_on(reader, a.phi, edge);
        SourceLoop *loop = b.place->loop;
        if (value == b.phi || (loop && loop->header == b.place && is_inside(reader->model, value) &&
                               value == incoming_on(reader, b.phi, loop->back_edge)))
            return true;
    }
    return false;
}

static void unite(Reader *reader, Array *kept, Array *dropped) {
    vec_each (a, reader->merges)
        vec_each (b, reader->merges)
            if (a.variable == kept && b.variable == dropped && a.place == b.place)
                return;
    vec_each (merge, reader->merges)
        if (merge.variable == dropped)
            reader->merges.items[merge_index].variable = kept;
}

/* One phi may mirror memory only because another does. */
static void drop_mirrors(Reader *reader) {
    for (unsigned before = 0; before != reader->merges.count;) {
        before = reader->merges.count;
        unsigned kept = 0;
        vec_each (merge, reader->merges)
            if (!find_mirrored_cell(reader, merge.phi, merge.place))
                reader->merges.items[kept++] = merge;
        reader->merges.count = kept;
    }
}

void sort_phis(Reader *reader) {
    Model *model = reader->model;
    vec_each (place, model->places) {
        if (place->to || !follows_loop(model, place))
            continue;
        each_ir_phi (phi, place->block)
            if (resolved(model, phi) == phi && !map_get(&reader->inductions, phi))
                vec_push(reader->arena, &reader->merges, (Merge){phi, place, NULL});
    }
    drop_mirrors(reader);
    vec_each (merge, reader->merges) {
        Array *variable = reader->merges.items[merge_index].variable = add_array(model);
        variable->temporary_type = LLVMTypeOf(merge.phi);
    }
    Merge *merges = reader->merges.items;
    for (unsigned i = 0; i < reader->merges.count; i++)
        for (unsigned j = 0; j < reader->merges.count; j++)
            if (feed_each_other(reader, merges[i], merges[j]))
                unite(reader, merges[i].variable, merges[j].variable);
}

Point point_of_copy(Merge merge, Place *edge) {
    unsigned order = edge->order + 1;
    for (LLVMValueRef phi = merge.phi; (phi = LLVMGetPreviousInstruction(phi));)
        order++;
    return (Point){edge, order};
}

typedef struct {
    Reader *reader;
    Array *variable;
    LLVMValueRef value;
    Map seen;
} Search;

/* Walks back to the last store on every way. One that passes the value's definition first would
 * find an older value. */
static bool is_held_at(Search *search, Point point) {
    Reader *reader = search->reader;
    Place *place = point.place;
    Point *defined = map_get(&reader->points, search->value);
    bool passes_definition = defined && defined->place == place && defined->order < point.order;
    vec_each (merge, reader->merges) {
        if (merge.variable != search->variable)
            continue;
        if (merge.place == place)
            return merge.phi == search->value;
        if (merge.place->block == place->to && point_of_copy(merge, place).order < point.order)
            return incoming_on(reader, merge.phi, place) == search->value;
    }
    if (passes_definition || place->sources.count == 0)
        return false;
    vec_each (source, place->sources) {
        if (map_get(&search->seen, source))
            continue;
        map_put(reader->arena, &search->seen, source, source);
        if (!is_held_at(search, end_of(source)))
            return false;
    }
    return true;
}

bool variable_holds(Reader *reader, Array *variable, LLVMValueRef value, Point point) {
    return is_held_at(&(Search){reader, variable, value, .seen = {0}}, point);
}

Array *variable_holding(Reader *reader, LLVMValueRef value, Point point) {
    vec_each (merge, reader->merges) {
        bool is_related = merge.phi == value;
        vec_each (edge, merge.place->sources)
            is_related |= incoming_on(reader, merge.phi, edge) == value;
        if (is_related && variable_holds(reader, merge.variable, value, point))
            return merge.variable;
    }
    return NULL;
}
