/* Keep LLVM from letting a store overtake an access of another type.
 *
 *     for (int i = 0; i < n; i++) count[i] = k, record[i] = x;
 *
 * Allocated memory takes the type of what is stored in it, so the two arrays may be one. LLVM takes
 * different types for different places. That is true of a load and the stores before it, but not
 * of a store and what came before. So while a pass runs that would exchange such a pair, one of the
 * two goes without its type. It gets that back afterwards, so that other passes do as they do under
 * clang. */
#include "bridge/alias.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/scev.h"
#include "depend/loops.h"
#include "depend/variables.h"
#include "formats/loop_properties.h"
#include "repair/invariance.h"
#include "repair/repair.h"
#include "target/function_options.h"

enum { MAX_COMPARED = 64 }; /* past so many accesses of other types, one is taken to overlap */

static const char HIDDEN_TAG[] = "weft.tbaa";

typedef struct {
    LLVMMetadataRef type;
    ValueVec accesses;
} Group;
typedef VEC(Group *) GroupVec;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    GroupVec loads, stores; /* of the loop, or of the block so far */
    ValueVec exposed;
} Search;

typedef bool PairTest(const Search *search, LLVMValueRef access, LLVMValueRef other);

/* Two fields of one struct are not of different types in this sense. */
static LLVMMetadataRef outermost_type(LLVMValueRef access) {
    return md_operand(ir_type_tag(access), 0);
}

static bool is_store(LLVMValueRef inst) {
    return LLVMIsAStoreInst(inst) || ir_calls(inst, "llvm.masked.store");
}

static void add_access(Search *search, LLVMValueRef access) {
    GroupVec *groups = is_store(access) ? &search->stores : &search->loads;
    Group *found = NULL;
    vec_each (group, *groups)
        if (group->type == outermost_type(access))
            found = group;
    if (!found) {
        vec_push(search->arena, groups, found = NEW(search->arena, Group));
        found->type = outermost_type(access);
    }
    vec_push(search->arena, &found->accesses, access);
}

static bool any_of_other_type(const Search *search, GroupVec groups, LLVMValueRef access,
                              PairTest *test) {
    unsigned compared = 0;
    vec_each (group, groups) {
        if (group->type == outermost_type(access))
            continue;
        vec_each (other, group->accesses)
            if (++compared > MAX_COMPARED || test(search, access, other))
                return true;
    }
    return false;
}

static ValueVec survey_loop(Search *search, IrLoop *loop, bool (*is_wanted)(LLVMValueRef)) {
    search->loop = loop;
    search->loads = search->stores = (GroupVec){0};
    ValueVec accesses = {0};
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (is_wanted(inst))
                vec_push(search->arena, &accesses, inst);
    vec_each (access, accesses)
        add_access(search, access);
    return accesses;
}

static bool precedes_in_block(LLVMValueRef first, LLVMValueRef second) {
    while (first && first != second)
        first = LLVMGetNextInstruction(first);
    return first;
}

static unsigned hidden_kind(LLVMValueRef value) {
    return md_kind(ir_context(value), HIDDEN_TAG);
}

static bool end_search(Search *search, bool keeps_tags) {
    vec_each (access, search->exposed) {
        if (keeps_tags)
            md_attach(access, hidden_kind(access), ir_type_tag(access));
        ir_set_type_tag(access, NULL);
    }
    arena_free(search->arena);
    return search->exposed.count > 0;
}

static void restore_block(LLVMBasicBlockRef block, unsigned kind) {
    each_ir_inst (inst, block) {
        LLVMMetadataRef tag = md_attached(inst, kind);
        if (!tag)
            continue;
        md_attach(inst, kind, NULL);
        ir_set_type_tag(inst, tag);
    }
}

void restore_hidden_types(LLVMValueRef function, IrLoop *loop) {
    unsigned kind = hidden_kind(function);
    for (unsigned i = 0; loop && i < ir_loop_block_count(loop); i++)
        restore_block(ir_loop_block(loop, i), kind);
    if (!loop)
        each_ir_block (block, function)
            restore_block(block, kind);
}

/* The loop vectorizer runs a vector of one statement before any of the next. Without the type, it
 * checks at run time that the two are apart. */

static bool is_typed_access(LLVMValueRef inst) {
    return pointer_of(inst) && ir_type_tag(inst) && !is_tagged_by_variable(inst);
}

static bool is_trusted(const Search *search, LLVMValueRef access) {
    Evolution *evolution = evolution_of(search->analyses, ir_function_of(access));
    return LLVMIsALoadInst(access) &&
           !may_read_retyped(evolution, access, pointer_of(access), search->loop);
}

