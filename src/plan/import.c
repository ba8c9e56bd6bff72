/* Import a loop: its graph, its private storage, and the values that cross its boundary. */
#include "plan/importer.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/rewrite.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "plan/cleanup.h"
#include "plan/flow.h"

enum { MAX_SWITCH_ARMS = 256 }; /* lanes test for each in turn, where scalar code jumps */

/* A branch whose condition is still to be imported. In a switch, it tests for one destination. */
typedef struct {
    Block *block;
    LLVMValueRef terminator;
    LLVMBasicBlockRef destination;
} PendingBranch;

typedef struct {
    Importer importer;
    Map blocks; /* LLVM block to Block */
    Map bodies; /* the same pairs the other way round, for the blocks that hold instructions */
    VEC(PendingBranch) branches;
} GraphImporter;

static unsigned nest_depth(const IrLoop *loop, unsigned depth) {
    unsigned deepest = depth;
    for (unsigned i = 0; i < ir_loop_child_count(loop) && deepest <= MAX_NEST_DEPTH; i++) {
        unsigned inner = nest_depth(ir_loop_child(loop, i), depth + 1);
        deepest = inner > deepest ? inner : deepest;
    }
    return deepest;
}

static bool check_limits(Plan *plan) {
    unsigned blocks = ir_loop_block_count(plan->loop), insts = 0;
    if (blocks > MAX_NEST_BLOCKS)
        return refuse(plan, REFUSED_LIMIT, NULL, "it has more than %d blocks", MAX_NEST_BLOCKS);
    if (nest_depth(plan->loop, 1) > MAX_NEST_DEPTH)
        return refuse(plan, REFUSED_LIMIT, NULL, "it nests more than %d deep", MAX_NEST_DEPTH);
    for (unsigned i = 0; i < blocks; i++) {
        LLVMBasicBlockRef block = ir_loop_block(plan->loop, i);
        each_ir_inst (inst, block)
            insts++;
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAInvokeInst(terminator))
            return refuse(plan, REFUSED_CONTROL_FLOW, terminator,
                          "a call in it may throw an exception");
        if (!LLVMIsABranchInst(terminator) && !LLVMIsASwitchInst(terminator))
            return refuse(plan, REFUSED_CONTROL_FLOW, terminator, "it holds a computed goto");
    }
    return insts <= MAX_NEST_INSTRUCTIONS ||
           refuse(plan, REFUSED_LIMIT, NULL, "it has more than %d instructions",
                  MAX_NEST_INSTRUCTIONS);
}

/* The vector loop runs only iterations that are known to finish, so exits are left out. */
static bool find_trip_count(Importer *importer) {
    Plan *plan = importer->plan;
    LLVMBasicBlockRef latch = ir_loop_latch(plan->loop), exiting = NULL;
    unsigned exits = 0;
    each_loop_block (block, plan->loop) {
        if (leaves_loop(plan, block)) {
            exiting = block;
            exits++;
        }
    }
    if (latch && exits == 1)
        plan->back_edges = scev_exit_count(plan->evolution, plan->loop, exiting);
    else if (latch)
        plan->back_edges = back_edges_of_loop(plan->evolution, plan->loop).exact;

    if (!plan->back_edges && import_search(importer))
        return true;
    if (!plan->back_edges || type_bits(plan, scev_type(plan->back_edges)) > 64 ||
        !scev_is_available_before(plan->evolution, plan->back_edges, plan->loop))
        return refuse(plan, REFUSED_TRIP_COUNT, NULL,
                      exits > 1 ? "it can be left early"
                                : "its trip count is not known when it starts");
    plan->ends_at_latch =
        exits == 1 && exiting == latch && LLVMIsABranchInst(LLVMGetBasicBlockTerminator(latch));
    return true;
}

static bool check_entries(Plan *plan) {
    LLVMValueRef header = LLVMBasicBlockAsValue(ir_loop_header(plan->loop));
    each_ir_use (use, header) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsABranchInst(user) && !LLVMIsASwitchInst(user) && !LLVMIsAInvokeInst(user))
            return refuse(plan, REFUSED_CONTROL_FLOW, NULL, "a computed goto leads into it");
    }
    return true;
}

/* A speculation makes some branches constant. Only those outside the inner loops are followed, and
 * none that leaves the loop, so that all loops keep their ways round and out. */
