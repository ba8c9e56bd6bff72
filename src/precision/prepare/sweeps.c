/* Find the arrays that a loop sweeps: no two of its trips touch the same element.
 *
 *     for (i = 0; i < n; i++)
 *         y[i] += a * x[i];
 *
 * Each trip then reads what the array held before the loop. Without knowing that, range analysis
 * would have to assume that all n terms may land on one element. */
#include "precision/prepare/prepare.h"
#include "precision/program/layout.h"

enum { MAX_DEPTH = 8 };

typedef struct {
    Program *program;
    const Loop *loop;
    NodeVec accesses; /* all that touch memory during a trip, in callees too */
    Map is_written;
} Sweep;

/* The index that tells one trip's elements from another's, and what it indexes. */
typedef struct {
    const Use *index;
    const Node *root;
} Key;

static const Node *stripped(const Node *node) {
    bool extends = node->op == OP_INTEGER && (node->opcode == LLVMSExt || node->opcode == LLVMZExt);
    bool is_same = node->op == OP_PIN || (extends && operand(node, 0)->bits >= 32);
    return is_same ? stripped(operand(node, 0)) : node;
}

static bool is_invariant(const Sweep *sweep, const Node *node, unsigned depth) {
    node = stripped(node);
    if (!node->block || node->op == OP_CONSTANT || !is_in_loop(node->block, sweep->loop))
        return true;
    bool is_same =
        depth > 0 && (node->op == OP_INTEGER || node->op == OP_OFFSET ||
                      (node->op == OP_LOAD && node->cells.count > 0 && !node->is_unordered));
    vec_each (cell, node->cells)
        is_same &= !cell->escape && !map_get(&sweep->is_written, cell);
    for (unsigned i = 0; is_same && i < node->use_count; i++)
        is_same = is_invariant(sweep, operand(node, i), depth - 1);
    return is_same;
}

/* For parts of keys, in which a load that the loop makes is invariant. */
static bool is_same_value(const Sweep *sweep, const Node *a, const Node *b) {
    a = stripped(a);
    b = stripped(b);
    if (a == b)
        return true;
    bool is_computed = a->op == OP_CONSTANT || a->op == OP_INTEGER || a->op == OP_OFFSET ||
                       (a->op == OP_LOAD && b->op == OP_LOAD && is_in_loop(a->block, sweep->loop) &&
                        is_in_loop(b->block, sweep->loop));
    bool is_same = (is_computed || (a->op == OP_ADDRESS && a->ir == b->ir)) && a->op == b->op &&
                   a->opcode == b->opcode && a->number == b->number && a->bits == b->bits &&
                   a->use_count == b->use_count;
    for (unsigned i = 0; is_same && i < a->use_count; i++)
        is_same = a->uses[i].scale == b->uses[i].scale &&
                  is_same_value(sweep, operand(a, i), operand(b, i));
    return is_same;
}

static bool is_integer_op(const Node *node, LLVMOpcode opcode) {
    return node->op == OP_INTEGER && node->opcode == opcode && node->bits >= 32;
}

/* What each trip adds to a loop's counter, or zero if the node is no such thing. */
static double step_of(const Node *phi, const Node **start) {
    if (phi->op != OP_PHI || phi->block != phi->block->loop->header || phi->use_count != 2)
        return 0;
    unsigned latch = is_in_loop(phi->uses[1].from, phi->block->loop);
    const Node *next = stripped(operand(phi, latch));
    *start = stripped(operand(phi, 1 - latch));
    bool counts = is_integer_op(next, LLVMAdd) && stripped(operand(next, 0)) == phi &&
                  operand(next, 1)->op == OP_CONSTANT &&
                  !is_in_loop(phi->uses[1 - latch].from, phi->block->loop);
    return counts ? operand(next, 1)->number : 0;
}

/* Whether `column` counts from zero or more to below `width`, wherever `user` runs. */
static bool stays_in_row(const Sweep *sweep, const Node *column, const Node *width,
                         const Node *user) {
    const Node *start;
    if (step_of(column, &start) <= 0 || start->op != OP_CONSTANT || start->number < 0)
        return false;
    const Block *header = column->block;
    const Node *branch = vec_last(header->nodes);
    const Node *test = branch->use_count > 0 ? operand(branch, 0) : branch;
    if (test->op != OP_INTEGER_COMPARE ||
        (test->opcode != LLVMIntSLT && test->opcode != LLVMIntULT) ||
        stripped(operand(test, 0)) != column || user->block == header ||
        !is_in_loop(user->block, header->loop) ||
        is_in_loop(header->successors.items[1], header->loop))
        return false;
    const Node *end = stripped(operand(test, 1));
    if (end->op == OP_CONSTANT && width->op == OP_CONSTANT)
        return end->number <= width->number;
    return is_invariant(sweep, end, MAX_DEPTH) && is_same_value(sweep, end, width);
}

