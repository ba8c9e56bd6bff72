/* A look at a nest's sites, which spares most nests the cost of isl. */
#include "nest/choose/chooser.h"

#include "formats/loop_properties.h"

static bool can_be_long(Model *model, const Site *site, const SourceLoop *loop) {
    Facts needs = {0};
    need_trips(model, &needs, loop, site->facts, LEAST_TRIPS);
    vec_each (need, needs)
        if (!can_hold(model, need))
            return false;
    return true;
}

/* A walk across rows, or an array that an outer loop goes over again and again. */
static bool is_badly_placed(Model *model, const Site *site) {
    SourceLoop *inner = loop_at(site->at);
    if (!inner || !moves_with(site, inner) || !can_be_long(model, site, inner))
        return false;
    for (SourceLoop *outer = inner->parent; outer; outer = outer->parent) {
        double lines = lines_per_trip(model, site, outer);
        bool is_better = lines > 0 && lines < 1 && lines_per_trip(model, site, inner) >= 1;
        if ((is_better || (lines == 0 && (site->writes || inner->depth >= 2))) &&
            can_be_long(model, site, outer))
            return true;
    }
    return false;
}

/* A dependence that may hold an inner loop back, or an array that two loops go through. */
static bool are_related(Model *model, const Site *a, const Site *b) {
    SourceLoop *first = loop_at(a->at), *second = loop_at(b->at);
    if (!second && first && a->writes && b->at.place == model->entry)
        return is_contiguous(model, a, first) && can_be_long(model, a, first);
    if (!first || !second || !a->type || !b->type || !moves_with(a, first) ||
        !can_be_long(model, a, first) || !can_be_long(model, b, second))
        return false;
    if (first != second)
        return first->depth == second->depth && moves_with(b, second);
    int64_t gap;
    if (!a->writes || b->writes)
        return false;
    if (!poly_is_constant(minus(model, a->address, b->address), &gap))
        return !moves_with(b, second) || first->parent;
    return gap != 0 && is_contiguous(model, a, first);
}

bool has_prospect(Model *model, const Tuning *tuning) {
    bool writes = false, is_promising = tuning->forced_size > 0;
    vec_each (loop, model->loops)
        is_promising |=
            loop_id_property(loop->id, LOOP_DISTRIBUTE) || loop_id_property(loop->id, LOOP_BLOCK);
    vec_each (site, model->sites) {
        writes |= site->writes;
        is_promising = is_promising || is_badly_placed(model, site);
        vec_each (other, site->array->sites)
            is_promising = is_promising || are_related(model, site, other);
    }
    return writes && is_promising;
}

static bool shares_with_earlier(Model *model, SourceLoop *root) {
    vec_each (site, model->sites) {
        if (!loop_at(site->at) || !encloses(root, loop_at(site->at)))
            continue;
        vec_each (other, site->array->sites)
            if (other->at.order < root->header->order && are_related(model, other, site))
                return true;
    }
    return false;
}

bool may_fuse_roots(Model *model) {
    vec_each (loop, model->loops)
        if (!loop->parent && loop_index > 0 && !shares_with_earlier(model, loop))
            return false;
    return true;
}
