/* Decide which values should become fixed point: the annotated ones, all that are computed from
 * them, and those that serve nothing else. */
#include "precision/prepare/prepare.h"

typedef struct {
    Program *program;
    NodeVec queue;
} Flood;

static bool is_disabled(const Storage *storage) {
    vec_each (cell, storage->cells)
        vec_each (claim, cell->claims)
            if (claim.scalar->is_disabled)
                return true;
    return false;
}

static bool can_convert(const Node *node) {
    if (node->op == OP_PIN && node->stated.is_disabled)
        return false;
    if (is_access(node))
        return node->is_real && storage_of(node) && !is_disabled(storage_of(node));
    bool is_known = node->op != OP_OPAQUE && node->op != OP_INERT && node->op != OP_CONSTANT;
    return is_known && (node->is_real || is_arithmetic(node->op));
}

static void want(Flood *flood, Node *node) {
    if (node->is_wanted || !can_convert(node))
        return;
    node->is_wanted = true;
    vec_push(flood->program->arena, &flood->queue, node);
}

static void want_storage(Flood *flood, Storage *storage) {
    if (storage->is_wanted || !is_real_type(storage->cells.items[0]->type) || is_disabled(storage))
        return;
    storage->is_wanted = true;
    vec_each (load, storage->loads)
        want(flood, load);
    vec_each (store, storage->stores)
        want(flood, store);
}

static void spread_forward(Flood *flood) {
    vec_each (node, flood->queue) {
        if (node->op == OP_STORE && !storage_of(node)->refusal)
            want_storage(flood, storage_of(node));
        if (node->is_real)
            vec_each (user, node->users)
                want(flood, user);
    }
    flood->queue.count = 0;
}

/* Queues what the node's value is computed from. */
static void want_sources(Flood *flood, const Node *node) {
    for (unsigned i = 0; i < node->use_count; i++)
        if (operand(node, i)->is_real)
            want(flood, operand(node, i));
    if (node->op == OP_LOAD && node->is_wanted && !storage_of(node)->refusal)
        want_storage(flood, storage_of(node));
}

static void backtrack(Flood *flood, const Mark *mark) {
    Arena *arena = flood->program->arena;
    NodeVec level = {0};
    Map is_visited = {0};
    vec_each (pin, mark->pins)
        vec_push(arena, &level, pin);
    vec_each (cell, mark->cells)
        vec_each (store, cell->storage->stores)
            vec_push(arena, &level, store);
    for (unsigned depth = 0; depth < mark->annotation.backtracking && level.count > 0; depth++) {
        NodeVec next = {0};
        vec_each (node, level) {
            if (!node->is_wanted || map_get(&is_visited, node))
                continue;
            map_put(arena, &is_visited, node, node);
            want_sources(flood, node);
            for (unsigned i = 0; i < node->use_count; i++)
                vec_push(arena, &next, operand(node, i));
            if (node->op == OP_LOAD)
                vec_each (store, storage_of(node)->stores)
                    vec_push(arena, &next, store);
        }
        level = next;
    }
}

static bool serves_only_wanted(const Node *node) {
    if (node->op == OP_STORE)
        return storage_of(node)->is_wanted;
    vec_each (user, node->users)
        if (!user->is_wanted && user->op != OP_COMPARE)
            return false;
    return true;
}

/* Takes every source, then gives back those that floating-point code also uses: such code may be a
 * reference that the program compares with. */
static void take_temporaries(Flood *flood) {
    Program *program = flood->program;
    Map is_settled = {0};
    vec_each (storage, program->storages)
        if (storage->is_wanted)
            map_put(program->arena, &is_settled, storage, storage);
    vec_each (node, program->nodes)
        if (node->is_wanted)
            vec_push(program->arena, &flood->queue, node);
    unsigned settled_count = flood->queue.count;
    vec_each (node, flood->queue)
        want_sources(flood, node);

    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (unsigned i = settled_count; i < flood->queue.count; i++) {
            Node *node = flood->queue.items[i];
            if (!node->is_wanted || serves_only_wanted(node))
                continue;
            node->is_wanted = false;
            if (node->op == OP_LOAD && !map_get(&is_settled, storage_of(node)))
                storage_of(node)->is_wanted = false;
            has_changed = true;
        }
    }
    vec_each (node, flood->queue)
        vec_each (user, node->users)
            user->is_wanted |= node->is_wanted && node->is_real && user->op == OP_COMPARE;
}

void choose_values(Program *program) {
    Flood flood = {.program = program};
    vec_each (mark, program->marks) {
        vec_each (pin, mark->pins)
            want(&flood, pin);
        vec_each (cell, mark->cells)
            want_storage(&flood, cell->storage);
    }
    vec_each (node, program->nodes) {
        if (!node->stated.is_measured)
            continue;
        want(&flood, node);
        if (is_access(node) && storage_of(node) && !storage_of(node)->refusal)
            want_storage(&flood, storage_of(node));
    }
    vec_each (mark, program->marks)
        backtrack(&flood, mark);
    spread_forward(&flood);
    take_temporaries(&flood);
}
