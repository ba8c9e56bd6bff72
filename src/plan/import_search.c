/* Import a search: a counted loop that only reads, and may be left early.
 *
 *     for (i = 0; i < n; i++)            the plan tests a vector of iterations,
 *       if (a[i] < 0) break;             and `leave` hands the first that exits to the scalar loop
 *
 * Lanes past that one read memory that the program never would. That is harmless only within an
 * aligned block that it does read, so every load must step through an array, ahead of the first
 * exit. */
#include "plan/importer.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/loops.h"
#include "plan/flow.h"

static bool is_early_exit(const Plan *plan, LLVMBasicBlockRef block) {
    return leaves_loop(plan, block) && !scev_exit_count(plan->evolution, plan->loop, block);
}

bool checks_every_byte(LLVMValueRef function) {
    static const char *const names[] = {"sanitize_address", "sanitize_hwaddress", "sanitize_memtag",
                                        "sanitize_memory", "sanitize_thread"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (ir_has_attribute(function, names[i]))
            return true;
    return false;
}

bool is_search(const Plan *plan) {
    if (ir_loop_child_count(plan->loop) > 0 || checks_every_byte(plan->function))
        return false;
    for (unsigned i = 0; i < ir_loop_block_count(plan->loop); i++) {
        LLVMBasicBlockRef block = ir_loop_block(plan->loop, i);
        each_ir_inst (inst, block)
            if (!LLVMIsALoadInst(inst) && !LLVMIsAPHINode(inst) && !LLVMIsATerminatorInst(inst) &&
                (!ir_can_speculate(inst) || !is_computation(plan, inst)))
                return false;
    }
    return true;
}

static bool add_array(Plan *plan, const Inst *load) {
    Scev *address = scev_of(plan->evolution, load->access.pointer);
    if (scev_is_available_before(plan->evolution, address, plan->loop))
        return true;
    int64_t bytes = type_bytes(plan, load->type);
    Induction walk = induction_of(address, plan->loop);
    int64_t stride = walk.constant_step;
    if (stride == 0 || !scev_is_available_before(plan->evolution, walk.start, plan->loop))
        return false;
    /* Neighbours in one array never start their blocks together. */
    vec_each (known, plan->searched) {
        Scev *gap = scev_subtract(plan->evolution, walk.start, known.first);
        if (gap && scev_kind(gap) == SCEV_CONSTANT && scev_constant(gap) % 16 != 0)
            return false;
    }
    vec_push(plan->arena, &plan->searched,
             (SearchedArray){walk.start, plan_invariant(plan, walk.start), stride});
    return stride == bytes || stride == -bytes;
}

static Inst *build_leaves(Importer *importer, Builder *b, LLVMValueRef terminator) {
    Plan *plan = importer->plan;
    bool first_stays = ir_loop_contains(plan->loop, LLVMGetSuccessor(terminator, 0));
    if (LLVMIsABranchInst(terminator)) {
        Inst *condition = imported(importer, LLVMGetCondition(terminator));
        return first_stays ? build_not(b, condition) : condition;
    }
    /* The cases that go the other way from the default. */
    Inst *differs = plan_bool(plan, false),
         *tested = imported(importer, LLVMGetOperand(terminator, 0));
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
        if (ir_loop_contains(plan->loop, LLVMGetSuccessor(terminator, i)) != first_stays)
            differs =
                build_binary(b, OP_OR, differs,
                             build_icmp(b, LLVMIntEQ, tested,
                                        plan_input(plan, LLVMGetSwitchCaseValue(terminator, i))));
    return first_stays ? differs : build_not(b, differs);
}

void import_search(Importer *importer) {
    Plan *plan = importer->plan;
    Builder b = builder_at_end(plan, plan->exit);
    Inst *leaves = NULL;
    vec_each (block, plan->blocks) {
        bool is_simple = !block->condition;
        each_inst (inst, block)
            is_simple &= inst->op != OP_SERIAL &&
                         (inst->op != OP_LOAD || (!leaves && add_array(plan, inst)));
        if (!is_simple) {
            refuse(plan, REFUSED_TRIP_COUNT, NULL, "it can be left early");
            return;
        }
        if (block->origin)
            vec_push(plan->arena, &plan->search_blocks, block->origin);
        if (!block->origin || !is_early_exit(plan, block->origin))
            continue;
        b.origin = LLVMGetBasicBlockTerminator(block->origin);
        vec_push(plan->arena, &plan->early_exits, b.origin);
        Inst *here = build_leaves(importer, &b, b.origin);
        leaves = leaves ? build_select(&b, leaves, plan_bool(plan, true), here) : here;
    }
    if (leaves && plan->searched.count > 0)
        build_inst(&b, OP_LEAVE, NULL, build_inst(&b, OP_FREEZE, leaves->type, leaves, NULL, NULL),
                   NULL, NULL);
    else
        refuse(plan, REFUSED_TRIP_COUNT, NULL, "it can be left early");
}
