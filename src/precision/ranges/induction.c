/* Bound the rest of a loop without running every trip.
 *
 * 1. Widen each variable that the loop changes until one more trip stays within the bounds. A
 *    variable that settles geometrically, as a filter's state does, is taken to its limit.
 * 2. Each variable starts those trips as its own origin, so the end of a trip shows which ones only
 *    had something added. A counter among them gives the trip count.
 * 3. An accumulator is then at most its first value plus that many steps. This may bound the steps
 *    of another, so it is repeated while it helps.
 * 4. One last trip from the result is recorded, and takes the loop's exits. */
#include "options/options.h"
#include "precision/ranges/analysis.h"

enum { PATIENT_ROUNDS = 16, MAX_NARROWINGS = 8 };

/* A counter that is bounded only by its type says nothing of how long a loop runs. */
#define MAX_KNOWN_TRIPS 0x1p28

typedef struct {
    unsigned count;
    double last;
} Growth;

/* A phi of the header, or a slot of memory. */
typedef struct {
    Node *phi;
    unsigned slot;
    bool is_real, is_dropped;
    Symbol origin;
    Value entry, head, latch;
    Growth growth[3];
} Variable;

typedef struct {
    Analysis *analysis;
    const Loop *loop;
    TripRunner *run_trip;
    Arena *arena;
    Path entry;
    VEC(Variable *) variables;
    Map variable_of_slot;
    CellVec blurred; /* cells that the loop writes at unknown addresses */
    Map is_blurred;
    unsigned rounds;
    bool has_changed;
} Induction;

static const void *slot_key(unsigned slot) {
    return (const void *)((uintptr_t)slot + 1); // NOLINT(performance-no-int-to-ptr)
}

static Variable *add_variable(Induction *induction, Value entry, bool is_real) {
    Variable *variable = NEW(induction->arena, Variable);
    *variable = (Variable){.entry = entry, .head = entry, .latch = entry, .is_real = is_real};
    variable->origin = fresh_symbol(induction->analysis) & ~UNORDERED_ORIGIN;
    vec_push(induction->arena, &induction->variables, variable);
    return variable;
}

static void blur(Induction *induction, Cell *cell) {
    if (map_get(&induction->is_blurred, cell))
        return;
    map_put(induction->arena, &induction->is_blurred, cell, cell);
    vec_push(induction->arena, &induction->blurred, cell);
    induction->has_changed = true;
}

static bool is_in_use(const Induction *induction, const Variable *variable) {
    Cell *cell;
    SlotKind kind =
        variable->phi ? SLOT_ALL : slot_kind(induction->analysis, variable->slot, &cell);
    if (kind == SLOT_ELEMENT || kind == SLOT_OTHERS)
        return !map_get(&induction->is_blurred, cell);
    return !variable->is_dropped;
}

/* Sets the header's arrival from the variables' `head` values, and returns its memory. */
static Slots arrive(Induction *induction, bool starts_origins) {
    Analysis *analysis = induction->analysis;
    Path *head = &analysis->arrivals[induction->loop->header->id];
    *head = induction->entry;
    head->memory = slots_fork(&analysis->pool, &induction->entry.memory);
    vec_each (variable, induction->variables) {
        Value value = variable->head;
        value.symbol = fresh_symbol(analysis);
        if (starts_origins)
            start_origin(&value, variable->origin);
        if (variable->phi)
            analysis->incoming[variable->phi->id] = value;
        else if (variable->is_dropped)
            slot_set(&analysis->pool, &head->memory, variable->slot, &value, 0);
        else if (is_in_use(induction, variable))
            set_slot_value(analysis, &head->memory, variable->slot, &value);
    }
    vec_each (cell, induction->blurred)
        forget_elements(analysis, &head->memory, cell);
    analysis->steps += induction->variables.count;
    analysis->writes++;
    return slots_fork(&analysis->pool, &head->memory);
}

