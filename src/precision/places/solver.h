/* What the files of the points-to analysis share. */
#pragma once

#include "precision/places/places.h"

typedef struct {
    Program *program;
    bool has_changed;
    bool guesses_types; /* the first guess of a heap object's type waits for all the better ones */
    Object *global;     /* whose initializer is being read */
    Map beyond_cell, has_outside_callers;
} Solver;

Object *new_object(Solver *solver, ObjectKind kind);
void add_place(Solver *solver, PlaceVec *places, Place place);
void add_places(Solver *solver, PlaceVec *places, PlaceVec more);
void escape_cell(Solver *solver, Cell *cell, const char *reason);
void escape_object(Solver *solver, Object *object, const char *reason);
void give_type(Solver *solver, Object *object, LLVMTypeRef type);

/* Where an escaped pointer may have been made to point. */
Place place_beyond(Solver *solver, Cell *cell);

void add_cell(Solver *solver, Node *node, Cell *cell);

/* copies.c */
void flow_through_copy(Solver *solver, Node *copy);
void flow_through_fill(Solver *solver, Node *fill);