static bool is_pruned(const Plan *plan, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    if (!never_goes_to(from, to) || ir_loop_of_block(plan->analyses, from) != plan->loop)
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    return ir_loop_contains(plan->loop, LLVMGetSuccessor(branch, 0)) &&
           ir_loop_contains(plan->loop, LLVMGetSuccessor(branch, 1)) &&
           to != ir_loop_header(plan->loop);
}

static Map find_live_blocks(const Plan *plan) {
    Map live = {0};
    VEC(LLVMBasicBlockRef) pending = {0};
    vec_push(plan->arena, &pending, ir_loop_header(plan->loop));
    vec_each (block, pending) {
        if (map_get(&live, block) || !ir_loop_contains(plan->loop, block))
            continue;
        map_put(plan->arena, &live, block, block);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            if (!is_pruned(plan, block, LLVMGetSuccessor(terminator, i)))
                vec_push(plan->arena, &pending, LLVMGetSuccessor(terminator, i));
    }
    return live;
}

/* LLVM inverts branches freely but seldom moves blocks, so their layout is the best guide to
 * source order. */
static void create_blocks(GraphImporter *graph) {
    Plan *plan = graph->importer.plan;
    LLVMBasicBlockRef header = ir_loop_header(plan->loop);
    Map live = find_live_blocks(plan);
    LLVMBasicBlockRef cursors[2] = {header, LLVMGetPreviousBasicBlock(header)};
    unsigned ranks[2] = {1U << 30, (1U << 30) - 2};
    for (unsigned found = 0, side = 0; found < ir_loop_block_count(plan->loop); side = !side) {
        LLVMBasicBlockRef origin = cursors[side];
        if (!origin)
            continue;
        found += ir_loop_contains(plan->loop, origin);
        if (map_get(&live, origin)) {
            Block *block = block_new(plan, NULL);
            block->origin = origin;
            block->source_rank = ranks[side];
            ranks[side] += side ? -2U : 2U;
            map_put(plan->arena, &graph->blocks, origin, block);
            map_put(plan->arena, &graph->bodies, block, origin);
        }
        cursors[side] = side ? LLVMGetPreviousBasicBlock(origin) : LLVMGetNextBasicBlock(origin);
    }
}

static Block *target_of_edge(GraphImporter *graph, LLVMBasicBlockRef successor) {
    Plan *plan = graph->importer.plan;
    return successor == ir_loop_header(plan->loop) ? plan->exit
                                                   : map_get(&graph->blocks, successor);
}

static double chance_of_destination(LLVMValueRef terminator, LLVMBasicBlockRef destination) {
    double chance = 0;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSuccessor(terminator, i) == destination)
            chance += ir_successor_probability(terminator, i);
    return chance;
}

static void sort_by_rank(GraphImporter *graph, LLVMBasicBlockRef *blocks, unsigned count) {
    for (unsigned i = 1; i < count; i++) {
        LLVMBasicBlockRef moved = blocks[i];
        unsigned rank = target_of_edge(graph, moved)->source_rank, at = i;
        for (; at > 0 && target_of_edge(graph, blocks[at - 1])->source_rank > rank; at--)
            blocks[at] = blocks[at - 1];
        blocks[at] = moved;
    }
}

/* A switch becomes a chain of tests, one for each destination but the last. */
static void import_edges(GraphImporter *graph, Block *block) {
    Plan *plan = graph->importer.plan;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->origin);
    unsigned count = LLVMGetNumSuccessors(terminator);
    bool is_switch = LLVMIsASwitchInst(terminator);
    LLVMBasicBlockRef fallback = is_switch ? LLVMGetSwitchDefaultDest(terminator) : NULL;

    VEC(LLVMBasicBlockRef) destinations = {0};
    Map seen = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, i);
        if (successor != fallback && target_of_edge(graph, successor) &&
            !map_get(&seen, successor) && !is_pruned(plan, block->origin, successor))
            vec_push(plan->arena, &destinations, successor);
        map_put(plan->arena, &seen, successor, successor);
    }
    if (fallback && target_of_edge(graph, fallback))
        vec_push(plan->arena, &destinations, fallback);

    /* Lanes run the arms in the order of the tests, and a directive relies on the source's. */
    bool needs_order = is_switch && destinations.count <= MAX_SWITCH_ARMS &&
                       loop_id_property(ir_loop_id(plan->loop), LOOP_SOURCE_ORDER);
    if (needs_order)
        sort_by_rank(graph, destinations.items, destinations.count);

    if (destinations.count > MAX_SWITCH_ARMS)
        refuse(plan, REFUSED_LIMIT, terminator, "a switch in it has more than %d arms",
               MAX_SWITCH_ARMS);

    double remaining = 1;
    for (unsigned i = 0; i + 1 < destinations.count; i++) {
        LLVMBasicBlockRef destination = destinations.items[i];
        bool is_last = i + 2 == destinations.count;
        Block *otherwise =
            is_last ? target_of_edge(graph, vec_last(destinations)) : block_new(plan, block);
        if (!is_last)
            otherwise->source_rank = target_of_edge(graph, destinations.items[i + 1])->source_rank;
        block_branch(plan, block, plan_bool(plan, true), target_of_edge(graph, destination),
                     otherwise);
        vec_push(plan->arena, &graph->branches, (PendingBranch){block, terminator, destination});

        double chance = count <= 64 ? chance_of_destination(terminator, destination) : -1;
        block->is_weighted = chance >= 0 && remaining > 0;
        block->probability = block->is_weighted && chance <= remaining
                                 ? chance / remaining
                                 : 1.0 / (destinations.count - i);
        remaining -= chance;
        block = otherwise;
    }
    if (destinations.count == 1)
        block_jump(plan, block, target_of_edge(graph, destinations.items[0]));
}

