/* Bound the rest of a loop without running every trip.
 *
 * 1. Widen each variable that the loop changes until one more trip stays within the bounds. A
 *    variable that settles geometrically, as a filter's state does, is taken to its limit.
 * 2. Each variable starts those trips as its own origin, so the end of a trip shows which ones only
 *    had something added. A counter among them gives the trip count.
 * 3. An accumulator is then at most its first value plus that many steps. This may bound the steps
 *    of another, so it is repeated while it helps.
 * 4. One last trip from the result is recorded, and takes the loop's exits. */
#include "precision/ranges/induction.h"
#include "options/options.h"

enum { MAX_NARROWINGS = 8 };

/* A counter that is bounded only by its type says nothing of how long a loop runs. */
#define MAX_KNOWN_TRIPS 0x1p28

/* A new upper bound, for one that a trip has taken from `head` to `latch`. */
static double widened(Induction *induction, Growth *growth, double head, double latch,
                      bool keeps_growing) {
    enum { PLAIN_ROUNDS = 4, LAST_ROUND = 8 };
    if (latch <= head)
        return head;
    induction->has_changed = true;
    if (head == -INFINITY)
        return latch;
    double step = latch - head, ratio = growth->last > 0 ? step / growth->last : INFINITY;
    unsigned count = growth->count++;
    bool is_hurried = induction->rounds > PATIENT_ROUNDS ||
                      (effort(induction->analysis) > PATIENT_EFFORT && count > 1);
    growth->last = step;
    if (!keeps_growing && !is_hurried && count < PLAIN_ROUNDS && !(ratio < 1))
        return latch;

    growth->last = 0;
    if (keeps_growing || is_hurried || count >= LAST_ROUND)
        return INFINITY;
    /* Steps that shrink by a ratio sum to a geometric series. */
    return latch + (ratio < 1 ? 1.125 * step * ratio / (1 - ratio) + step : 3 * fabs(latch));
}

static bool accumulates(const Variable *variable) {
    return variable->latch.origin == variable->origin;
}

static void widen(Induction *induction, Variable *variable) {
    Value joined = value_join(&variable->head, &variable->latch);
    Bounds head = variable->head.bounds, latch = joined.bounds;
    Bounds step = accumulates(variable) ? variable->latch.step : exactly(0);
    Growth *growth = variable->growth;
    bool is_count = !variable->is_real && growth[0].count + growth[1].count > 0;
    induction->has_changed |= joined.object != variable->head.object;
    if (is_empty(latch))
        return;
    joined.bounds.lo =
        -widened(induction, &growth[0], -head.lo, -latch.lo, is_count || step.lo < 0);
    joined.bounds.hi = widened(induction, &growth[1], head.hi, latch.hi, is_count || step.hi > 0);
    joined.bounds.error = widened(induction, &growth[2], head.error, latch.error,
                                  step.error > 0 || !variable->is_real);
    /* A loop that counts down to zero with != can be seen to stop only there. */
    if (!variable->is_real && latch.lo >= 0)
        joined.bounds.lo = greater(joined.bounds.lo, 0);
    joined.is_input &= is_bounded(joined.bounds) || !is_bounded(latch);
    variable->head = joined;
}

/* How often the back edge can still be taken. */
static double trip_count(const Induction *induction) {
    double trips = INFINITY;
    vec_each (variable, induction->variables) {
        const Value *latch = &variable->latch;
        Bounds entry = variable->entry.bounds;
        if (!variable->phi || !accumulates(variable) || !is_empty(latch->rest))
            continue;
        if (latch->step.lo > 0)
            trips = lesser(trips, (latch->bounds.hi - entry.lo) / latch->step.lo);
        if (latch->step.hi < 0)
            trips = lesser(trips, (latch->bounds.lo - entry.hi) / latch->step.hi);
    }
    return trips < MAX_KNOWN_TRIPS ? greater(0, floor(trips * (1 + 0x1p-40))) : INFINITY;
}

/* The variable at the start of any trip, in terms of the origins outside the loop. */
static Value at_any_trip(const Variable *variable, double trips) {
    Value entry = variable->entry, any = variable->latch;
    any.origin = 0;
    Value value = value_join(&entry, &any);
    Bounds bounds = overlap(value.bounds, variable->head.bounds);
    bounds.error = lesser(bounds.error, variable->head.bounds.error);
    if (accumulates(variable)) {
        Value rest = {.bounds = variable->latch.rest, .object = value.object};
        Value start = value_join(&entry, &rest);
        Value closed = value_add(&start, &(Value){.bounds = repeated(variable->latch.step, trips)});
        bounds = overlap(bounds, closed.bounds);
        bounds.error = lesser(bounds.error, closed.bounds.error);
        value = closed.object == value.object ? closed : value;
    }
    value.is_input = variable->head.is_input && (entry.is_input || !accumulates(variable));
    value.bounds = bounds;
    return value;
}

