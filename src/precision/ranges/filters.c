/* Bound the state of a stable linear filter, and its error.
 *
 *     y = x + 1.6 * y1 - 0.7 * y2;  y2 = y1;  y1 = y;
 *
 * Intervals forget that y1 and y2 are alike, and so grow 2.3 times a trip. Here a trip is followed
 * in linear forms instead, which gives x' = A x + B u + rest. Each state is then at most the sum of
 * the magnitudes of its impulse response, and each rounding is one more input.
 *
 * Roundings depend on the states' sizes. So those are guessed, and the guess stands if the bounds
 * that follow from it lie within it: by induction over the trips, no state is the first to leave.
 */
#include "precision/ranges/induction.h"
#include "precision/ranges/response.h"

#include <string.h>

enum { MAX_GUESSES = 12, MAX_FAILURES = 2, MIN_TRIPS = 16 };

/* What drives a filter. The error of a term is that of the rest. */
typedef struct {
    Bounds first[MAX_STATES];
    Bounds terms[MAX_TERMS]; /* each state's rest, and then the inputs */
} Drive;

/* A filter that is called block by block goes on from where it stopped. All the blocks are then one
 * run from the first state, under the widest drive. */
typedef struct {
    System system;
    unsigned slots[MAX_STATES];
    Drive drive;
} Run;

typedef struct FilterHistory {
    unsigned failures;
    VEC(Run *) runs;
    System system; /* the latest, with its response */
    Response response;
} FilterHistory;

typedef struct {
    Induction *induction;
    FilterHistory *history;
    VEC(Variable *) states;
    Value invariants[MAX_STATES];
    Run run;
} Filter;

bool may_try_filter(Analysis *analysis, const Loop *loop) {
    LoopState *state = &analysis->loops[loop->id];
    if (!loop->may_be_filter)
        return false;
    state->filter = state->filter ?: NEW(analysis->pool.arena, FilterHistory);
    if (effort(analysis) > PATIENT_EFFORT)
        state->filter->failures = MAX_FAILURES;
    return state->filter->failures < MAX_FAILURES;
}

static bool is_one_number(const Induction *induction, const Variable *variable) {
    Cell *cell;
    return variable->is_real && is_in_use(induction, variable) &&
           (variable->phi || slot_kind(induction->analysis, variable->slot, &cell) == SLOT_ELEMENT);
}

/* Reads the system off one trip. A state with no form is taken to grow. */
static bool follow_trip(Filter *filter) {
    Analysis *analysis = filter->induction->analysis;
    LinearTrip trip = {.id = fresh_symbol(analysis)}, *outer = analysis->linear_trip;
    vec_each (state, filter->states) {
        Linear *form = NEW(analysis->pool.arena, Linear);
        *form = (Linear){.trip = trip.id, .error = state->head.bounds.error, .has_state = true};
        form->weights[state_index] = 1;
        state->linear = form;
    }
    analysis->linear_trip = &trip;
    bool repeats = probe(filter->induction);
    Run *run = &filter->run;
    *run = (Run){.system.order = filter->states.count};
    vec_each (state, filter->states) {
        const Linear *form = linear_form(analysis, &state->latch);
        run->system.weights[state_index][state_index] = 1;
        if (form)
            memcpy(run->system.weights[state_index], form->weights, sizeof form->weights);
        run->drive.terms[state_index] = form ? form->rest : ALL_VALUES;
        run->drive.first[state_index] = state->entry.bounds;
        run->slots[state_index] = state->slot;
        state->linear = NULL;
    }
    for (unsigned i = 0; i < trip.input_count; i++)
        run->drive.terms[MAX_STATES + i] =
            (Bounds){trip.inputs[i].bounds.lo, trip.inputs[i].bounds.hi, 0};
    analysis->linear_trip = outer;
    return repeats;
}

/* Gives back to intervals the states that do not decay, and those that no state is made of. */
static bool drop_other_states(Filter *filter) {
    const System *system = &filter->run.system;
    bool decays[MAX_STATES];
    find_decay(system, false, decays);
    unsigned kept = 0;
    vec_each (state, filter->states) {
        bool is_read = false;
        for (unsigned i = 0; i < system->order; i++)
            is_read |= decays[i] && system->weights[i][state_index] != 0;
        if (decays[state_index] && is_read) {
            filter->invariants[kept] = filter->invariants[state_index];
            filter->states.items[kept++] = state;
        } else {
            state->head = filter->invariants[state_index];
        }
    }
    filter->states.count = kept;
    return kept < system->order;
}

static bool defeats_intervals(const System *system) {
    bool decays[MAX_STATES], defeats = false;
    find_decay(system, true, decays);
    for (unsigned i = 0; i < system->order; i++)
        defeats |= !decays[i];
    return defeats;
}

static const Loop *outermost_around(const Loop *loop) {
    const Loop *outermost = loop;
    for (const Block *block = loop->header; block;
         block = block->routine->call ? block->routine->call->block : NULL)
        for (const Loop *around = block->loop; around->parent; around = around->parent)
            outermost = around;
    return outermost;
}

static bool writes(const Node *node, const Cell *cell) {
    bool does = node->op == OP_ALLOCATE && node->object == cell->object;
    vec_each (other, node->cells)
        does |= other == cell && node->op != OP_LOAD;
    return does;
}

