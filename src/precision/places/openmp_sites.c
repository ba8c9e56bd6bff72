/* Range analysis runs a parallel region as if one thread did all of its work, in order. For a
 * program with no data race that gives the same values, with three exceptions, which are found
 * here:
 *
 *   - Updates under a lock or an atomic come in any order.
 *   - A thread's own variable sees any of a worksharing loop's iterations, in any order.
 *   - Code outside `for` and `single` runs once in each thread.
 *
 * Such accesses are marked unordered. So are those to a global that a reentrant function may use.
 */
#include "precision/import/openmp.h"

#include "bridge/loops.h"
#include "precision/places/places.h"

#include <float.h>

static bool calls(const Node *node, const char *names) {
    return node->ir && !node->is_helper && is_one_of(callee_name(node->ir), names);
}

/* Marks the code from a place in a block up to a call that ends it. Returns whether all paths do.
 */
static bool mark_section(Program *program, Block *start, unsigned first, const char *ends,
                         bool is_single) {
    BlockVec blocks = {0};
    Map is_queued = {0};
    bool is_closed = true;
    vec_push(program->arena, &blocks, start);
    vec_each (block, blocks) {
        unsigned i = block_index == 0 ? first : 0;
        for (; i < block->nodes.count && !calls(block->nodes.items[i], ends); i++) {
            Site *site = &block->nodes.items[i]->site;
            *(is_single ? &site->is_single : &site->is_exclusive) = true;
        }
        if (i < block->nodes.count)
            continue;
        is_closed &= !LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block->ir));
        vec_each (next, block->successors) {
            if (!map_get(&is_queued, next))
                vec_push(program->arena, &blocks, next);
            map_put(program->arena, &is_queued, next, next);
        }
    }
    return is_closed;
}

/* Where control goes when a call returns one; or null if its block does not end by testing that. */
static Block *block_for_one(const Node *call) {
    const Node *branch = vec_last(call->block->nodes);
    const Node *test = branch->use_count > 0 ? operand(branch, 0) : NULL;
    if (test == call && LLVMIsASwitchInst(branch->ir)) {
        for (unsigned i = 1; i < call->block->successors.count; i++)
            if (LLVMConstIntGetZExtValue(LLVMGetSwitchCaseValue(branch->ir, i)) == 1)
                return call->block->successors.items[i];
    }
    bool tests_call = test && test->op == OP_INTEGER_COMPARE && operand(test, 0) == call;
    return tests_call && test->opcode == LLVMIntNE ? call->block->successors.items[0] : NULL;
}

static void mark_shared_loop(Program *program, const Node *start) {
    bool has_chunk_loop;
    IrLoop *loop = openmp_shared_loop(program, start->ir, &has_chunk_loop);
    vec_each (block, start->block->routine->blocks) {
        if (loop && block->ir == ir_loop_header(loop)) {
            block->loop->is_shared = true;
            block->loop->parent->deals_chunks = has_chunk_loop;
        }
    }
}

static void make_chaotic(const Node *node) {
    for (Routine *team = node->site.team; team; team = team->call->site.team)
        team->is_chaotic = true;
}

static double thread_count(const Node *fork) {
    const Node *push = NULL;
    vec_each (node, fork->block->nodes) {
        if (node == fork)
            break;
        if (calls(node, "__kmpc_push_num_threads __kmpc_fork_call"))
            push = calls(node, "__kmpc_fork_call") ? NULL : node;
    }
    LLVMValueRef count = push ? LLVMIsAConstantInt(LLVMGetOperand(push->ir, 2)) : NULL;
    return count ? (double)LLVMConstIntGetZExtValue(count) : INFINITY;
}

static bool names_mutual_exclusion(const Node *node) {
    enum { MUTEXINOUTSET = 4 };
    return node->op == OP_STORE && node->bits == 8 && openmp_names_dependence(node->ir) &&
           operand(node, 1)->number == MUTEXINOUTSET;
}