static bool is_much_less(double after, double before) {
    return after < before && (before == INFINITY || before - after > fabs(before) / 8);
}

/* Returns whether another round may gain more. */
static bool narrow(Induction *induction, double trips) {
    bool has_gained = false;
    vec_each (variable, induction->variables) {
        if (!is_in_use(induction, variable))
            continue;
        Bounds before = variable->head.bounds;
        variable->head = at_any_trip(variable, trips);
        Bounds after = variable->head.bounds;
        has_gained |= is_much_less(after.hi, before.hi) || is_much_less(-after.lo, -before.lo) ||
                      is_much_less(after.error, before.error);
    }
    return has_gained;
}

static bool find_invariant(Induction *induction) {
    do {
        induction->has_changed = false;
        induction->rounds++;
        if (!probe(induction))
            return false;
        vec_each (variable, induction->variables)
            if (is_in_use(induction, variable))
                widen(induction, variable);
    } while (induction->has_changed);
    return true;
}

static Induction start_induction(Analysis *analysis, const Loop *loop, TripRunner *run_trip) {
    Induction induction = {.analysis = analysis,
                           .loop = loop,
                           .run_trip = run_trip,
                           .arena = arena_new(),
                           .entry = analysis->arrivals[loop->header->id]};
    vec_each (phi, loop->header->phis)
        add_variable(&induction, analysis->incoming[phi->id], phi->is_real)->phi = phi;
    return induction;
}

static void return_to_entry(Induction *induction) {
    Analysis *analysis = induction->analysis;
    analysis->arrivals[induction->loop->header->id] = induction->entry;
    vec_each (variable, induction->variables)
        if (variable->phi)
            analysis->incoming[variable->phi->id] = variable->entry;
}

static void run_all_trips(Induction *induction, double trips) {
    Path *head = &induction->analysis->arrivals[induction->loop->header->id];
    return_to_entry(induction);
    for (unsigned trip = 0; trip <= trips && head->is_live; trip++) {
        head->facts = induction->entry.facts;
        induction->run_trip(induction->analysis, induction->loop);
    }
    head->is_live = false;
}

static double run_general_trip(Induction *induction, bool repeats, double trips) {
    Analysis *analysis = induction->analysis;
    unsigned most = effort(analysis) > PATIENT_EFFORT ? 2 : MAX_NARROWINGS;
    for (unsigned round = 1; repeats && narrow(induction, trips) && round < most; round++) {
        repeats = probe(induction);
        trips = lesser(trips, repeats ? trip_count(induction) : INFINITY);
    }
    /* Without a narrowing the values would still have the origins of a probe. */
    if (!repeats)
        vec_each (variable, induction->variables)
            variable->head.origin = 0;
    arrive(induction, false);
    induction->run_trip(analysis, induction->loop);
    analysis->arrivals[induction->loop->header->id].is_live = false;
    return repeats ? trips : 1;
}

double finish_by_induction(Analysis *analysis, const Loop *loop, TripRunner *run_trip,
                           double affordable_trips) {
    Induction induction = start_induction(analysis, loop, run_trip);
    bool repeats = find_invariant(&induction);
    double trips = repeats ? trip_count(&induction) : INFINITY;
    if (trips <= lesser(affordable_trips, options()->precision_max_unroll))
        run_all_trips(&induction, trips);
    else
        trips = run_general_trip(&induction, repeats, trips);
    arena_free(induction.arena);
    return trips;
}

double finish_as_filter(Analysis *analysis, const Loop *loop, TripRunner *run_trip) {
    if (!may_try_filter(analysis, loop))
        return -1;
    Induction induction = start_induction(analysis, loop, run_trip);
    Path entry = induction.entry;
    double trips = find_invariant(&induction) ? trip_count(&induction) : 0;
    if (solve_filter(&induction, trips)) {
        trips = run_general_trip(&induction, true, trips);
    } else {
        entry.memory = induction.entry.memory;
        induction.entry = entry;
        return_to_entry(&induction);
        trips = -1;
    }
    arena_free(induction.arena);
    return trips;
}
