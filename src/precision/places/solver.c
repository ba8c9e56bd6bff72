/* The steps of the points-to analysis. Each notes whether it has changed anything. */
#include "precision/places/solver.h"

#include "precision/program/layout.h"

enum { MAX_OUTSIDE_DEPTH = 4 };

Object *new_object(Solver *solver, ObjectKind kind) {
    Program *program = solver->program;
    Object *object = NEW(program->arena, Object);
    *object = (Object){.kind = kind, .id = program->objects.count};
    object->escape = kind == OBJECT_OUTSIDE ? is_external : NULL;
    vec_push(program->arena, &program->objects, object);
    solver->has_changed = true;
    return object;
}

void add_place(Solver *solver, PlaceVec *places, Place place) {
    vec_each (other, *places)
        if (other.object == place.object && other.offset == place.offset)
            return;
    vec_push(solver->program->arena, places, place);
    solver->has_changed = true;
}

void add_places(Solver *solver, PlaceVec *places, PlaceVec more) {
    vec_each (place, more)
        add_place(solver, places, place);
}

void escape_cell(Solver *solver, Cell *cell, const char *reason) {
    solver->has_changed |= !cell->escape;
    cell->escape = cell->escape ?: reason;
}

void escape_object(Solver *solver, Object *object, const char *reason) {
    if (object->escape)
        return;
    solver->has_changed = true;
    object->escape = reason;
    vec_each (cell, object->cells)
        escape_cell(solver, cell, reason);
}

void give_type(Solver *solver, Object *object, LLVMTypeRef type) {
    if (object->type)
        return;
    set_object_type(solver->program, object, type);
    solver->has_changed = true;
}

Place place_beyond(Solver *solver, Cell *cell) {
    Object *beyond = map_get(&solver->beyond_cell, cell);
    if (!beyond) {
        bool is_last = cell->object->depth == MAX_OUTSIDE_DEPTH;
        beyond = is_last ? cell->object : new_object(solver, OBJECT_OUTSIDE);
        beyond->depth = cell->object->depth + !is_last;
        map_put(solver->program->arena, &solver->beyond_cell, cell, beyond);
    }
    return (Place){beyond, beyond == cell->object ? ANY_OFFSET : 0};
}

void add_cell(Solver *solver, Node *node, Cell *cell) {
    if (vec_has(node->cells, cell))
        return;
    vec_push(solver->program->arena, &node->cells, cell);
    solver->has_changed = true;
}