static bool is_overtaken_in_lanes(const Search *search, LLVMValueRef access, LLVMValueRef store) {
    LLVMValueRef function = ir_function_of(access);
    LLVMValueRef pointer = pointer_of(access), written = pointer_of(store);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(access);
    if (pointers_may_overlap(search->analyses, function, written, store, pointer, access) ||
        !pointers_may_overlap(search->analyses, function, written, NULL, pointer, NULL))
        return false;
    return block == LLVMGetInstructionParent(store)
               ? precedes_in_block(store, access)
               : !ir_dominates(search->analyses, block, LLVMGetInstructionParent(store));
}

static bool hide_from_vectorizer(LLVMValueRef function, Analyses *analyses) {
    if (!options_of(function).vectorize)
        return false;
    Search search = {.arena = arena_new(), .analyses = analyses};
    IrLoopVec loops = innermost_loops(search.arena, analyses, function);
    vec_each (loop, loops) {
        if (loop_id_number(ir_loop_id(loop), LOOP_IS_VECTORIZED, 0))
            continue;
        ValueVec accesses = survey_loop(&search, loop, is_typed_access);
        vec_each (access, accesses)
            if (!is_trusted(&search, access) &&
                any_of_other_type(&search, search.stores, access, is_overtaken_in_lanes))
                vec_push(search.arena, &search.exposed, access);
    }
    return end_search(&search, true);
}

const IrPass pass_retyped_stores = {.name = "weft-retyped-stores",
                                    .run_on_function = hide_from_vectorizer};

/* The other passes work on all code, so only what may well change its type counts: not a variable,
 * nor a member of a struct. */
static bool may_change_type(LLVMValueRef inst) {
    LLVMMetadataRef tag = ir_type_tag(inst);
    if (!tag || md_operand(tag, 0) != md_operand(tag, 1) || is_tagged_by_variable(inst) ||
        !(is_store(inst) || LLVMIsALoadInst(inst) || ir_calls(inst, "llvm.masked.load")))
        return false;
    LLVMValueRef object = underlying_object(LLVMGetOperand(inst, is_store(inst)));
    return !LLVMIsAGlobalVariable(object) && !LLVMIsAAllocaInst(object);
}

static bool is_apart_by_type_alone(const Search *search, LLVMValueRef access, LLVMValueRef other) {
    return !accesses_may_alias(search->analyses, access, other, true) &&
           accesses_may_alias(search->analyses, access, other, false);
}

static bool is_overwritten(const void *state, LLVMValueRef load) {
    const Search *search = state;
    vec_each (group, search->stores)
        vec_each (store, group->accesses)
            if (store_index < MAX_COMPARED &&
                accesses_may_alias(search->analyses, load, store, true))
                return true;
    return false;
}

static bool may_be_invariant(const Search *search, LLVMValueRef value) {
    return may_be_invariant_from(search->loop, value, 0, is_overwritten, search);
}

static bool may_come_last(const Search *search, LLVMValueRef store, LLVMValueRef other) {
    return is_apart_by_type_alone(search, store, other) && !precedes_in_block(other, store);
}

/* A store to one place is made once: after the loop, or ahead of it if its value is fixed too. */
static bool may_leave_loop_wrongly(const Search *search, LLVMValueRef store) {
    if (!may_be_invariant(search, pointer_of(store)))
        return false;
    bool may_go_first = may_be_invariant(search, LLVMGetOperand(store, 0));
    return any_of_other_type(search, search->stores, store,
                             may_go_first ? is_apart_by_type_alone : may_come_last);
}

void hide_types_of_invariant_stores(Analyses *analyses, LLVMValueRef function, IrLoop *loop) {
    if (!options_of(function).vectorize)
        return;
    Search search = {.arena = arena_new(), .analyses = analyses};
    ValueVec accesses = survey_loop(&search, loop, may_change_type);
    vec_each (access, accesses)
        if (LLVMIsAStoreInst(access) && may_leave_loop_wrongly(&search, access))
            vec_push(search.arena, &search.exposed, access);
    end_search(&search, true);
}

static bool untag_later_stores(Analyses *analyses, LLVMValueRef function, bool keeps_tags) {
    if (!options_of(function).vectorize)
        return false;
    Search search = {.arena = arena_new(), .analyses = analyses};
    each_ir_block (block, function) {
        search.loads = search.stores = (GroupVec){0};
        each_ir_inst (inst, block) {
            if (!may_change_type(inst))
                continue;
            if (is_store(inst) &&
                (any_of_other_type(&search, search.stores, inst, is_apart_by_type_alone) ||
                 any_of_other_type(&search, search.loads, inst, is_apart_by_type_alone)))
                vec_push(search.arena, &search.exposed, inst);
            add_access(&search, inst);
        }
    }
    return end_search(&search, keeps_tags);
}

void hide_types_of_later_stores(Analyses *analyses, LLVMValueRef function) {
    untag_later_stores(analyses, function, true);
}

static bool hide_from_scheduler(LLVMValueRef function, Analyses *analyses) {
    return untag_later_stores(analyses, function, false);
}

const IrPass pass_ordered_stores = {.name = "weft-ordered-stores",
                                    .run_on_function = hide_from_scheduler};
