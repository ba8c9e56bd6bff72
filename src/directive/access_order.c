/* Record the order of the accesses in a directive's loop, and in the functions that it calls.
 *
 *     void step(int i) { if (c[i]) a[i + d] = 0; else a[i + d] = a[i]; }
 *
 * LLVM merges those stores before it inlines `step`, which puts the first behind a load that it
 * came before. With only the call's place to go by, the vectorizer would not see that. */
#include "bridge/metadata.h"
#include "directive/marked_loop.h"
#include "formats/loop_properties.h"

enum { MAX_FUNCTIONS = 200 }; /* the accesses of any others count as merged */

/* On a function, its tuple, which all the loops that call it share. */
static const char ORDER[] = "weft.access_order";

typedef VEC(LLVMMetadataRef) Nodes;

typedef struct {
    const MarkedLoop *marked;
    Map seen;
    Nodes orders; /* callees first */
} Walk;

/* An instruction is on the way out of a loop if it lies between that loop's blocks, but in none. */
void find_repeated(const MarkedLoop *marked, const IrLoop *loop, Map *repeated) {
    unsigned first = marked->insts.count, last = 0;
    vec_each (inst, marked->insts) {
        if (ir_loop_contains(loop, LLVMGetInstructionParent(inst))) {
            first = first < inst_index ? first : inst_index;
            last = inst_index;
        }
    }
    for (unsigned i = first; i <= last; i++) {
        LLVMValueRef inst = marked->insts.items[i];
        bool is_inside = ir_loop_contains(loop, LLVMGetInstructionParent(inst));
        if (!is_inside || ir_loop_parent(loop) == marked->loop)
            map_put(marked->arena, repeated, inst, is_inside ? inst : NULL);
    }
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        find_repeated(marked, ir_loop_child(loop, i), repeated);
}

static bool may_be_inlined(LLVMValueRef inst) {
    return (LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) && !LLVMIsAIntrinsicInst(inst);
}

static LLVMMetadataRef tuple_of(const MarkedLoop *marked, Nodes nodes) {
    return LLVMMDNodeInContext2(marked->context, nodes.items, nodes.count);
}

static LLVMMetadataRef entry_for(const MarkedLoop *marked, LLVMValueRef inst,
                                 LLVMMetadataRef group) {
    return may_be_inlined(inst) ? LLVMMDNodeInContext2(marked->context, &group, 1) : group;
}

/* Nothing is in registers yet, and most accesses are to variables that will be. */
static bool is_worth_a_place(LLVMValueRef inst) {
    bool is_store = LLVMIsAStoreInst(inst);
    return touches_memory(inst) && !((is_store || LLVMIsALoadInst(inst)) &&
                                     LLVMIsAAllocaInst(LLVMGetOperand(inst, is_store)));
}

static LLVMMetadataRef number_accesses(const MarkedLoop *marked, LLVMValueRef function) {
    MarkedLoop whole = {.arena = marked->arena};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            vec_push(whole.arena, &whole.insts, inst);
    Map repeated = {0};
    analyses_invalidate(marked->analyses, function);
    for (unsigned i = 0; i < ir_function_loop_count(marked->analyses, function); i++)
        find_repeated(&whole, ir_function_loop(marked->analyses, function, i), &repeated);

    Nodes order = {0};
    vec_push(whole.arena, &order, access_group_new(marked->context));
    vec_each (inst, whole.insts) {
        if (!is_worth_a_place(inst))
            continue;
        LLVMMetadataRef group = access_group_new(marked->context);
        access_group_add(group, inst);
        if (map_get(&repeated, inst))
            access_group_add(order.items[0], inst);
        vec_push(whole.arena, &order, entry_for(marked, inst, group));
    }
    return tuple_of(marked, order);
}

static void follow_call(Walk *walk, LLVMValueRef call) {
    const MarkedLoop *marked = walk->marked;
    LLVMValueRef callee = LLVMGetCalledValue(call);
    callee = LLVMIsAFunction(LLVMIsAGlobalAlias(callee) ? LLVMAliasGetAliasee(callee) : callee);
    if (!callee || LLVMIsDeclaration(callee) || callee == marked->function ||
        ir_has_attribute(callee, "noinline") || map_get(&walk->seen, callee) ||
        walk->seen.count == MAX_FUNCTIONS)
        return;
    map_put(marked->arena, &walk->seen, callee, callee);
    each_ir_block (block, callee)
        each_ir_inst (inst, block)
            if (may_be_inlined(inst))
                follow_call(walk, inst);
    unsigned kind = md_kind(marked->context, ORDER);
    if (!md_attached(callee, kind))
        md_attach(callee, kind, number_accesses(marked, callee));
    vec_push(marked->arena, &walk->orders, md_attached(callee, kind));
}

LLVMMetadataRef with_access_order(const MarkedLoop *marked, LLVMMetadataRef id) {
    Walk walk = {.marked = marked};
    Nodes own = {0}, calls = {0};
    vec_push(marked->arena, &calls, access_group_new(marked->context));
    vec_each (inst, marked->insts) {
        if (!touches_memory(inst))
            continue;
        vec_push(marked->arena, &own, access_group_new(marked->context));
        access_group_add(vec_last(own), inst);
        if (!may_be_inlined(inst))
            continue;
        vec_push(marked->arena, &calls, entry_for(marked, inst, vec_last(own)));
        follow_call(&walk, inst);
    }
    id = loop_id_with(marked->context, id, LOOP_SOURCE_ORDER, own.items, own.count);
    if (calls.count == 1)
        return id;
    Nodes orders = {0};
    vec_push(marked->arena, &orders, tuple_of(marked, calls));
    vec_each_reversed (order, walk.orders)
        vec_push(marked->arena, &orders, order);
    return loop_id_with(marked->context, id, LOOP_CALL_ORDERS, orders.items, orders.count);
}
