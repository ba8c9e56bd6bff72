/* Bounding a loop without running every trip. */
#pragma once

#include "precision/ranges/analysis.h"

enum { PATIENT_ROUNDS = 16 };

typedef void TripRunner(Analysis *analysis, const Loop *loop);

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
    const Linear *linear; /* of the head, while it is a state of a filter */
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

/* probing.c */
Variable *add_variable(Induction *induction, Value entry, bool is_real);
bool is_in_use(const Induction *induction, const Variable *variable);

/* Sets the header's arrival from the variables' `head` values, and returns its memory. */
Slots arrive(Induction *induction, bool starts_origins);

/* Runs one trip that leaves no trace. Returns false if it never reaches the back edge. */
bool probe(Induction *induction);

/* filters.c. The second narrows the heads, or returns false and leaves them of no use. */
bool may_try_filter(Analysis *analysis, const Loop *loop);
bool solve_filter(Induction *induction, double trips);

/* induction.c. These return how many more trips there may have been. The second returns a negative
 * number, and has run nothing, if the loop is no filter. */
double finish_by_induction(Analysis *analysis, const Loop *loop, TripRunner *run_trip,
                           double affordable_trips);
double finish_as_filter(Analysis *analysis, const Loop *loop, TripRunner *run_trip);
