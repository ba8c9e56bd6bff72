/* Find the loops that are worth trying as linear filters: those around state that comes back to
 * itself scaled in more than one way. */
#include "precision/prepare/prepare.h"
#include "precision/program/flow.h"

static bool scales_state(const Node *node) {
    return node->op == OP_MULTIPLY &&
           share_cycle(node, operand(node, 0)) != share_cycle(node, operand(node, 1));
}

static void mark_loops_around(const Node *node) {
    enum { MAX_LOOPS = 3 };
    unsigned count = 0;
    for (; node; node = caller_of(node))
        for (Loop *loop = node->block->loop; loop->parent && count++ < MAX_LOOPS;
             loop = loop->parent)
            loop->may_be_filter = !loop->is_shared && !loop->deals_chunks;
}

void find_recurrences(Program *program) {
    /* A measured filter has its range already, and only a target has use for an error bound. */
    bool is_of_use = !program->has_measures;
    vec_each (mark, program->marks)
        is_of_use |= mark->annotation.target != NULL;
    Map has_product = {0};
    vec_each (node, program->nodes) {
        if (!is_of_use || !scales_state(node))
            continue;
        if (map_get(&has_product, node->cycle))
            mark_loops_around(node);
        map_put(program->arena, &has_product, node->cycle, node);
    }
}