/* Whether only whole trips of this loop change the states, from one run of it to the next. */
static bool keeps_state(const Filter *filter) {
    Analysis *analysis = filter->induction->analysis;
    const Loop *loop = filter->induction->loop, *nest = outermost_around(loop);
    bool keeps = nest != loop && filter->history->failures == 0;
    vec_each (block, loop->header->routine->blocks)
        vec_each (next, block->successors)
            keeps &= block == loop->header || !is_in_loop(block, loop) || is_in_loop(next, loop);
    vec_each (node, loop->header->nodes)
        keeps &= node->op != OP_CALL && (node->cells.count == 0 || node->op == OP_LOAD);
    vec_each (state, filter->states) {
        Cell *cell;
        if (!keeps || state->phi)
            return false;
        slot_kind(analysis, state->slot, &cell);
        vec_each (node, analysis->program->nodes)
            keeps &= !writes(node, cell) || runs_in_loop(node, loop) || !runs_in_loop(node, nest);
        analysis->steps += analysis->program->nodes.count / 16;
    }
    return keeps;
}

static bool is_same_system(const System *a, const System *b) {
    bool is_same = a->order == b->order;
    for (unsigned i = 0; is_same && i < a->order; i++)
        for (unsigned j = 0; j < MAX_TERMS; j++)
            is_same &= a->weights[i][j] == b->weights[i][j];
    return is_same;
}

/* The earlier run that has any of the same states; or null. */
static Run *run_before(const Filter *filter) {
    vec_each (run, filter->history->runs)
        for (unsigned i = 0; i < run->system.order; i++)
            vec_each (state, filter->states)
                if (!state->phi && state->slot == run->slots[i])
                    return run;
    return NULL;
}

static bool resume(Run *run, const Run *before) {
    if (!is_same_system(&run->system, &before->system) ||
        memcmp(run->slots, before->slots, sizeof run->slots) != 0)
        return false;
    memcpy(run->drive.first, before->drive.first, sizeof run->drive.first);
    for (unsigned i = 0; i < MAX_TERMS; i++)
        run->drive.terms[i] = hull(run->drive.terms[i], before->drive.terms[i]);
    return true;
}

static bool update_response(Filter *filter) {
    enum { WORK_PER_STEP = 256 };
    FilterHistory *history = filter->history;
    if (is_same_system(&history->system, &filter->run.system))
        return true;
    bool settles = find_response(&filter->run.system, &history->response);
    filter->induction->analysis->steps += (uint64_t)history->response.work / WORK_PER_STEP;
    history->system = settles ? filter->run.system : (System){0};
    return settles;
}

static Bounds bound_of_state(const Filter *filter, unsigned state) {
    const Response *response = &filter->history->response;
    const Drive *drive = &filter->run.drive;
    double size = 0, error = 0;
    for (unsigned i = 0; i < MAX_TERMS; i++) {
        size += times(response->gain[state][i], magnitude(drive->terms[i]));
        error += times(response->gain[state][i], drive->terms[i].error);
    }
    for (unsigned i = 0; i < filter->states.count; i++) {
        size += times(response->peak[state][i], magnitude(drive->first[i]));
        error += times(response->peak[state][i], drive->first[i].error);
    }
    /* For the end of the response, which was cut off, and for this arithmetic's own rounding. */
    const double slack = 1 + 0x1p-10;
    return (Bounds){-size * slack, size * slack, error * slack};
}

static Bounds no_worse_than(Bounds bounds, Bounds invariant) {
    bounds = overlap(bounds, invariant);
    bounds.error = lesser(bounds.error, invariant.error);
    return bounds;
}

/* Returns whether the guess stands as it is. */
static bool raise_guess(Filter *filter) {
    bool stands = true;
    vec_each (state, filter->states) {
        Bounds invariant = filter->invariants[state_index].bounds;
        Bounds found = no_worse_than(bound_of_state(filter, state_index), invariant);
        if (covers(state->head.bounds, found))
            continue;
        found = padded(found, magnitude(found) / 64);
        found.error *= 1 + 1.0 / 16;
        state->head.bounds = hull(state->head.bounds, no_worse_than(found, invariant));
        stands = false;
    }
    return stands;
}

static void remember_run(Filter *filter, Run *before) {
    Arena *arena = filter->induction->analysis->pool.arena;
    if (!before)
        vec_push(arena, &filter->history->runs, NEW(arena, Run));
    *(before ?: vec_last(filter->history->runs)) = filter->run;
}

static bool find_bounds(Filter *filter) {
    for (unsigned guess = 0; guess < MAX_GUESSES && filter->states.count > 1; guess++) {
        if (!follow_trip(filter))
            return false;
        if (drop_other_states(filter))
            continue;
        if (!defeats_intervals(&filter->run.system) || !update_response(filter))
            return false;
        Run *before = run_before(filter);
        bool resumes = keeps_state(filter) && (!before || resume(&filter->run, before));
        if (!raise_guess(filter))
            continue;
        if (resumes)
            remember_run(filter, before);
        else if (filter->history->runs.count > 0)
            filter->history->failures = filter->history->failures ?: 1;
        return true;
    }
    return false;
}

bool solve_filter(Induction *induction, double trips) {
    Filter filter = {.induction = induction,
                     .history = induction->analysis->loops[induction->loop->id].filter};
    vec_each (variable, induction->variables) {
        if (trips < MIN_TRIPS || !is_one_number(induction, variable) ||
            filter.states.count == MAX_STATES)
            continue;
        filter.invariants[filter.states.count] = variable->head;
        vec_push(induction->arena, &filter.states, variable);
        Bounds first = is_empty(variable->entry.bounds) ? exactly(0) : variable->entry.bounds;
        variable->head = value_within(first);
    }
    induction->has_changed = false;
    if (find_bounds(&filter) && !induction->has_changed)
        return true;
    filter.history->failures++;
    return false;
}
