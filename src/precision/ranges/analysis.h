/* Range analysis is an abstract interpreter: it runs the program on intervals.
 *
 * Both sides of a branch that may go either way are run, and joined where they meet. A short loop
 * is run trip by trip, which keeps indices exact and array elements apart. Any other loop is
 * finished by induction (induction.c). Each node gathers the hull of all the values that it takes.
 *
 * The first run works in exact arithmetic, and formats are chosen from its ranges. Later runs
 * follow every rounding of the tuned program, and so prove that nothing overflows and bound the
 * error. One of them believes nothing but the program's clamps. A last one leaves out the margins
 * of stated ranges, and is what the user is told. */
#pragma once

#include "precision/ranges/slots.h"

/* A range that a branch has established for a symbol. */
typedef struct Fact {
    Symbol symbol;
    Bounds bounds;
    const struct Fact *earlier;
    unsigned count;
} Fact;

/* The state at one point, over all the ways of getting there. */
typedef struct {
    Slots memory;
    const Fact *facts;
    bool is_live;
    bool has_diverged;   /* the original program may be somewhere else by now, */
    const Block *rejoin; /* until this block; or if null, until `diverged_in` returns */
    const Routine *diverged_in;
} Path;

/* While a trip runs, a cell that the loop sweeps seems to hold what it did before the loop. */
typedef struct {
    Value before_loop, before_trip;
    Symbol epoch; /* before the loop */
} SweptCell;

/* The trip of a filter that is being followed in linear forms. */
typedef struct {
    uint64_t id;
    unsigned input_count;
    Value inputs[MAX_INPUTS];
} LinearTrip;

typedef struct {
    struct FilterHistory *filter;
    SweptCell *swept;
    bool has_exited; /* in this trip */
    bool is_leaving; /* a loop that deals chunks has dealt its one chunk */
    double distance; /* between the operands of the exit test, to guess the trips that are left */
} LoopState;

typedef struct {
    Program *program;
    bool has_formats, has_margins, has_any_data, is_recording, must_repeat;
    const Loop *probed; /* whose invariant is being sought, so that its exits lead nowhere yet */
    uint64_t steps, symbols, writes;

    Path path;
    Path *arrivals;  /* by block */
    Value *values;   /* by node */
    Value *incoming; /* by phi, for its block's arrival */
    LoopState *loops;

    SlotPool pool;
    Map *slot_of_offset; /* by object */
    CellVec cell_of_slot;
    IndexVec differences;

    Map definition_of_symbol;
    LinearTrip *linear_trip; /* or null */
} Analysis;

static inline Symbol fresh_symbol(Analysis *analysis) {
    return mix(++analysis->symbols, 2);
}

static inline Value named(Analysis *analysis, Value value) {
    value.symbol = value.symbol ?: fresh_symbol(analysis);
    return value;
}

static inline uint64_t effort(const Analysis *analysis) {
    enum { STEPS_PER_COPY = 4 };
    return analysis->steps + STEPS_PER_COPY * analysis->pool.copies;
}

/* Past the first of these no loop is run trip by trip. Past the second, analysis gives up. */
enum { PATIENT_EFFORT = 8000000, MAX_EFFORT = 40000000 };

/* beliefs.c: narrow a value by what is stated of it, and note where that takes saturation. */
void believe(const Analysis *analysis, Node *node, Value *value);
void believe_implied(const Analysis *analysis, Node *node, Value *value);
void believe_field(const Analysis *analysis, Node *copy, const Cell *cell, Value *value);
void believe_operand(const Analysis *analysis, const Use *use, Value *value); /* in its format */
Symbol clamped_symbol(Symbol symbol, Bounds limits);

/* relations.c, for runs in exact arithmetic. */
void note_definition(Analysis *analysis, Op op, const Value *result, const Value *a,
                     const Value *b);
Bounds implied_range(Analysis *analysis, Op op, const Value *a, const Value *b);
double implied_least(Analysis *analysis, const Value *sum); /* zero if nothing is known */

/* linear.c, while there is a linear trip. The first gives null for a value with no bound. */
const Linear *linear_form(Analysis *analysis, const Value *value);
const Linear *linear_result(Analysis *analysis, Op op, const Value *operands, const Value *result);

/* compute_real.c, on operands that are in the formats of their uses. */
Value compute_real(const Analysis *analysis, Node *node, const Value *operands);

/* evaluate.c */
Value read_value(const Analysis *analysis, const Node *node);
Value unknown_value(const Node *node);
Value refined_value(Analysis *analysis, Node *node, unsigned depth); /* in the light of the facts */
Value take(Analysis *analysis, const Node *user, Use *use, Value value); /* into the use's format */
void define(Analysis *analysis, Node *node, Value value);
void evaluate(Analysis *analysis, Node *node);
bool assume(Analysis *analysis, const Node *condition, bool truth); /* false if it cannot be */
bool assume_within(Analysis *analysis, const Node *node, Bounds bounds);

/* Floating point is not clamped, so on data past its margin such a condition may go either way. */
bool may_defy_ranges(const Analysis *analysis, const Node *condition);

/* memory.c. Each cell has three slots, and each element whose address is known has one more. */
typedef enum {
    SLOT_ALL,    /* every element. Its tag is the epoch; elements of another epoch are void */
    SLOT_OTHERS, /* the elements that have no slot */
    SLOT_LATEST, /* the element last written at an unknown address; its tag is that symbol */
    SLOT_ELEMENT,
} SlotKind;
SlotKind slot_kind(const Analysis *analysis, unsigned index, Cell **cell);
Symbol slot_tag(const Slots *memory, unsigned index);
Symbol epoch_of(const Slots *memory, const Cell *cell);
Value slot_value(const Analysis *analysis, const Slots *memory, unsigned index);
void set_slot_value(Analysis *analysis, Slots *memory, unsigned index, const Value *value);
void forget_elements(Analysis *analysis, Slots *memory, const Cell *cell);
void join_memory(Analysis *analysis, Slots *memory, Slots *other);
void start_sweep(Analysis *analysis, const Loop *loop);
void hide_earlier_trips(Analysis *analysis, const Loop *loop);
void restore_earlier_trips(Analysis *analysis, const Loop *loop);

/* accesses.c */
void initialize_memory(Analysis *analysis);
void run_memory_node(Analysis *analysis, Node *node);
