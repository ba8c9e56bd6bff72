/* Points-to analysis of memcpy and memset: which cells they reach, and which of them pair up. */
#include "precision/places/solver.h"
#include "precision/program/layout.h"

static int64_t length_of(const Node *node) {
    const Node *length = operand(node, 2);
    return length->op == OP_CONSTANT && length->number >= 0 ? (int64_t)length->number : INT64_MAX;
}

/* How far past a place the first element of a cell lies, if a block of that length reaches it. */
static bool reaches(const Solver *solver, Place place, int64_t length, const Cell *cell,
                    int64_t *distance) {
    int64_t size = size_of(solver->program, place.object->type);
    *distance = cell->offset - place.offset;
    if (*distance + size_of(solver->program, cell->type) <= 0)
        *distance += size;
    return place.offset == ANY_OFFSET || *distance < length;
}

static void pair_cells(Solver *solver, Node *copy, Cell *to, Cell *from) {
    add_places(solver, &to->targets, from->targets);
    if (from->escape && is_pointer_type(from->type))
        add_place(solver, &to->targets, place_beyond(solver, from));
    to->is_written = to->is_copied_to = true;
    for (unsigned i = 0; i < copy->cells.count; i += 2)
        if (copy->cells.items[i] == to && copy->cells.items[i + 1] == from)
            return;
    vec_push(solver->program->arena, &copy->cells, to);
    vec_push(solver->program->arena, &copy->cells, from);
}

/* Finds the counterpart of each cell on one side of a copy. */
static void match_cells(Solver *solver, Node *copy, Place side, Place other, bool is_destination) {
    vec_each (cell, side.object->cells) {
        int64_t distance, within;
        if (!reaches(solver, side, length_of(copy), cell, &distance))
            continue;
        Cell *partner = cell_at(solver->program, other.object, other.offset + distance, &within);
        bool is_whole =
            distance >= 0 && size_of(solver->program, cell->type) <= length_of(copy) - distance;
        if (partner && within == 0 && partner->type == cell->type && is_whole) {
            pair_cells(solver, copy, is_destination ? cell : partner,
                       is_destination ? partner : cell);
            continue;
        }
        escape_cell(solver, cell, is_punned);
        if (partner)
            escape_cell(solver, partner, is_punned);
    }
}

/* The smallest type at a place that holds a copy. */
static LLVMTypeRef copied_type(const Solver *solver, Place place, int64_t length) {
    TypeVec types = types_at(solver->program, place.object, place.offset);
    vec_each_reversed (type, types)
        if (size_of(solver->program, type) >= length)
            return type;
    return types.count > 0 ? types.items[0] : place.object->type;
}

/* Cells are matched in first elements only. That holds for the rest if the two sides repeat alike.
 */
static bool repeat_alike(const Solver *solver, Place a, Place b, int64_t length) {
    const Program *program = solver->program;
    LLVMTypeRef first = copied_type(solver, a, length), second = copied_type(solver, b, length);
    if (first == second || a.object->cells.count == 1 || b.object->cells.count == 1)
        return true;
    enum { MAX_COMPARED = 1024 };
    for (int64_t byte = 0; byte < length && length <= MAX_COMPARED; byte++) {
        int64_t x, y, distance;
        Cell *p = cell_at(program, a.object, a.offset + byte, &x);
        Cell *q = cell_at(program, b.object, b.offset + byte, &y);
        bool is_first = (p && reaches(solver, a, length, p, &distance) && distance == byte - x) ||
                        (q && reaches(solver, b, length, q, &distance) && distance == byte - y);
        if (p && q && !is_first && p->type != q->type)
            return false;
    }
    return length <= MAX_COMPARED;
}

void flow_through_copy(Solver *solver, Node *copy) {
    vec_each (to, operand(copy, 0)->places) {
        vec_each (from, operand(copy, 1)->places) {
            bool is_snapshot = to.object->allocation && to.object->allocation->ir == copy->ir;
            if (solver->guesses_types || is_snapshot) {
                if (from.object->type && !to.object->type)
                    give_type(solver, to.object, copied_type(solver, from, length_of(copy)));
                if (to.object->type && !from.object->type)
                    give_type(solver, from.object, copied_type(solver, to, length_of(copy)));
            }
            if (!to.object->type || !from.object->type) {
                if (from.object->escape && solver->guesses_types)
                    give_type(solver, from.object, LLVMInt8TypeInContext(solver->program->context));
                continue;
            }
            if (to.offset == ANY_OFFSET || from.offset == ANY_OFFSET ||
                !repeat_alike(solver, to, from, length_of(copy))) {
                escape_object(solver, to.object, is_punned);
                escape_object(solver, from.object, is_punned);
                continue;
            }
            match_cells(solver, copy, to, from, true);
            match_cells(solver, copy, from, to, false);
        }
    }
}

void flow_through_fill(Solver *solver, Node *fill) {
    bool is_zero = operand(fill, 1)->op == OP_CONSTANT && operand(fill, 1)->number == 0;
    vec_each (place, operand(fill, 0)->places) {
        vec_each (cell, place.object->cells) {
            int64_t distance;
            if (!reaches(solver, place, length_of(fill), cell, &distance))
                continue;
            add_cell(solver, fill, cell);
            cell->is_written = true;
            if (!is_zero || distance < 0 ||
                length_of(fill) - distance < size_of(solver->program, cell->type))
                escape_cell(solver, cell, is_punned);
        }
    }
}