static void mark_construct(Program *program, Block *block, unsigned index) {
    Node *node = block->nodes.items[index];
    bool is_understood = !names_mutual_exclusion(node);
    if (calls(node, "__kmpc_critical* omp_set_lock")) {
        is_understood =
            mark_section(program, block, index, "__kmpc_end_critical omp_unset_lock", false);
    } else if (calls(node, "omp_test_* omp_set_nest_lock __kmpc_cancel* __kmpc_doacross_*")) {
        is_understood = false;
    } else if (calls(node, "__kmpc_single __kmpc_master __kmpc_masked") && block_for_one(node)) {
        /* Threads may name different filters, so `masked` counts only with a constant one. */
        if (!calls(node, "__kmpc_masked") || LLVMIsAConstant(LLVMGetOperand(node->ir, 2)))
            mark_section(program, block_for_one(node), 0, "__kmpc_end_single __kmpc_end_mas*",
                         true);
    } else if (calls(node, OPENMP_REDUCE)) {
        block->nodes.items[index + 1]->site.is_exclusive = true;
        is_understood = block_for_one(node) &&
                        mark_section(program, block_for_one(node), 0, "__kmpc_end_reduce*", false);
        vec_each (list, operand(node, 0)->places)
            vec_each (entry, list.object->cells)
                vec_each (copy, entry->targets)
                    copy.object->is_reduced = true;
    } else if (calls(node, OPENMP_LOOP_STARTS)) {
        mark_shared_loop(program, node);
    } else if (calls(node, "__kmpc_fork_call") && block->nodes.items[index + 1]->callee) {
        Routine *team = block->nodes.items[index + 1]->callee;
        team->is_team = true;
        team->threads = thread_count(node);
    }
    if (!is_understood)
        make_chaotic(node);
}

static void find_sites_in(Program *program, Routine *routine) {
    Site outer = routine->call ? routine->call->site : (Site){0};
    if (routine->is_team)
        outer = (Site){.team = routine, .is_exclusive = outer.is_exclusive};
    vec_each (block, routine->blocks) {
        vec_each (node, block->nodes) {
            node->site.team = outer.team;
            node->site.is_single |= outer.is_single;
            node->site.is_exclusive |= outer.is_exclusive;
        }
    }
    vec_each (block, routine->blocks)
        for (unsigned i = 0; i < block->nodes.count; i++)
            mark_construct(program, block, i);
    vec_each (block, routine->blocks) {
        Loop *loop = block->loop;
        while (loop && !loop->is_shared)
            loop = loop->parent;
        vec_each (node, block->nodes) {
            node->site.shared_loop = loop ?: outer.shared_loop;
            /* A variable that is declared in a loop's body starts afresh in each iteration. */
            if (calls(node, "llvm.lifetime.start*") && operand(node, 0)->op == OP_ALLOCATE)
                operand(node, 0)->site = node->site;
        }
    }
}

static bool is_private(const Object *object, const Node *access) {
    return object->allocation && object->allocation->site.team == access->site.team &&
           !object->allocation->site.is_single &&
           (object->kind == OBJECT_STACK || access->site.team);
}

static bool is_unordered(const Node *access, const Cell *cell) {
    const Object *object = cell->object;
    Site site = access->site;
    if ((cell->is_async && cell->is_written) || (site.is_exclusive && !object->is_reduced))
        return true;
    if (is_private(object, access))
        return site.shared_loop && object->allocation->site.shared_loop != site.shared_loop;
    for (const Routine *team = site.team; team; team = team->call->site.team)
        if (team->is_chaotic)
            return true;
    return false;
}

/* How many threads make an access that the analysis makes once. */
static double repeats_of(const Node *access, const Object *object, bool counts_own_team) {
    double repeats = 1;
    const Routine *home = object->allocation ? object->allocation->site.team : NULL;
    for (Site site = access->site; site.team && site.team != home; site = site.team->call->site) {
        if (counts_own_team && !site.is_single && !site.shared_loop)
            repeats *= site.team->threads;
        counts_own_team = true;
    }
    return repeats;
}

static bool is_own_load(const Node *node, const Node *access) {
    bool is_own = node->op == OP_LOAD && node->cells.count > 0;
    vec_each (cell, node->cells)
        is_own &=
            is_private(cell->object, access) && (cell->object->is_reduced || !cell->is_locked);
    return is_own;
}

static bool is_same_address(const Node *a, const Node *b) {
    if (a == b || (a->op == OP_ADDRESS && a->ir == b->ir))
        return true;
    bool is_same = a->op == OP_OFFSET && b->op == OP_OFFSET && a->number == b->number &&
                   a->use_count == b->use_count;
    for (unsigned i = 0; is_same && i < a->use_count; i++)
        is_same =
            a->uses[i].scale == b->uses[i].scale && is_same_address(operand(a, i), operand(b, i));
    return is_same;
}

/* The `y` in `*p = *p OP y`; or null. */
static Node *operand_of_update(const Node *store, Op op) {
    Node *value = operand(store, 1);
    if (store->opcode >= STORE_SUM)
        return store->opcode == STORE_SUM && op == OP_ADD ? value : NULL;
    bool is_integer_sum = op == OP_ADD && value->op == OP_INTEGER && value->opcode == LLVMAdd;
    for (unsigned i = 0; (value->op == op || is_integer_sum) && i < 2; i++) {
        const Node *old = operand(value, i);
        if (old->op == OP_LOAD && is_same_address(operand(old, 0), operand(store, 0)))
            return operand(value, 1 - i);
    }
    return NULL;
}

