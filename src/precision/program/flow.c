/* Where each number comes from, through calls and memory, and which numbers feed back.
 *
 * All that a storage holds is one more node, fed by its stores and feeding its loads. The strongly
 * connected components of that graph are found by Tarjan's method, without recursion. */
#include "precision/program/flow.h"

/* What a loop counts as when nothing is known of its length. */
enum { USUAL_TRIPS = 64 };

Bounds range_of(const Node *node) {
    if (node->op == OP_CONSTANT)
        return exactly(node->number);
    if (is_contents(node))
        return storage_of(node)->seen;
    if (!node->block)
        return ALL_VALUES;
    if (node->op == OP_COMPARE || node->op == OP_TO_INTEGER)
        return hull(node->uses[0].seen, node->uses[node->use_count - 1].seen);
    return node->op == OP_STORE && node->opcode < STORE_SUM ? node->uses[1].seen : node->seen;
}

bool is_move(const Node *node) {
    return node->op == OP_PHI || node->op == OP_COPY || node->op == OP_PIN ||
           node->op == OP_SELECT || node->op == OP_CALL || node->op == OP_LOAD ||
           (node->op == OP_STORE && !is_sum(node));
}

bool is_sum(const Node *node) {
    return node->op == OP_ADD || node->op == OP_SUBTRACT || is_atomic_sum(node);
}

Node *stripped_of_copies(Node *node) {
    while (node->op == OP_PIN || node->op == OP_COPY ||
           (node->op == OP_CALL && node->use_count > 0))
        node = operand(node, 0);
    return node;
}

static bool is_same_to_depth(const Node *a, const Node *b, unsigned depth) {
    if (a == b)
        return true;
    if (depth == 0 || a->op != b->op || a->opcode != b->opcode || a->number != b->number ||
        a->use_count != b->use_count || a->op == OP_OPAQUE || a->op == OP_INERT ||
        a->op == OP_PHI || a->op == OP_CALL || a->op == OP_ALLOCATE ||
        (a->op == OP_ADDRESS && a->ir != b->ir))
        return false;
    for (unsigned i = 0; i < a->use_count; i++)
        if (!is_same_to_depth(operand(a, i), operand(b, i), depth - 1))
            return false;
    return true;
}

bool is_same_expression(const Node *a, const Node *b) {
    enum { MAX_DEPTH = 8 };
    return is_same_to_depth(a, b, MAX_DEPTH);
}

bool comes_from_outside(const Node *node) {
    if (is_contents(node)) {
        vec_each (cell, storage_of(node)->cells)
            if (cell->escape)
                return true;
        return false;
    }
    return node->op == OP_OPAQUE || node->op == OP_INERT ||
           (node->op == OP_LOAD && !storage_of(node));
}

double frequency_of(const Node *node) {
    double frequency = 1;
    for (; node && node->block; node = caller_of(node))
        for (const Loop *loop = node->block->loop; loop->parent; loop = loop->parent)
            frequency *= loop->most_trips < INFINITY ? greater(loop->most_trips, 1) : USUAL_TRIPS;
    return lesser(frequency, 0x1p60);
}

static void connect(Program *program, Node *source, Node *reader) {
    if (source->bits == 0)
        return;
    vec_push(program->arena, &reader->sources, source);
    vec_push(program->arena, &source->readers, reader);
}

static void connect_sources(Program *program, Node *node) {
    Storage *storage = is_access(node) ? storage_of(node) : NULL;
    if (node->op == OP_OPAQUE || node->op == OP_INERT)
        return;
    for (unsigned i = node->op == OP_SELECT; i < node->use_count; i++)
        connect(program, operand(node, i), node);
    if (storage && (node->op == OP_LOAD || node->opcode >= STORE_SUM))
        connect(program, storage->contents, node);
    if (storage && node->op == OP_STORE)
        connect(program, node, storage->contents);
}

typedef struct {
    unsigned number, lowest, next_source; /* numbers start at one */
    bool is_placed;
} Visit;

typedef struct {
    Program *program;
    Visit *visits;
    NodeVec path, unplaced;
    unsigned count;
} Search;

static void enter(Search *search, Node *node) {
    search->count++;
    search->visits[node->id] = (Visit){.number = search->count, .lowest = search->count};
    vec_push(search->program->arena, &search->path, node);
    vec_push(search->program->arena, &search->unplaced, node);
}

static void place_component(Search *search, const Node *root) {
    Program *program = search->program;
    Cycle *cycle = vec_last(search->unplaced) == root ? NULL : NEW(program->arena, Cycle);
    for (Node *node = NULL; node != root;) {
        node = vec_pop(&search->unplaced);
        search->visits[node->id].is_placed = true;
        vec_push(program->arena, &program->flow, node);
        node->cycle = cycle;
        if (cycle)
            vec_push(program->arena, &cycle->members, node);
    }
}

static void search_from(Search *search, Node *start) {
    enter(search, start);
    while (search->path.count > 0) {
        Node *node = vec_last(search->path);
        Visit *visit = &search->visits[node->id];
        if (visit->next_source == node->sources.count) {
            search->path.count--;
            if (visit->lowest == visit->number)
                place_component(search, node);
            continue;
        }
        Node *source = node->sources.items[visit->next_source];
        const Visit *other = &search->visits[source->id];
        if (!other->number) {
            enter(search, source);
            continue;
        }
        if (!other->is_placed && other->lowest < visit->lowest)
            visit->lowest = other->lowest;
        visit->next_source++;
    }
}

void build_flow(Program *program) {
    NodeVec all = {0};
    vec_each (node, program->nodes)
        vec_push(program->arena, &all, node);
    vec_each (storage, program->storages) {
        Node *contents = storage->contents = NEW(program->arena, Node);
        *contents = (Node){.op = OP_PHI, .id = all.count, .cells = storage->cells};
        set_type(contents, storage->cells.items[0]->type);
        vec_push(program->arena, &all, contents);
    }
    vec_each (node, program->nodes)
        connect_sources(program, node);
    Search search = {.program = program, .visits = NEW_ARRAY(program->arena, Visit, all.count)};
    vec_each (node, all)
        if (!search.visits[node->id].number)
            search_from(&search, node);
}

Worklist worklist_new(const Program *program) {
    return (Worklist){.arena = program->arena,
                      .is_waiting = NEW_ARRAY(program->arena, bool, program->flow.count)};
}

void worklist_add(Worklist *list, Node *node) {
    if (!list->is_waiting[node->id])
        vec_push(list->arena, &list->nodes, node);
    list->is_waiting[node->id] = true;
}

Node *worklist_next(Worklist *list) {
    if (list->taken == list->nodes.count)
        return NULL;
    Node *node = list->nodes.items[list->taken++];
    list->is_waiting[node->id] = false;
    return node;
}

void flood_sources(const Program *program, bool *is_reached) {
    NodeVec reached = {0};
    vec_each (node, program->flow)
        if (is_reached[node->id])
            vec_push(program->arena, &reached, node);
    vec_each (node, reached) {
        vec_each (source, node->sources) {
            if (!is_reached[source->id])
                vec_push(program->arena, &reached, source);
            is_reached[source->id] = true;
        }
    }
}
