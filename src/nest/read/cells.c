/* Which element of an array holds a value. This undoes what LICM and GVN have done:
 *
 *     s = c[i][j];                          for (k...)
 *     for (k...)                     =>         c[i][j] += a[i][k] * b[k][j];
 *         c[i][j] = s += a[i][k] * b[k][j];
 *
 * A value that can be read again where it is used ties no loop to its place. */
#include "nest/model/relations.h"
#include "nest/read/reader.h"

static Site substituted(Model *model, Site cell, const SourceLoop *loop, Polynomial counter) {
    PolynomialVec subscripts = {0};
    vec_each (subscript, cell.subscripts)
        vec_push(model->arena, &subscripts, substitute(model, subscript, loop->symbol, counter));
    cell.subscripts = subscripts;
    cell.address = substitute(model, cell.address, loop->symbol, counter);
    return cell;
}

/* The element that the last iteration touched, as seen just after the cell's loop. */
static Site after_its_loop(Model *model, Site cell) {
    SourceLoop *loop = loop_at(cell.at);
    cell = substituted(model, cell, loop, loop->last);
    cell.at = (Point){loop->entry, loop->back_edge->end};
    cell.facts = loop->entry->facts;
    return cell;
}

static Site seen_from(Model *model, Site cell, Point point) {
    while (!encloses(loop_at(cell.at), loop_at(point)))
        cell = after_its_loop(model, cell);
    cell.facts = with_facts(model, point.place->facts, cell.facts);
    cell.at = point;
    cell.writes = false;
    return cell;
}

/* The cell's loop is around the point. */
static bool is_overwritten(Model *model, Site cell, Point point) {
    Site later = seen_from(model, cell, point);
    vec_each (write, cell.array->sites) {
        SourceLoop *shared = common_loop(loop_at(write->at), loop_at(point));
        if (!write->writes || write->at.order <= cell.at.order ||
            (write->at.order >= point.order &&
             loops_down_to(shared) <= loops_down_to(loop_at(cell.at))))
            continue;
        PairFrames frames = frames_of_pair(loop_at(write->at), loop_at(point));
        isl_set *pairs = where_sites_meet(model, frames, write, &later);
        pairs = where_in_step(pairs, frames, loop_at(cell.at));
        if (!is_surely_empty(where_earlier(pairs, frames, write->at, point)))
            return true;
    }
    return false;
}

static bool survives(Model *model, Site cell, Point point) {
    for (; !encloses(loop_at(cell.at), loop_at(point)); cell = after_its_loop(model, cell))
        if (is_overwritten(model, cell, end_of(loop_at(cell.at)->back_edge)))
            return false;
    return !is_overwritten(model, cell, point);
}

/* Where the value came from or went, before the point. */
static SiteVec cells_of(Reader *reader, LLVMValueRef value, Point point) {
    SiteVec cells = {0};
    Site *own = map_get(&reader->cells, value);
    if (own &&
        (encloses(loop_at(own->at), loop_at(point)) || place_dominates(own->at.place, point.place)))
        vec_push(reader->arena, &cells, own);
    vec_each (site, reader->model->sites)
        if (LLVMIsAStoreInst(site->inst) && operand_of(reader, site->inst, 0) == value &&
            site->at.order < point.order && place_dominates(site->at.place, point.place))
            vec_push(reader->arena, &cells, site);
    return cells;
}

Site *cell_holding(Reader *reader, LLVMValueRef value, Point point) {
    SiteVec cells = cells_of(reader, value, point);
    vec_each (cell, cells) {
        if (!survives(reader->model, *cell, point))
            continue;
        Site *site = NEW(reader->arena, Site);
        *site = seen_from(reader->model, *cell, point);
        site->is_conditional = !place_dominates(cell->at.place, point.place);
        return site;
    }
    return NULL;
}

/* The end of one row has the address of the start of the next, but the dependences go by
 * subscripts.
 */
static bool is_same_element(Model *model, Site a, Site b, Facts facts) {
    if (a.array != b.array || !agree_where(model, a.address, b.address, facts))
        return false;
    vec_each (subscript, a.subscripts)
        if (!agree_where(model, subscript, b.subscripts.items[subscript_index], facts))
            return false;
    return true;
}

static bool arrives_in(Reader *reader, LLVMValueRef phi, Place *edge, Site wanted) {
    Model *model = reader->model;
    SiteVec cells = cells_of(reader, incoming_on(reader, phi, edge), end_of(edge));
    vec_each (cell, cells)
        if (is_same_element(model, seen_from(model, *cell, end_of(edge)), wanted, edge->facts) &&
            survives(model, *cell, end_of(edge)))
            return true;
    return false;
}

/* Tries the cells that the value on one edge lies in. For a loop, that is the back edge. */
static bool mirrors_cell_on(Reader *reader, LLVMValueRef phi, Place *place, Place *last) {
    Model *model = reader->model;
    SourceLoop *loop = place->loop && place->loop->header == place ? place->loop : NULL;
    if (loop && last != loop->back_edge)
        return false;
    SiteVec cells = cells_of(reader, incoming_on(reader, phi, last), end_of(last));
    vec_each (cell, cells) {
        Site mirror = seen_from(model, *cell, end_of(last));
        if (loop)
            mirror = substituted(model, mirror, loop, shifted(model, loop->counter, -1));
        Site at_start = loop ? substituted(model, mirror, loop, loop->first) : mirror;
        bool mirrors = true;
        vec_each (edge, place->sources)
            mirrors = mirrors && (edge == last ? survives(model, *cell, end_of(last))
                                               : arrives_in(reader, phi, edge, at_start));
        if (!mirrors)
            continue;
        mirror.at = (Point){place, place->order};
        mirror.facts = place->facts;
        vec_each (site, mirror.array->sites)
            if (site->type && site->alignment < mirror.alignment)
                mirror.alignment = site->alignment;
        Site *kept = NEW(reader->arena, Site);
        *kept = mirror;
        map_put(reader->arena, &reader->cells, phi, kept);
        return true;
    }
    return false;
}

bool find_mirrored_cell(Reader *reader, LLVMValueRef phi, Place *place) {
    vec_each_reversed (edge, place->sources)
        if (mirrors_cell_on(reader, phi, place, edge))
            return true;
    return false;
}