static void import_condition(Importer *importer, PendingBranch branch) {
    Builder b = builder_at_end(importer->plan, branch.block);
    b.origin = branch.terminator;
    branch.block->condition = build_goes_to(importer, &b, branch.terminator, branch.destination);
}

static void mark_derived(Importer *importer, LLVMValueRef alloca) {
    Plan *plan = importer->plan;
    ValueVec pending = {0};
    vec_push(plan->arena, &pending, alloca);
    while (pending.count > 0) {
        LLVMValueRef value = vec_pop(&pending);
        if (map_get(&importer->private_derived, value))
            continue;
        map_put(plan->arena, &importer->private_derived, value, value);
        each_ir_use (use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!is_in_loop(plan, user) && !ir_reads_memory(user) && !ir_writes_memory(user))
                vec_push(plan->arena, &pending, user);
        }
    }
}

static bool is_lifetime_marker(LLVMValueRef inst, LLVMValueRef alloca) {
    return ir_calls(inst, "llvm.lifetime.") && LLVMGetOperand(inst, 0) == alloca;
}

/* Rotating a loop can leave an object's life starting in one iteration and ending in the next. */
static bool is_live_at_header(const Plan *plan, LLVMValueRef alloca) {
    ValueVec pending = {0};
    Map seen = {0};
    each_ir_use (use, alloca)
        if (ir_calls(LLVMGetUser(use), "llvm.lifetime.start"))
            vec_push(plan->arena, &pending, LLVMGetNextInstruction(LLVMGetUser(use)));
    vec_each (inst, pending) {
        while (!is_lifetime_marker(inst, alloca) && !LLVMIsATerminatorInst(inst))
            inst = LLVMGetNextInstruction(inst);
        for (unsigned i = 0; LLVMIsATerminatorInst(inst) && i < LLVMGetNumSuccessors(inst); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(inst, i);
            if (next == ir_loop_header(plan->loop))
                return true;
            if (!map_get(&seen, next))
                vec_push(plan->arena, &pending, LLVMGetFirstInstruction(next));
            map_put(plan->arena, &seen, next, next);
        }
    }
    return false;
}

static void find_private_allocas(Importer *importer) {
    Plan *plan = importer->plan;
    each_loop_block (block, plan->loop) {
        each_ir_inst (inst, block) {
            if (!string_equals(ir_intrinsic_name(inst), "llvm.lifetime.start"))
                continue;
            LLVMValueRef alloca = LLVMGetOperand(inst, 0);
            if (!LLVMIsAAllocaInst(alloca) || map_get(&importer->private_derived, alloca))
                continue;
            if (is_live_at_header(plan, alloca))
                refuse(plan, REFUSED_CARRIED_VALUE, inst, "a local array lives across iterations");
            vec_push(plan->arena, &plan->private_allocas, alloca);
            mark_derived(importer, alloca);
        }
    }
}

static void import_phi_operands(Importer *importer, Block *block) {
    each_phi (phi, block) {
        vec_each (from, block->predecessors)
            vec_push(importer->plan->arena, &phi->operands,
                     imported_element(importer, ir_incoming_value(phi->origin, from->origin),
                                      (unsigned)phi->detail));
        phi->detail = 0;
    }
}

