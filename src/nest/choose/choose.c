/* Each transformation in turn is offered each loop, from the outermost inward. */
#include "nest/choose/chooser.h"

#include "target/function_options.h"

typedef struct {
    const char *name; /* for -fweft-skip-pass= */
    Transformation *apply;
} Step;

/* A second round of interchange orders the loops that the first has left outside. */
static const Step steps[] = {
    {"nest-products", tile_products},
    {"nest-interchange", interchange},
    {"nest-interchange", interchange},
    {"nest-tiles", tile_for_cache},
    {"nest-split", split_range},
    {"nest-time-steps", advance_time_steps},
    {"nest-jam", jam},
    {"nest-fuse", fuse},
    {"nest-distribute", free_from_recurrence},
};

static void offer_loops(Chooser *c, Transformation *apply) {
    enum { MAX_CHANGES = 48 };
    for (unsigned depth = 0; depth < MAX_LEVELS; depth++) {
        for (unsigned begin = 0; begin < c->choice.schedule.count;) {
            Target loop = {span_from(c->choice.schedule, begin, depth), depth};
            bool is_open = c->choice.schedule.items[begin].depth > depth &&
                           c->choice.changes.count < MAX_CHANGES && !is_over_budget(c->model);
            if (!is_open || !apply(c, loop))
                begin = loop.span.end;
        }
    }
}

static unsigned weight_of(Change change) {
    if (change.needs.count == 0)
        return 0;
    return 2 * loops_down_to(loop_at(change.statement->at)) + (change.kind == CHANGE_KERNEL);
}

/* The nest has one guard, so the changes to its deepest statements set the sizes. Of those, the
 * first was made in the nest as the user wrote it. */
static void choose_needs(Chooser *c) {
    unsigned most = 0;
    vec_each (change, c->choice.changes) {
        if (weight_of(change) > most)
            c->choice.needs = change.needs;
        most = weight_of(change) > most ? weight_of(change) : most;
    }
}

/* Only a deep nest can pay for a test of each pair of rows. */
static Polynomial spare_for_rows(Chooser *c) {
    enum { STEPS_FOR_A_CHECK = 64 };
    Model *model = c->model;
    Polynomial spare = {0};
    vec_each (pair, model->apart) {
        Polynomial checks =
            times(model, rows_of_array(model, pair.first), rows_of_array(model, pair.second));
        if (has_rows(model, pair.first->base) && has_rows(model, pair.second->base))
            spare = minus(model, spare, scaled(model, checks, STEPS_FOR_A_CHECK));
    }
    if (is_number(spare, 0) || is_forced(c))
        return number(model, 0);
    const Piece *deepest = deepest_piece(c, (Target){whole_of(c->choice.schedule), 0});
    Polynomial steps = number(model, 1);
    for (SourceLoop *loop = loop_of(deepest); loop; loop = loop->parent)
        steps = times(model, steps, most_trips(model, loop, facts_of(deepest)));
    return loops_down_to(loop_of(deepest)) > 2 ? plus(model, spare, steps)
                                               : (Polynomial){.is_unknown = true};
}

/* The vectorizer may do better with the source's nest than with a copy, and a copy costs code. */
static bool moves_main_work(const Chooser *c) {
    unsigned deepest = 0, moved = 0;
    vec_each (statement, c->model->statements)
        if (loops_down_to(loop_at(statement->at)) > deepest)
            deepest = loops_down_to(loop_at(statement->at));
    vec_each (change, c->choice.changes)
        moved += change.statement && loops_down_to(loop_at(change.statement->at)) == deepest;
    return moved > 0;
}

bool choose_schedule(Model *model, const Tuning *tuning, Choice *choice) {
    Chooser c = {model, tuning, new_graph(model, NULL), {.schedule = source_schedule(model)}};
    for (unsigned i = 0; i < COUNT_OF(steps); i++)
        if (!skips_pass(model->nest->function, steps[i].name))
            offer_loops(&c, steps[i].apply);
    if (!moves_main_work(&c) || !contract_temporaries(&c))
        return false;
    choose_needs(&c);
    model->spare_for_rows = spare_for_rows(&c);
    *choice = c.choice;
    return true;
}

void finish_schedule(Model *model, const Tuning *tuning, Choice *choice) {
    Chooser c = {model, tuning, .choice = *choice};
    if (!skips_pass(model->nest->function, "nest-shrink"))
        shrink_arrays(&c);
    annotate_loops(&c);
    *choice = c.choice;
}
