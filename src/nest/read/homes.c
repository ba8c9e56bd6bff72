/* A variable that sums across a loop moves into the element that gets its result.
 *
 *     sum = 0;                        c[i][j] = 0;
 *     for (k...) sum += x;      =>    for (k...) c[i][j] += x;
 *     c[i][j] = sum / n;              c[i][j] = c[i][j] / n;
 *
 * It then needs no memory of its own when the loops change places. */
#include "nest/model/relations.h"
#include "nest/read/reader.h"

/* Whether the home is left with a partial sum, as the last store is skipped. */
static bool may_skip(Model *model, const Site *write, const Statement *last) {
    Frame frame = {loops_down_to(loop_at(write->at)), 0};
    isl_set *written = isl_set_intersect_params(set_of_facts(model, frame, write->facts),
                                                isl_set_copy(model->polyhedra->assumed));
    return !is_surely_empty(
        isl_set_subtract(written, set_of_facts(model, frame, last->at.place->facts)));
}

/* Whether another access to the home follows a write to the variable, before the last store. */
static bool is_disturbed(Model *model, const Site *write, const Statement *last) {
    Site home = *last->target;
    home.facts = write->facts;
    vec_each (statement, model->statements) {
        if (statement->at.order > last->at.order ||
            !encloses(loop_at(last->at), loop_at(statement->at)))
            continue;
        vec_each (site, statement->sites) {
            if (site->array != home.array || site == last->target)
                continue;
            PairFrames frames = frames_of_pair(loop_at(write->at), loop_at(site->at));
            isl_set *pairs = where_sites_meet(model, frames, &home, site);
            pairs = where_in_step(pairs, frames, loop_at(last->at));
            if (!is_surely_empty(where_earlier(pairs, frames, write->at, site->at)))
                return true;
        }
    }
    return false;
}

static bool can_move(Model *model, const Array *variable, const Statement *last) {
    const Site *home = last->target;
    SourceLoop *scope = vec_last(variable->expanded);
    if (is_temporary(home->array) || home->type != variable->temporary_type || last->condition ||
        loop_at(last->at) != scope || !mentions(home->address, scope->symbol))
        return false;
    bool is_read_by_last = false, is_summed = false;
    vec_each (site, variable->sites) {
        if (site->at.order > last->at.order)
            return false;
        is_read_by_last |= site->at.order == last->at.order;
        is_summed |= site->writes && loop_at(site->at) != scope;
    }
    if (!is_read_by_last || !is_summed)
        return false;
    vec_each (site, variable->sites)
        if (site->writes && (may_skip(model, site, last) || is_disturbed(model, site, last)))
            return false;
    return true;
}

static void move_home(Array *variable, const Site *home) {
    vec_each (site, variable->sites) {
        site->array = home->array;
        site->inst = home->inst;
        site->address = home->address;
        site->bytes = home->bytes;
        site->subscripts = home->subscripts;
        site->width = home->width;
        site->alignment = home->alignment;
    }
    variable->sites.count = 0;
}

static bool does_nothing(Model *model, const Statement *statement) {
    const Site *target = statement->target, *source = statement->value->site;
    return source && source->array == target->array &&
           (is_temporary(target->array) || are_equal(model, source->address, target->address));
}

void find_homes(Model *model) {
    vec_each (variable, model->arrays) {
        vec_each (statement, model->statements)
            if (variable->expanded.count > 0 && variable->sites.count > 0 &&
                can_move(model, variable, statement))
                move_home(variable, statement->target);
    }
    unsigned kept = 0;
    vec_each (statement, model->statements)
        if (!does_nothing(model, statement))
            model->statements.items[kept++] = statement;
    model->statements.count = kept;
    list_sites(model);
}
