/* Keep LLVM from merging an access with those of later branches, where that would cost the loop.
 *
 *     if (q[i] < 0) { out[i] = 0; continue; }
 *     out[i] = table[slot[i]];
 *
 * As one store, the first would follow a load that it came before, and the directive no longer
 * vouches for that pair. A run-time check settles most such pairs, but not one with a lookup: an
 * access whose address comes from the data. So two accesses get different `mmra` tags if one that
 * they could not be checked against lies between them. So do stores to different places, which
 * would merge into a lookup. SimplifyCFG does not merge those, and tags
 * with different prefixes have no other effect. The pipeline skips a pass that ignores them. */
#include "bridge/metadata.h"
#include "directive/directive.h"
#include "directive/marked_loop.h"

#include <string.h>

enum { MAX_PARTS = 64 }; /* of an address */

/* Null unless it is set just once. Nothing is in registers yet, so a variable is an alloca. */
static LLVMValueRef only_value_of(LLVMValueRef variable) {
    LLVMValueRef value = NULL;
    each_ir_use (use, variable) {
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
    Map places;   /* the hash of an address to its number */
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
    if (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst)) {
        LLVMValueRef address = LLVMGetOperand(inst, LLVMIsAStoreInst(inst) != NULL);
        return goes_through_plain_pointer(finder->marked, address) &&
               depends_on_data(finder, address);
    }
    bool is_call = LLVMIsACallInst(inst) && !LLVMIsAIntrinsicInst(inst);
    for (unsigned i = 0; is_call && i < LLVMGetNumArgOperands(inst); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(inst, i))) == LLVMPointerTypeKind &&
            goes_through_plain_pointer(finder->marked, LLVMGetOperand(inst, i)))
            return true;
    return false;
}

static unsigned tag_kind(LLVMValueRef value) {
    return md_kind(LLVMGetValueContext(value), "mmra");
}

/* The same for addresses that are computed alike. */
static uintptr_t hash_of(const MarkedLoop *marked, LLVMValueRef value, unsigned *budget) {
    if (!LLVMIsAInstruction(value) || !is_in_marked_loop(marked, value) || *budget == 0)
        return (uintptr_t)value;
    --*budget;
    uintptr_t hash = LLVMGetInstructionOpcode(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        hash = (hash ^ hash >> 29) * (uintptr_t)0x9E3779B97F4A7C15 +
               hash_of(marked, LLVMGetOperand(value, i), budget);
    return hash;
}

/* Numbers the places that are stored to, from 0. */
static unsigned place_of(Finder *finder, LLVMValueRef store) {
    unsigned budget = MAX_PARTS;
    uintptr_t hash = hash_of(finder->marked, LLVMGetOperand(store, 1), &budget);
    const void *key = (const void *)(hash | 1); // NOLINT(performance-no-int-to-ptr)
    unsigned *place = map_get(&finder->places, key);
    if (!place) {
        place = NEW(finder->marked->arena, unsigned);
        *place = finder->places.count;
        map_put(finder->marked->arena, &finder->places, key, place);
    }
    return *place;
}

typedef struct {
    LLVMValueRef access;
    unsigned barriers, place;
} Tag;

static void attach(const MarkedLoop *marked, Tag tag) {
    const char *prefix = arena_format(marked->arena, "weft.access.%u.%u", tag.barriers, tag.place);
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(marked->context, prefix, strlen(prefix)),
                               LLVMMDStringInContext2(marked->context, "apart", strlen("apart"))};
    md_attach(tag.access, tag_kind(tag.access),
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
    VEC(Tag) tags = {0};
    LLVMBasicBlockRef first_block = NULL;
    bool has_branches = false;
    unsigned loads = 0, stores = 0, lookups = 0, scatters = 0; /* so far */
    vec_each (inst, marked->insts) {
        bool is_store = LLVMIsAStoreInst(inst), is_lookup = may_look_up(&finder, inst);
        bool is_access = is_store || LLVMIsALoadInst(inst);
        if (!is_lookup &&
            !(is_access && goes_through_plain_pointer(marked, LLVMGetOperand(inst, is_store))))
            continue;
        unsigned barriers =
            is_store ? (is_lookup ? loads + stores : lookups) : (is_lookup ? stores : scatters);
        if (is_store && !first_block)
            first_block = LLVMGetInstructionParent(inst);
        unsigned place = is_store ? place_of(&finder, inst) : 0;
        /* A loop whose stores are all in one block has none to merge. */
        if (is_store && LLVMGetInstructionParent(inst) != first_block)
            has_branches = true;
        if (is_access && (barriers > 0 || place > 0))
            vec_push(marked->arena, &tags, (Tag){inst, barriers, place});
        loads += !is_store;
        stores += is_store;
        lookups += is_lookup;
        scatters += is_lookup && is_store;
    }
    vec_each (tag, tags)
        if (tag.barriers > 0 || has_branches)
            attach(marked, tag);
}

bool has_unmerged_stores(LLVMValueRef function) {
    unsigned kind = tag_kind(function);
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsAStoreInst(inst) && md_attached(inst, kind))
                return true;
    return false;
}
