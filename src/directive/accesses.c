/* Sort a loop's memory accesses into the groups that its properties list. */
#include "directive/marked_loop.h"
#include "formats/loop_properties.h"

/* The variable from which an address was computed. Nothing is in registers yet, so the way there
 * leads through loads. */
static LLVMValueRef root_of(LLVMValueRef address) {
    while (LLVMIsALoadInst(address) || LLVMIsAGetElementPtrInst(address) ||
           LLVMIsACastInst(address) || LLVMIsAConstantExpr(address) ||
           (LLVMIsAIntrinsicInst(address) && LLVMGetNumArgOperands(address) > 0))
        address = LLVMGetOperand(address, 0);
    return address;
}

bool is_same_address(LLVMValueRef a, LLVMValueRef b) {
    if (a == b)
        return true;
    if (!LLVMIsAInstruction(a) || !LLVMIsAInstruction(b) ||
        LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b) ||
        LLVMTypeOf(a) != LLVMTypeOf(b) || LLVMGetNumOperands(a) != LLVMGetNumOperands(b) ||
        !(LLVMIsALoadInst(a) || LLVMIsAGetElementPtrInst(a) || LLVMIsACallInst(a) ||
          LLVMIsACastInst(a) || LLVMIsABinaryOperator(a)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(a); i++)
        if (!is_same_address(LLVMGetOperand(a, i), LLVMGetOperand(b, i)))
            return false;
    return true;
}

static bool may_hold_address(LLVMValueRef inst) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(inst));
    if (kind == LLVMPointerTypeKind || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind)
        return true;
    return LLVMIsACastInst(inst) || LLVMIsABinaryOperator(inst);
}

typedef struct {
    const MarkedLoop *marked;
    Map reached, *found;
    IrValues pending;
} Search;

static void reach(Search *search, LLVMValueRef value) {
    if (map_get(&search->reached, value))
        return;
    map_put(search->marked->arena, &search->reached, value, value);
    vec_push(search->marked->arena, &search->pending, value);
}

static void follow_use(Search *search, LLVMValueRef value, LLVMValueRef user) {
    const MarkedLoop *marked = search->marked;
    if (LLVMIsAConstantExpr(user))
        reach(search, user);
    if (!LLVMIsAInstruction(user) || ir_calls(user, MARKER_LOOP) ||
        ir_function_of(user) != marked->function)
        return;

    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value) {
        reach(search, root_of(LLVMGetOperand(user, 1)));
        return;
    }
    if (touches_memory(user))
        map_put(marked->arena, search->found, user, user);
    if (may_hold_address(user))
        reach(search, user);
    /* A call, such as a constructor's, may leave the address in a local object that it is given. */
    bool is_call = LLVMIsACallInst(user) || LLVMIsAInvokeInst(user);
    for (unsigned i = 0; is_call && i < LLVMGetNumArgOperands(user); i++)
        if (LLVMIsAAllocaInst(LLVMGetOperand(user, i)))
            reach(search, LLVMGetOperand(user, i));
}

void find_accesses_through(const MarkedLoop *marked, LLVMValueRef address, Map *found) {
    Search search = {.marked = marked, .found = found};
    reach(&search, root_of(address));
    vec_each (value, search.pending)
        each_ir_use (use, value)
            follow_use(&search, value, LLVMGetUser(use));
}

/* Returns `id` with the property, if the group has any member. */
static LLVMMetadataRef with_group(const MarkedLoop *marked, LLVMMetadataRef id,
                                  const char *property, const Map *members, bool only_stores) {
    LLVMMetadataRef group = NULL;
    vec_each (inst, marked->insts) {
        if ((members && !map_get(members, inst)) || (only_stores && !LLVMIsAStoreInst(inst)) ||
            !touches_memory(inst))
            continue;
        group = group ?: access_group_new(marked->context);
        access_group_add(group, inst);
    }
    return group ? loop_id_with(marked->context, id, property, &group, 1) : id;
}

LLVMMetadataRef group_accesses(const MarkedLoop *marked, LLVMMetadataRef id, bool streams_all) {
    id = with_access_order(marked, id);
    id = with_group(marked, id, LOOP_SERIAL_ACCESSES, &marked->serial, false);

    Map repeated = {0};
    for (unsigned i = 0; i < ir_loop_child_count(marked->loop); i++)
        find_repeated(marked, ir_loop_child(marked->loop, i), &repeated);
    id = with_group(marked, id, LOOP_REPEATED_ACCESSES, &repeated, false);

    Map streamed = {0};
    vec_each (variable, marked->variables)
        if (variable.role == MARK_STREAMED)
            find_accesses_through(marked, variable.address, &streamed);
    return with_group(marked, id, LOOP_NONTEMPORAL, streams_all ? NULL : &streamed, true);
}