static void import_carried_values(Importer *importer) {
    Plan *plan = importer->plan;
    Builder b = builder_at_end(plan, plan->entry);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(ir_loop_header(plan->loop));
         LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        if (!is_lane_type(LLVMTypeOf(phi)))
            refuse(plan, REFUSED_CARRIED_VALUE, phi, "it carries a value of an unsupported type");
        import_carried_value(importer, &b, phi);
    }
}

static bool is_used_after_loop(const Plan *plan, LLVMValueRef value) {
    each_ir_use (use, value)
        if (!is_in_loop(plan, LLVMGetUser(use)))
            return true;
    return false;
}

static void import_results(Importer *importer) {
    Plan *plan = importer->plan;
    Builder b = builder_at_end(plan, plan->exit);
    vec_each (carried, plan->carried) {
        b.origin = carried.phi;
        build_inst(&b, OP_CARRY, NULL, imported(importer, carried.result), NULL, NULL)->detail =
            carried_index;
    }
    for (unsigned i = 0; plan->ends_at_latch && i < ir_loop_block_count(plan->loop); i++) {
        each_ir_inst (inst, ir_loop_block(plan->loop, i)) {
            if (!is_used_after_loop(plan, inst))
                continue;
            Inst *value = map_get(&importer->values, inst);
            if (!value || !inst_dominates_block_end(value, plan->exit)) {
                plan->ends_at_latch = false;
                return;
            }
            b.origin = inst;
            build_inst(&b, OP_LAST, NULL, value, NULL, NULL)->detail = plan->carried.count;
            vec_push(plan->arena, &plan->carried,
                     (Carried){.kind = CARRIED_SCALAR, .type = value->type, .result = inst});
        }
    }
}

Plan *plan_new(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop) {
    Plan *plan = NEW(arena, Plan);
    plan->arena = arena;
    plan->analyses = analyses;
    plan->loop = loop;
    plan->function = ir_loop_function(loop);
    plan->context = LLVMGetValueContext(plan->function);
    plan->layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(plan->function));
    plan->machine = machine_of(arena, analyses, plan->function);
    plan->evolution = evolution;
    return plan;
}

/* A loop that only its data ends is mostly shorter than one that counts: a probe or a descent, and
 * still more one that reads nothing, as it converges or runs out of bits. */
static double guess_trips(const Plan *plan, const Region *region) {
    enum { COUNTED_TRIPS = 32, WALKED_TRIPS = 8, COMPUTED_TRIPS = 4 };
    IrLoop *loop = ir_loop_of_block(plan->analyses, region->header->origin);
    double usual = COUNTED_TRIPS;
    if (!back_edges_of_loop(plan->evolution, loop).bound)
        usual = region_memory_insts(plan, region).count > 0 ? WALKED_TRIPS : COMPUTED_TRIPS;
    return expected_trips(plan->evolution, loop, usual);
}

Plan *plan_import(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop,
                  LLVMMetadataRef serial_group) {
    Plan *plan = plan_new(arena, analyses, evolution, loop);
    GraphImporter graph = {.importer = {.plan = plan, .serial_group = serial_group}};
    Importer *importer = &graph.importer;
    if (!check_limits(plan))
        return plan;
    find_private_allocas(importer);
    if (!check_entries(plan) || !find_trip_count(importer) || plan->search)
        return plan;

    create_blocks(&graph);
    unsigned bodies = plan->blocks.count;
    plan->entry = block_new(plan, NULL);
    plan->exit = block_new(plan, NULL);
    plan->exit->source_rank = UINT32_MAX - 1;
    block_jump(plan, plan->entry, map_get(&graph.blocks, ir_loop_header(loop)));
    for (unsigned i = 0; i < bodies; i++)
        import_edges(&graph, plan->blocks.items[i]);
    if (is_refused(plan) || !plan_analyze_flow(plan))
        return plan;

    find_split_vectors(importer);
    import_carried_values(importer);
    vec_each (block, plan->blocks)
        if (map_get(&graph.bodies, block) && !is_refused(plan))
            import_instructions(importer, block);
    if (is_refused(plan))
        return plan;
    vec_each (branch, graph.branches)
        import_condition(importer, branch);
    vec_each (block, plan->blocks)
        import_phi_operands(importer, block);
    import_results(importer);
    vec_each (region, plan->regions)
        region->header->trips = guess_trips(plan, region);
    vec_each (block, plan->blocks)
        if (map_get(&graph.bodies, block))
            import_failures(importer, block);
    if (is_refused(plan))
        return plan;

    plan_normalize_flow(plan);
    plan_mark_escapes(plan);
    plan_simplify(plan);
    return plan;
}
