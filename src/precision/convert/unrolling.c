/* Ask LLVM to unroll the small loops that multiply short numbers from memory.
 *
 * ARM's loads of half words cannot scale an index, so each would take an addition. Unrolled, the
 * loop has constant offsets instead. */
#include "bridge/loops.h"
#include "precision/convert/conversion.h"
#include "precision/program/flow.h"

enum { UNROLL_COUNT = 4, MIN_TRIPS = 8, MAX_NODES = 32 };

static bool multiplies_shorts(const Node *node) {
    return node->op == OP_MULTIPLY && (is_short_access(stripped_of_copies(operand(node, 0))) ||
                                       is_short_access(stripped_of_copies(operand(node, 1))));
}

static bool is_worth_unrolling(const Loop *loop) {
    unsigned size = 0;
    bool multiplies = false;
    vec_each (block, loop->blocks) {
        size += block->loop == loop ? block->nodes.count : MAX_NODES;
        vec_each (node, block->nodes) {
            multiplies |= multiplies_shorts(node);
            size += node->op == OP_CALL || needs_kernel(node->op) ? MAX_NODES : 0;
        }
    }
    return multiplies && size < MAX_NODES && loop->most_trips > MIN_TRIPS;
}

static void ask_to_unroll(Program *program, const Block *header) {
    IrLoop *loop = ir_loop_of_block(program->analyses, header->ir);
    LLVMMetadataRef id = ir_loop_id(loop);
    static const char *const requests[] = {"llvm.loop.unroll.count", "llvm.loop.unroll.disable",
                                           "llvm.loop.unroll.enable", "llvm.loop.unroll.full"};
    for (unsigned i = 0; i < COUNT_OF(requests); i++)
        if (loop_id_property(id, requests[i]))
            return;
    ir_loop_set_id(loop, loop_id_with_number(program->context, id, requests[0], UNROLL_COUNT));
}

void unroll_short_loops(Program *program) {
    vec_each (routine, program->routines) {
        if (!program->is_narrowed || ir_has_attribute(routine->function, "optsize"))
            continue;
        vec_each (block, routine->blocks)
            if (block == block->loop->header && is_worth_unrolling(block->loop))
                ask_to_unroll(program, block);
    }
}
