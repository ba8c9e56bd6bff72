/* One iteration of a loop as a small graph of LLVM's blocks, perhaps less its rare paths. */
#pragma once

#include "depend/loops.h"
#include "plan/plan.h"

enum { MAX_BODY_BLOCKS = 64, MAX_BODY_INSTRUCTIONS = 400 };

typedef uint64_t NodeSet; /* a bit for each node, by its number */

typedef struct {
    LLVMBasicBlockRef block;
    NodeSet successors; /* in the same iteration */
    NodeSet dominators; /* itself among them */
    NodeSet controlled; /* those that its branch decides on */
    unsigned join;      /* where its successors meet again */
    bool is_inner;      /* to a loop inside */
    bool is_left;       /* it has an edge out of the loop, or onto a path that was cut */
} Node;

typedef struct {
    Plan *plan;      /* no more than the loop's surroundings: it has no blocks */
    VEC(Node) nodes; /* in reverse postorder, the header first */
    unsigned latch;
    Map numbers;          /* a block to its Node */
    ValueVec insts, phis; /* in the nodes' order; the header's phis */
    Map steps;            /* those of them that are inductions, to a Scev */
    bool holds_familiar;  /* pointers count as fixed if they are familiar (familiar.h) */
} Body;

/* Leaves out the blocks in `cut`, and all that an iteration runs only with one of those. False if
 * the loop is too large or has no iteration left. */
bool read_body(Body *body, Plan *plan, const Map *cut);

static inline NodeSet only(unsigned node) {
    return UINT64_C(1) << node;
}

/* Null for what is outside the body. */
static inline const Node *node_of_block(const Body *body, LLVMBasicBlockRef block) {
    return map_get(&body->numbers, block);
}

static inline const Node *node_of(const Body *body, LLVMValueRef value) {
    return LLVMIsAInstruction(value) ? node_of_block(body, LLVMGetInstructionParent(value)) : NULL;
}

static inline unsigned number_of(const Body *body, const Node *node) {
    return (unsigned)(node - body->nodes.items);
}

static inline bool is_among(const Body *body, const Node *node, NodeSet set) {
    return set & only(number_of(body, node));
}

static inline bool always_runs_in(const Body *body, const Node *node) {
    return is_among(body, node, body->nodes.items[body->latch].dominators);
}

static inline Scev *step_of_phi(const Body *body, LLVMValueRef value) {
    return map_get(&body->steps, value);
}

LLVMValueRef first_value(const Body *body, LLVMValueRef header_phi); /* null if there are several */

/* What an instruction is computed from. For a phi, that is what arrives from within the body. */
ValueVec inputs_of(const Body *body, LLVMValueRef inst);

/* The values other than phis that can reach a phi. With `stops_at_header`, the header's phis count
 * as such too. */
typedef struct {
    LLVMValueRef value;
    const Node *from; /* the edge by which it arrives; null for the one into the loop */
} Source;
typedef VEC(Source) SourceVec;
SourceVec sources_of_phi(const Body *body, LLVMValueRef phi, bool stops_at_header);

NodeSet reachable_from(const Body *body, NodeSet start, NodeSet avoided);
unsigned common_dominator(const Body *body, NodeSet nodes); /* outside any inner loop */

/* The header phi whose next value this is; or null. */
LLVMValueRef phi_that_carries(const Body *body, LLVMValueRef value);

/* Of a loop that ends only at its latch. */
LLVMBasicBlockRef exit_of_latch(IrLoop *loop);