/* Whether the loaded variable holds only what its thread's iterations added to the identity. All
 * threads' copies together then amount to what the analysis finds in its one copy. */
static bool holds_a_share(const Program *program, const Node *load, double identity) {
    vec_each (node, program->nodes) {
        bool writes = node->op == OP_STORE || node->op == OP_FILL || node->op == OP_COPY_MEMORY;
        if (!writes || node->is_unordered || node->site.is_exclusive)
            continue;
        vec_each (cell, node->cells)
            vec_each (loaded, load->cells)
                if (cell == loaded &&
                    (operand(node, 1)->op != OP_CONSTANT || operand(node, 1)->number != identity))
                    return false;
    }
    return true;
}

static void merge_reduction_copies(Program *program, Node *store, const Node *value,
                                   unsigned depth) {
    if (value->op == OP_LOAD) {
        vec_each (cell, value->cells)
            if (cell->object->is_reduced && cell->type == store->type)
                merge_storage(program, store->cells.items[0], cell);
    } else if (depth > 0) {
        for (unsigned i = 0; i < value->use_count; i++)
            merge_reduction_copies(program, store, operand(value, i), depth - 1);
    }
}

static void classify_update(Program *program, Node *store) {
    Node *value = operand(store, 1);
    store->factor = operand_of_update(store, OP_MULTIPLY);
    Node *term = store->factor ?: operand_of_update(store, OP_ADD);
    bool combines =
        store->site.is_exclusive && !store->site.shared_loop && term && is_own_load(term, store);
    bool is_share = combines && holds_a_share(program, term, store->factor ? 1 : 0);
    vec_each (cell, store->cells)
        store->repeats = greater(store->repeats, repeats_of(store, cell->object, !is_share));
    if (store->site.is_exclusive)
        merge_reduction_copies(program, store, value, 2);
    if (combines) {
        store->share = term;
        term->is_unordered &= store->cells.items[0]->object->is_reduced;
        value->is_tied = value != term && value->is_real && value->users.count == 1;
        merge_storage(program, store->cells.items[0], term->cells.items[0]);
    }
}

static void find_unordered(Program *program) {
    vec_each (node, program->nodes) {
        vec_each (cell, node->cells) {
            /* The run time combines the threads' copies of a reduction two at a time. */
            bool combines_copies = cell->object->is_reduced && node->site.is_exclusive &&
                                   node->block->routine != cell->object->allocation->block->routine;
            node->is_unordered |= combines_copies || is_unordered(node, cell);
        }
    }
}

static bool only_updates(const Node *value, const Node *address, unsigned depth) {
    vec_each (user, value->users) {
        bool writes_back = user->op == OP_STORE && is_same_address(operand(user, 0), address);
        if (!writes_back &&
            (user->op != OP_INTEGER || depth == 0 || !only_updates(user, address, depth - 1)))
            return false;
    }
    return true;
}

/* A flag or a pointer that one thread sets and another reads may hand over any other data. */
static bool may_be_signal(const Node *node) {
    bool reads = node->op == OP_LOAD || (node->op == OP_STORE && node->opcode >= STORE_SUM);
    if (!reads || node->is_real || !node->site.is_exclusive || !node->site.team ||
        only_updates(node, operand(node, 0), 2))
        return false;
    vec_each (cell, node->cells)
        if (!is_private(cell->object, node) && cell->is_locked)
            return true;
    return false;
}

static bool stores_extreme_to_copy(const Node *store) {
    const Node *value = operand(store, 1);
    return value->op == OP_CONSTANT && fabs(value->number) >= FLT_MAX && store->is_real &&
           store->cells.items[0]->object->is_reduced;
}

void openmp_find_sites(Program *program) {
    vec_each (routine, program->routines)
        find_sites_in(program, routine);
    vec_each (node, program->nodes) {
        vec_each (cell, node->cells) {
            cell->is_async |= cell->object->outlives_calls && node->block->routine->is_reentrant;
            cell->is_locked |= node->op != OP_LOAD && node->site.is_exclusive;
        }
    }
    vec_each (node, program->nodes)
        if (may_be_signal(node))
            make_chaotic(node);
    find_unordered(program);
    vec_each (node, program->nodes) {
        if (node->op != OP_STORE || node->cells.count == 0)
            continue;
        node->is_identity = stores_extreme_to_copy(node);
        if (node->is_unordered)
            classify_update(program, node);
    }
}