static void find_written_slots(Induction *induction, const Slots *before, const Slots *after) {
    Analysis *analysis = induction->analysis;
    analysis->differences.count = 0;
    slots_differences(&analysis->pool, before, after, &analysis->differences);
    vec_each (slot, analysis->differences) {
        Cell *cell;
        SlotKind kind = slot_kind(analysis, slot, &cell);
        if (epoch_of(before, cell) != epoch_of(after, cell) || induction->rounds > PATIENT_ROUNDS)
            blur(induction, cell);
        Variable *variable = map_get(&induction->variable_of_slot, slot_key(slot));
        bool is_void = kind == SLOT_LATEST
                           ? !slot_tag(before, slot)
                           : kind != SLOT_ALL && map_get(&induction->is_blurred, cell);
        if (is_void)
            continue;
        if (!variable) {
            Value entry = slot_value(analysis, &induction->entry.memory, slot);
            variable = add_variable(induction, entry, is_real_type(cell->type));
            variable->slot = slot;
            map_put(induction->arena, &induction->variable_of_slot, slot_key(slot), variable);
            induction->has_changed = true;
        }
        if (kind == SLOT_LATEST && slot_tag(before, slot) != slot_tag(after, slot))
            variable->is_dropped = induction->has_changed = true;
    }
}

/* Runs one trip that leaves no trace. Returns false if it never reaches the back edge. */
static bool probe(Induction *induction) {
    Analysis *analysis = induction->analysis;
    const Loop *was_probed = analysis->probed;
    bool was_recording = analysis->is_recording;
    Slots before = arrive(induction, true);
    analysis->probed = induction->loop;
    analysis->is_recording = false;
    induction->run_trip(analysis, induction->loop);
    analysis->probed = was_probed;
    analysis->is_recording = was_recording;

    Path *latch = &analysis->arrivals[induction->loop->header->id], *entry = &induction->entry;
    if (!latch->is_live)
        return false;
    if (latch->has_diverged &&
        (!entry->has_diverged || (entry->rejoin && entry->rejoin != latch->rejoin))) {
        entry->rejoin = entry->has_diverged ? NULL : latch->rejoin;
        entry->diverged_in = latch->diverged_in;
        entry->has_diverged = induction->has_changed = true;
    }
    find_written_slots(induction, &before, &latch->memory);
    vec_each (variable, induction->variables)
        variable->latch = variable->phi ? analysis->incoming[variable->phi->id]
                                        : slot_value(analysis, &latch->memory, variable->slot);
    return effort(analysis) < MAX_EFFORT;
}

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

static void run_all_trips(Analysis *analysis, const Loop *loop, Induction *induction,
                          double trips) {
    Path *head = &analysis->arrivals[loop->header->id];
    *head = induction->entry;
    vec_each (variable, induction->variables)
        if (variable->phi)
            analysis->incoming[variable->phi->id] = variable->entry;
    for (unsigned trip = 0; trip <= trips && head->is_live; trip++) {
        head->facts = induction->entry.facts;
        induction->run_trip(analysis, loop);
    }
}

double finish_by_induction(Analysis *analysis, const Loop *loop, TripRunner *run_trip,
                           double affordable_trips) {
    Path *head = &analysis->arrivals[loop->header->id];
    Induction induction = {.analysis = analysis,
                           .loop = loop,
                           .run_trip = run_trip,
                           .arena = arena_new(),
                           .entry = *head};
    vec_each (phi, loop->header->phis)
        add_variable(&induction, analysis->incoming[phi->id], phi->is_real)->phi = phi;

    bool repeats = find_invariant(&induction);
    double trips = repeats ? trip_count(&induction) : INFINITY;
    if (trips <= lesser(affordable_trips, options()->precision_max_unroll)) {
        run_all_trips(analysis, loop, &induction, trips);
    } else {
        unsigned most = effort(analysis) > PATIENT_EFFORT ? 2 : MAX_NARROWINGS;
        for (unsigned round = 1; repeats && narrow(&induction, trips) && round < most; round++) {
            repeats = probe(&induction);
            trips = lesser(trips, repeats ? trip_count(&induction) : INFINITY);
        }
        /* Without a narrowing the values would still have the origins of a probe. */
        if (!repeats)
            vec_each (variable, induction.variables)
                variable->head.origin = 0;
        arrive(&induction, false);
        run_trip(analysis, loop);
    }
    head->is_live = false;
    arena_free(induction.arena);
    return repeats ? trips : 1;
}
