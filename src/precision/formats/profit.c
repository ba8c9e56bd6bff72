/* Give back to floating point each connected piece of fixed point that would not pay for the
 * conversions at its edges. */
#include "precision/formats/formats.h"
#include "precision/program/flow.h"

/* Instructions on ARMv5TE for a float, with libgcc's and glibc's routines. */
enum { IMPORT_COST = 16, EXPORT_COST = 12 };

static double floating_cost(const Node *node) {
    switch (node->op) {
    case OP_ADD:
    case OP_SUBTRACT:
        return 42;
    case OP_MULTIPLY:
        return node->is_quotient ? 110 : 36;
    case OP_COMPARE:
    case OP_MIN:
    case OP_MAX:
    case OP_FLOOR:
    case OP_CEIL:
        return 28;
    case OP_FROM_INTEGER:
        return 22;
    case OP_TO_INTEGER:
        return 14;
    case OP_COPY:
        return LLVMIsACastInst(node->ir) ? 12 : 0;
    case OP_DIVIDE:
        return 110;
    case OP_SQRT:
        return 300;
    default:
        return needs_kernel(node->op) ? 600 : is_sum(node) ? 42 : 0;
    }
}

/* A second word about doubles the cost of anything. */
static double words_of(const Node *node) {
    return node->format.width > 32 ? 2 : 1;
}

static double fixed_cost(const Node *node) {
    double cost = needs_kernel(node->op) ? 45 : node->op == OP_MULTIPLY ? 3 : !is_move(node);
    return cost * words_of(node);
}

typedef struct {
    NodeVec members;
    double gain;
    bool is_forced;
    Map crossings; /* the values that are converted at the edge: LLVM shares each one's copies */
} Piece;

static void cross_edge(const Program *program, Piece *piece, Node *value, const Node *reader,
                       double cost) {
    const Node *key = value;
    while (key->op == OP_PIN)
        key = operand(key, 0);
    double *paid = map_get(&piece->crossings, key);
    if (!paid) {
        paid = NEW(program->arena, double);
        map_put(program->arena, &piece->crossings, key, paid);
    }
    cost *= lesser(frequency_of(key->block ? key : reader), frequency_of(reader));
    piece->gain -= greater(cost - *paid, 0);
    *paid = greater(*paid, cost);
}

static bool has_forced_format(const Node *node) {
    bool is_forced = is_fixed(node->stated.type);
    for (unsigned i = 0; is_contents(node) && i < node->cells.count; i++)
        vec_each (claim, node->cells.items[i]->claims)
            is_forced |= is_fixed(claim.scalar->type);
    return is_forced;
}

static void weigh(const Program *program, Piece *piece, Node *node) {
    piece->is_forced |= has_forced_format(node);
    if (is_contents(node))
        return;
    piece->gain += (floating_cost(node) - fixed_cost(node)) * frequency_of(node);
    vec_each (source, node->sources)
        if (source->is_real && source->op != OP_CONSTANT && !is_fixed(source->format))
            cross_edge(program, piece, source, node, IMPORT_COST * words_of(node));
    vec_each (user, node->users)
        if (node->is_real && !is_fixed(user->format))
            cross_edge(program, piece, node, user, EXPORT_COST * words_of(node));
}

static void join(const Program *program, Piece *piece, bool *is_joined, Node *node) {
    if (is_joined[node->id] || !is_fixed(node->format))
        return;
    is_joined[node->id] = true;
    vec_push(program->arena, &piece->members, node);
}

static bool is_library_call(const Node *node) {
    return node->block && !is_fixed(node->format) && !is_move(node) && *callee_name(node->ir);
}

/* LLVM narrows (float)sqrt((double)x) to sqrtf(x), if it still sees the casts. */
static void keep_casts_around_calls(Program *program) {
    vec_each (node, program->nodes) {
        if (node->op != OP_COPY || !node->is_real || !LLVMIsACastInst(node->ir))
            continue;
        bool widens = node->bits > operand(node, 0)->bits, feeds_calls = widens;
        vec_each (user, node->users)
            feeds_calls &= is_library_call(user) && user->is_real;
        if (feeds_calls || (!widens && is_library_call(operand(node, 0))))
            node->format = FLOATING;
    }
}

void drop_unprofitable(Program *program) {
    keep_casts_around_calls(program);
    bool *is_joined = NEW_ARRAY(program->arena, bool, program->flow.count);
    vec_each (storage, program->storages)
        storage->contents->format = storage->format;
    vec_each (start, program->flow) {
        Piece piece = {0};
        join(program, &piece, is_joined, start);
        vec_each (member, piece.members) {
            weigh(program, &piece, member);
            vec_each (source, member->sources)
                if (source->is_real)
                    join(program, &piece, is_joined, source);
            for (unsigned i = 0; member->is_real && i < member->readers.count; i++)
                join(program, &piece, is_joined, member->readers.items[i]);
        }
        if (piece.gain >= 0 || piece.is_forced)
            continue;
        vec_each (member, piece.members) {
            member->format = FLOATING;
            member->kept_for = KEPT_FOR_COST;
            if (is_contents(member))
                storage_of(member)->format = FLOATING;
        }
    }
}