static bool differs_by_trip(const Sweep *sweep, const Node *index, unsigned depth);

/* row * width + column */
static bool is_flat_index(const Sweep *sweep, const Node *sum, unsigned side, unsigned depth) {
    const Node *rows = stripped(operand(sum, side)), *column = stripped(operand(sum, 1 - side));
    for (unsigned i = 0; is_integer_op(rows, LLVMMul) && i < 2; i++) {
        const Node *width = stripped(operand(rows, 1 - i));
        if (differs_by_trip(sweep, operand(rows, i), depth) &&
            is_invariant(sweep, width, MAX_DEPTH) && stays_in_row(sweep, column, width, sum))
            return true;
    }
    return false;
}

static bool differs_by_trip(const Sweep *sweep, const Node *index, unsigned depth) {
    const Node *start;
    index = stripped(index);
    if (index->op == OP_PHI)
        return index->block == sweep->loop->header && step_of(index, &start) != 0;
    for (unsigned i = 0; depth > 0 && index->use_count == 2 && i < 2; i++) {
        const Node *other = stripped(operand(index, 1 - i));
        bool shifts = (is_integer_op(index, LLVMAdd) || is_integer_op(index, LLVMSub)) &&
                      is_invariant(sweep, other, MAX_DEPTH);
        bool scales = is_integer_op(index, LLVMMul) && index->has_no_wrap &&
                      other->op == OP_CONSTANT && other->number != 0;
        if (((shifts || scales) && differs_by_trip(sweep, operand(index, i), depth - 1)) ||
            (is_integer_op(index, LLVMAdd) && is_flat_index(sweep, index, i, depth - 1)))
            return true;
    }
    return false;
}

/* An index into an array's own dimension keeps elements apart whatever the other indices are, since
 * those stay within theirs. Pointer arithmetic does so only right at the root. */
static Key key_of(const Sweep *sweep, const Node *address) {
    Key key = {0};
    int64_t reach = 0; /* of the steps that follow the key, which a cast may make too long */
    for (; address->op == OP_OFFSET && !is_invariant(sweep, address, MAX_DEPTH);
         address = operand(address, 0)) {
        if (key.index && key.index->index == 1)
            return (Key){0};
        for (unsigned i = address->use_count - 1; i > 0 && !key.index; i--) {
            if (differs_by_trip(sweep, operand(address, i), MAX_DEPTH))
                key.index = &address->uses[i];
            else if (address->uses[i].index == 1)
                return (Key){0};
        }
        int64_t size = size_of(sweep->program, LLVMGetGEPSourceElementType(address->ir));
        reach = key.index || size < reach ? reach : size;
    }
    key.root = address;
    return key.index && reach <= key.index->scale && is_invariant(sweep, address, MAX_DEPTH)
               ? key
               : (Key){0};
}

static bool is_swept(const Sweep *sweep, const Cell *cell) {
    Key first = {0};
    bool is_read = false;
    vec_each (node, sweep->accesses) {
        bool touches = false;
        vec_each (other, node->cells)
            touches |= other == cell;
        if (!touches)
            continue;
        if (!is_access(node) || node->is_unordered ||
            node->block->routine != sweep->loop->header->routine)
            return false;
        Key key = key_of(sweep, operand(node, 0));
        first = first.index ? first : key;
        if (!key.index || key.index->scale != first.index->scale ||
            !is_same_value(sweep, key.index->node, first.index->node) ||
            !is_same_value(sweep, key.root, first.root))
            return false;
        is_read |= node->op == OP_LOAD;
    }
    return is_read;
}

static void gather(Sweep *sweep, const Block *block, CellVec *written) {
    Arena *arena = sweep->program->arena;
    vec_each (node, block->nodes) {
        if (node->cells.count > 0)
            vec_push(arena, &sweep->accesses, node);
        vec_each (cell, node->cells) {
            if (node->op == OP_LOAD || map_get(&sweep->is_written, cell))
                continue;
            map_put(arena, &sweep->is_written, cell, cell);
            vec_push(arena, written, cell);
        }
        if (node->callee)
            vec_each (inner, node->callee->blocks)
                gather(sweep, inner, written);
    }
}

void find_sweeps(Program *program) {
    vec_each (routine, program->routines) {
        vec_each (header, routine->blocks) {
            if (header != header->loop->header)
                continue;
            Sweep sweep = {.program = program, .loop = header->loop};
            CellVec written = {0};
            vec_each (block, routine->blocks)
                if (is_in_loop(block, sweep.loop))
                    gather(&sweep, block, &written);
            vec_each (cell, written)
                if (is_real_type(cell->type) && is_swept(&sweep, cell))
                    vec_push(program->arena, &header->loop->swept, cell);
        }
    }
}
