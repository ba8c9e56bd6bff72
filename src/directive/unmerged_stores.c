/* Keep LLVM from merging a store with those of later branches, where that would cost the loop.
 *
 *     if (q[i] < 0) { out[i] = 0; continue; }
 *     out[i] = table[slot[i]];
 *
 * As one store, the first would follow a load that it came before, and the directive no longer
 * vouches for that pair. A run-time check settles most such pairs, but not one whose address comes
 * from the data. SimplifyCFG does not merge accesses whose `mmra` tags differ, and tags with
 * different prefixes have no other effect. The pipeline skips a pass that ignores them. */
#include "bridge/metadata.h"
#include "directive/directive.h"
#include "directive/marked_loop.h"

#include <string.h>

enum { MAX_PARTS = 64 }; /* of an address */

/* Null unless it is set just once. Nothing is in registers yet, so a variable is an alloca. */
static LLVMValueRef only_value_of(LLVMValueRef variable) {
    LLVMValueRef value = NULL;
    each_ir_use(use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAStoreInst(user) || LLVMGetOperand(user, 1) != variable)
            continue;
        if (value)
            return NULL;
        value = LLVMGetOperand(user, 0);
    }
    return value;
}

typedef struct {
    const MarkedLoop *marked;
    Map assigned; /* a variable to the last value that the loop gives it */
    Map changing; /* the variables that it gives more than one */
    unsigned budget;
} Finder;

static bool depends_on_data(Finder *finder, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || !is_in_marked_loop(finder->marked, value) ||
        finder->budget == 0)
        return false;
    finder->budget--;
    if (LLVMIsALoadInst(value)) {
        LLVMValueRef variable = LLVMGetOperand(value, 0);
        LLVMValueRef assigned = map_get(&finder->assigned, variable);
        return LLVMIsAGetElementPtrInst(variable) || map_get(&finder->changing, variable) ||
               (assigned && depends_on_data(finder, assigned));
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool depends = opcode == LLVMSRem || opcode == LLVMURem || opcode == LLVMCall ||
                   opcode == LLVMPHI || opcode == LLVMFPToSI || opcode == LLVMFPToUI;
    for (int i = 0; !depends && i < LLVMGetNumOperands(value); i++)
        depends = depends_on_data(finder, LLVMGetOperand(value, i));
    return depends;
}

static bool is_restricted(const MarkedLoop *marked, LLVMValueRef value) {
    unsigned kind = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
    for (unsigned i = 0; LLVMIsAArgument(value) && i < LLVMCountParams(marked->function); i++)
        if (LLVMGetParam(marked->function, i) == value)
            return LLVMGetEnumAttributeAtIndex(marked->function, i + 1, kind);
    return false;
}

/* Named arrays and `restrict` parameters are known to be apart from the others. */
static bool goes_through_plain_pointer(const MarkedLoop *marked, LLVMValueRef address) {
    while (LLVMIsAGetElementPtrInst(address))
        address = LLVMGetOperand(address, 0);
    if (!LLVMIsALoadInst(address))
        return false;
    LLVMValueRef variable = LLVMIsAAllocaInst(LLVMGetOperand(address, 0));
    LLVMValueRef pointer = variable ? only_value_of(variable) : NULL;
    return !pointer || !is_restricted(marked, pointer);
}

/* A function that is given a pointer may be inlined, and look anything up. */
static bool may_look_up(Finder *finder, LLVMValueRef inst) {
    finder->budget = MAX_PARTS;
    if (LLVMIsALoadInst(inst))
        return goes_through_plain_pointer(finder->marked, LLVMGetOperand(inst, 0)) &&
               depends_on_data(finder, LLVMGetOperand(inst, 0));
    bool is_call = LLVMIsACallInst(inst) && !LLVMIsAIntrinsicInst(inst);
    for (unsigned i = 0; is_call && i < LLVMGetNumArgOperands(inst); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(inst, i))) == LLVMPointerTypeKind &&
            goes_through_plain_pointer(finder->marked, LLVMGetOperand(inst, i)))
            return true;
    return false;
}

static unsigned tag_kind(LLVMValueRef value) {
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(value), "mmra", strlen("mmra"));
}

static void tag(const MarkedLoop *marked, LLVMValueRef store, unsigned number) {
    const char *prefix = arena_format(marked->arena, "weft.store.%u", number);
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(marked->context, prefix, strlen(prefix)),
                               LLVMMDStringInContext2(marked->context, "apart", strlen("apart"))};
    md_attach(store, tag_kind(store),
              LLVMMDNodeInContext2(marked->context, parts, COUNT_OF(parts)));
}

void keep_stores_unmerged(const MarkedLoop *marked) {
    Finder finder = {.marked = marked};
    vec_each (inst, marked->insts) {
        LLVMValueRef variable =
            LLVMIsAStoreInst(inst) ? LLVMIsAAllocaInst(LLVMGetOperand(inst, 1)) : NULL;
        if (variable && map_get(&finder.assigned, variable))
            map_put(marked->arena, &finder.changing, variable, variable);
        if (variable)
            map_put(marked->arena, &finder.assigned, variable, LLVMGetOperand(inst, 0));
    }
    bool precedes_lookup = false;
    unsigned tags = 0;
    vec_each_reversed (inst, marked->insts) {
        precedes_lookup = precedes_lookup || may_look_up(&finder, inst);
        if (precedes_lookup && LLVMIsAStoreInst(inst) &&
            goes_through_plain_pointer(marked, LLVMGetOperand(inst, 1)))
            tag(marked, inst, tags++);
    }
}

bool has_unmerged_stores(LLVMValueRef function) {
    unsigned kind = tag_kind(function);
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsAStoreInst(inst) && md_attached(inst, kind))
                return true;
    return false;
}
