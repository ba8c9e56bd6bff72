#include "vectorize/trust.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "plan/flow.h"
#include "plan/import.h"
#include "vectorize/source_order.h"

Trust read_trust(Plan *plan, const Request *request) {
    return (Trust){request, read_source_order(plan->arena, request)};
}

static bool is_in_arm_before(const Block *block, const Block *join) {
    return join->predecessors.count > 1 && !is_header(join) && !dominates(block, join) &&
           dominates(join->dominator, block) && block->order < join->order;
}

static bool is_in_arm_after(const Block *block, const Block *branch) {
    for (unsigned i = 0; branch->condition && i < 2; i++)
        if (dominates(branch->successors[i], block) &&
            region_contains(branch->region, branch->successors[!i]) &&
            region_contains(branch->region, branch->successors[i]))
            return true;
    return false;
}

bool has_chosen_pointer(const Reference *reference) {
    LLVMValueRef object = reference->pointer ? underlying_object(reference->pointer) : NULL;
    return object && (LLVMIsASelectInst(object) || LLVMIsAPHINode(object));
}

/* An access merged from the arms of a branch may have had a part on either side of the other. */
bool is_in_source_order(const Trust *trust, const Reference *first, const Reference *second) {
    if (!trust->request->source_order)
        return true;
    unsigned a = source_position(&trust->source_order, first->origin),
             b = source_position(&trust->source_order, second->origin);
    if (a && b)
        return a <= b;
    const Block *from = first->inst->block, *to = second->inst->block;
    /* If both were merged, the branch itself may be gone. */
    if (!a && !b && (from == to || has_chosen_pointer(first) || has_chosen_pointer(second)))
        return false;
    return !(!b && is_in_arm_before(from, to)) && !(!a && is_in_arm_after(to, from));
}

/* What LLVM hoists or sinks out of an inner loop is left with no group at all. */
static bool may_be_serial(const Trust *trust, const Reference *reference) {
    LLVMMetadataRef group = trust->request->serial_group;
    return group &&
           (is_in_access_group(reference->origin, group) || !ir_access_groups(reference->origin));
}

/* A directive says nothing of the counters that coverage and profiling add to its loop. */
static bool is_counter(const Reference *reference) {
    LLVMValueRef object = reference->pointer ? underlying_object(reference->pointer) : NULL;
    return object && LLVMIsAGlobalVariable(object) &&
           (string_after(ir_name(object), "__profc_") ||
            string_after(ir_name(object), "__llvm_gcov_ctr"));
}

bool is_promised(const Trust *trust, const Reference *first, const Reference *second) {
    if (is_counter(first) && is_counter(second))
        return false;
    if (may_be_serial(trust, first) && may_be_serial(trust, second))
        return false;
    /* Only a front end can say whether a local array was named in a `private` clause. */
    if (!trust->request->directive && first->base == second->base &&
        LLVMIsAAllocaInst(underlying_object(first->pointer)))
        return false;
    return is_vouched(trust->request) || trust->request->ignores_unproven;
}
