#include "runtime/statement_nests.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/clobbers.h"
#include "depend/variables.h"
#include "depend/walker.h"

#include <stdlib.h>

enum { MAX_AGE = 2048 }; /* in instructions, of a load ahead of its statement */
enum { MAX_SYMBOLS = 128 };

static const char IMPLIED[] = "weft.implied";

static LLVMBasicBlockRef block_of(LLVMValueRef inst) {
    return LLVMGetInstructionParent(inst);
}

static bool is_stored(LLVMValueRef value) {
    each_ir_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) || (LLVMIsACastInst(user) && is_stored(user)))
            return true;
    }
    return false;
}

/* A `do` loop keeps its variable in memory, until LLVM has seen to that. */
bool mark_implied_loop(LLVMBasicBlockRef header) {
    each_ir_phi (phi, header)
        if (is_stored(phi))
            return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header);
    if (!LLVMIsAPHINode(LLVMGetFirstInstruction(header)))
        return false;
    md_attach(branch, md_kind(ir_context(branch), IMPLIED),
              LLVMMDNodeInContext2(ir_context(branch), NULL, 0));
    return true;
}

/* The header ends with the counter, the trips that are left, and a test of those. */
static LLVMValueRef counter_of(IrLoop *loop) {
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(ir_loop_header(loop)));
    LLVMValueRef test = branch ? LLVMIsAICmpInst(LLVMGetPreviousInstruction(branch)) : NULL;
    LLVMValueRef left = test ? LLVMIsAPHINode(LLVMGetPreviousInstruction(test)) : NULL;
    if (!left || !md_attached(branch, md_kind(ir_context(branch), IMPLIED)) ||
        !ir_loop_latch(loop) || LLVMCountIncoming(left) != 2 || !LLVMIsConditional(branch) ||
        LLVMGetCondition(branch) != test || LLVMGetOperand(test, 0) != left ||
        ir_loop_contains(loop, LLVMGetSuccessor(branch, 1)))
        return NULL;
    return LLVMGetPreviousInstruction(left);
}

/* `is_empty` is false wherever the loop runs, or null. */
static void drop_choice_of_trips(IrLoop *loop, LLVMValueRef is_empty) {
    LLVMValueRef left = counter_of(loop) ? LLVMGetNextInstruction(counter_of(loop)) : NULL;
    unsigned entry = left ? !ir_incoming_index(left, ir_loop_latch(loop)) : 0;
    LLVMValueRef choice = left ? LLVMIsASelectInst(LLVMGetIncomingValue(left, entry)) : NULL;
    LLVMValueRef test =
        choice && LLVMIsNull(LLVMGetOperand(choice, 1)) ? LLVMGetOperand(choice, 0) : NULL;
    if (test && test == is_empty)
        LLVMSetOperand(left, entry, LLVMGetOperand(choice, 2));
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        drop_choice_of_trips(ir_loop_child(loop, i), test);
}

void finish_implied_loops(Analyses *analyses, LLVMValueRef function) {
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        drop_choice_of_trips(ir_function_loop(analyses, function, i), NULL);
    unsigned mark = md_kind(ir_context(function), IMPLIED);
    each_ir_block (block, function)
        md_attach(LLVMGetBasicBlockTerminator(block), mark, NULL);
}

static bool read_site(Statement *s, LLVMValueRef access, Site *site) {
    *site = (Site){.access = access};
    for (IrLoop *loop = ir_loop_of_block(s->analyses, block_of(access)); loop != s->around;
         loop = ir_loop_parent(loop)) {
        if (!loop || site->depth == MAX_LEVELS || !counter_of(loop))
            return false;
        if (!s->nest)
            s->nest = nest_new(s->arena, s->analyses, NULL, loop);
        Polynomial *level = NEW(s->arena, Polynomial);
        *level = poly_numbered_symbol(s->nest, site->depth);
        map_put(s->arena, &s->forms, counter_of(loop), level);
        site->counters[site->depth] = counter_of(loop);
        site->loops[site->depth++] = loop;
    }
    return site->depth > 0 && ir_loop_child_count(site->loops[0]) == 0;
}

static bool is_in_arm(const Statement *s, LLVMValueRef branch, unsigned arm, LLVMValueRef inst) {
    LLVMBasicBlockRef first = LLVMGetSuccessor(branch, arm);
    return only_way_into(s->analyses, first) == block_of(branch) &&
           ir_dominates(s->analyses, first, block_of(inst));
}

/* Flang's own test for the special version asks only whether strides are those of elements. */
static bool tests_strides(LLVMValueRef condition) {
    if (ir_has_opcode(condition, LLVMAnd))
        return tests_strides(LLVMGetOperand(condition, 0)) &&
               tests_strides(LLVMGetOperand(condition, 1));
    return LLVMIsAICmpInst(condition) && LLVMGetICmpPredicate(condition) == LLVMIntEQ &&
           is_tagged_as(LLVMGetOperand(condition, 0), "descriptor member") &&
           LLVMIsAConstantInt(LLVMGetOperand(condition, 1));
}

bool read_versions(Statement *s, ValueVec accesses, Versions *versions) {
    *versions = (Versions){0};
    if (accesses.count != 2)
        return accesses.count == 1 && read_site(s, accesses.items[0], &versions->general);
    LLVMBasicBlockRef fork =
        ir_common_dominator(s->analyses, block_of(accesses.items[0]), block_of(accesses.items[1]));
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(fork));
    if (!branch || !LLVMIsConditional(branch) || !tests_strides(LLVMGetCondition(branch)))
        return false;
    bool general = is_in_arm(s, branch, 1, accesses.items[1]);
    IrLoop *parent = ir_loop_of_block(s->analyses, fork);
    return is_in_arm(s, branch, 1, accesses.items[general]) &&
           is_in_arm(s, branch, 0, accesses.items[!general]) &&
           read_site(s, accesses.items[general], &versions->general) &&
           read_site(s, accesses.items[!general], &versions->special) &&
           ir_loop_parent(versions->general.loops[0]) == parent &&
           ir_loop_parent(versions->special.loops[0]) == parent;
}

/* The statement answers for what is written from its start on, but a load may be older. */
static bool is_stale(Statement *s, LLVMValueRef load) {
    if (!is_simple_access(load))
        return true;
    if (ir_inst_dominates(s->analyses, s->start, load))
        return false;
    Walker walker = {.arena = s->arena};
    walk_to(&walker, s->start);
    for (LLVMValueRef inst; (inst = next_earlier(&walker));) {
        if (inst == load)
            continue;
        if (walker.met.count > MAX_AGE || (!ir_calls_exactly(inst, "malloc") &&
                                           may_clobber(s->analyses, inst, load, TRUST_TYPES)))
            return true;
        walk_back_from(&walker, inst);
    }
    return false;
}

static bool are_same_operation(Statement *s, LLVMValueRef a, LLVMValueRef b) {
    bool is_same = (LLVMIsALoadInst(a) || LLVMIsACastInst(a) || LLVMIsABinaryOperator(a) ||
                    LLVMIsASelectInst(a) || LLVMIsAICmpInst(a) || LLVMIsAGetElementPtrInst(a)) &&
                   LLVMIsAInstruction(b) &&
                   LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b) &&
                   LLVMTypeOf(a) == LLVMTypeOf(b) && LLVMGetNumOperands(a) == LLVMGetNumOperands(b);
    if (is_same && LLVMIsAICmpInst(a))
        is_same = LLVMGetICmpPredicate(a) == LLVMGetICmpPredicate(b);
    if (is_same && LLVMIsAGetElementPtrInst(a))
        is_same = LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b);
    for (int i = 0; is_same && i < LLVMGetNumOperands(a); i++)
        is_same = LLVMTypeOf(LLVMGetOperand(a, i)) == LLVMTypeOf(LLVMGetOperand(b, i)) &&
                  have_same_form(s, LLVMGetOperand(a, i), LLVMGetOperand(b, i));
    return is_same && !(LLVMIsALoadInst(a) && (is_stale(s, a) || is_stale(s, b)));
}

static Polynomial as_symbol(Statement *s, LLVMValueRef value) {
    unsigned i = 0;
    while (i < s->symbols.count && !are_same_operation(s, value, s->symbols.items[i]))
        i++;
    if (i == s->symbols.count)
        vec_push(s->arena, &s->symbols, value);
    return poly_numbered_symbol(s->nest, MAX_LEVELS + i);
}

static Polynomial form_of_address(Statement *s, LLVMValueRef address) {
    Nest *nest = s->nest;
    int64_t offset = 0;
    LLVMValueRef base = ir_strip_offset(address, LLVMGetGlobalParent(nest->function), &offset);
    if (base != address)
        return poly_offset(nest, form_of_value(s, base), offset);
    if (!LLVMIsAGetElementPtrInst(address) || LLVMGetNumOperands(address) != 2)
        return as_symbol(s, address);
    int64_t bytes = (int64_t)LLVMABISizeOfType(nest->layout, LLVMGetGEPSourceElementType(address));
    return poly_add(nest, form_of_value(s, LLVMGetOperand(address, 0)),
                    poly_scale(nest, form_of_value(s, LLVMGetOperand(address, 1)), bytes));
}

static Polynomial work_out_form(Statement *s, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (s->forms.count > 2 * EXPRESSION_BUDGET || s->symbols.count > MAX_SYMBOLS)
        return (Polynomial){.is_unknown = true};
    if (type_is_pointer(type))
        return form_of_address(s, value);
    if (LLVMIsAConstantInt(value) && type_is_integer(type) && LLVMGetIntTypeWidth(type) <= 64)
        return poly_constant(s->nest, LLVMConstIntGetSExtValue(value));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (type != LLVMInt64TypeInContext(ir_context(value)) ||
        (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul))
        return as_symbol(s, value);
    Polynomial a = form_of_value(s, LLVMGetOperand(value, 0));
    Polynomial b = form_of_value(s, LLVMGetOperand(value, 1));
    if (opcode == LLVMMul)
        return poly_multiply(s->nest, a, b);
    return poly_add(s->nest, a, poly_scale(s->nest, b, opcode == LLVMAdd ? 1 : -1));
}

Polynomial form_of_value(Statement *s, LLVMValueRef value) {
    Polynomial *form = map_get(&s->forms, value);
    if (!form) {
        form = NEW(s->arena, Polynomial);
        form->is_unknown = true;
        map_put(s->arena, &s->forms, value, form);
        *form = work_out_form(s, value);
    }
    return *form;
}

bool have_same_form(Statement *s, LLVMValueRef a, LLVMValueRef b) {
    int64_t gap;
    return poly_is_constant(poly_subtract(s->nest, form_of_value(s, a), form_of_value(s, b)),
                            &gap) &&
           gap == 0;
}

bool count_alike(Statement *s, const Site *a, const Site *b) {
    bool are_alike = a->depth == b->depth;
    for (unsigned i = 0; are_alike && i < a->depth; i++) {
        unsigned back_a = ir_incoming_index(a->counters[i], ir_loop_latch(a->loops[i]));
        unsigned back_b = ir_incoming_index(b->counters[i], ir_loop_latch(b->loops[i]));
        for (unsigned entry = 0; entry < 2; entry++)
            are_alike &= have_same_form(s, LLVMGetIncomingValue(a->counters[i], back_a ^ entry),
                                        LLVMGetIncomingValue(b->counters[i], back_b ^ entry));
    }
    return are_alike;
}

enum { UNSTEADY = 2 };

/* As a polynomial in the counters; UNSTEADY or more for anything else. */
static unsigned degree_of(const Site *site, LLVMValueRef value, unsigned *budget) {
    if (!is_in(outermost_loop(site), value))
        return 0;
    for (unsigned i = 0; i < site->depth; i++)
        if (value == site->counters[i])
            return 1;
    if (LLVMIsAPHINode(value) || !spend(budget) ||
        (LLVMIsALoadInst(value) ? !is_tagged_as(value, "descriptor member")
                                : !ir_can_speculate(value)))
        return UNSTEADY;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    unsigned most = 0, sum = 0;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        unsigned degree = degree_of(site, LLVMGetOperand(value, i), budget);
        most = degree > most ? degree : most;
        sum += degree;
    }
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr)
        return most;
    return opcode == LLVMMul || sum == 0 ? sum : UNSTEADY;
}

bool moves_steadily(const Site *site, LLVMValueRef address) {
    return degree_of(site, address, &(unsigned){EXPRESSION_BUDGET}) < UNSTEADY;
}

bool counts_from_one(const Site *site) {
    for (unsigned i = 0; i < site->depth; i++) {
        LLVMValueRef counter = site->counters[i], next = value_at_latch(site->loops[i], counter);
        LLVMValueRef one = LLVMConstInt(LLVMInt64TypeInContext(ir_context(counter)), 1, false);
        if (first_of(site, i, counter) != one || !ir_has_opcode(next, LLVMAdd) ||
            LLVMGetOperand(next, 0) != counter || LLVMGetOperand(next, 1) != one)
            return false;
    }
    return true;
}

static LLVMValueRef value_of_symbol(const Statement *s, unsigned number) {
    return number >= MAX_LEVELS ? s->symbols.items[number - MAX_LEVELS] : NULL;
}

/* Nothing else counts in single bytes, in an array of larger elements. */
static bool has_byte_stride(const Statement *s, Monomial term) {
    for (unsigned i = 0; llabs(term.coefficient) == 1 && i < term.degree; i++) {
        LLVMValueRef value = value_of_symbol(s, term.symbols[i]);
        if (value && is_tagged_as(value, "descriptor member"))
            return true;
    }
    return false;
}

/* No assignment may define an element twice. So it is enough that the two are at the same place,
 * or are different components of elements. */
bool meet_in_one_iteration_only(Statement *s, LLVMValueRef load, LLVMValueRef store) {
    Nest *nest = s->nest;
    Polynomial written = form_of_value(s, pointer_of(store));
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, 0));
    int64_t gap, bytes = (int64_t)LLVMStoreSizeOfType(nest->layout, type);
    int64_t read_bytes = (int64_t)LLVMStoreSizeOfType(nest->layout, LLVMTypeOf(load));
    if (!poly_is_constant(poly_subtract(nest, form_of_value(s, pointer_of(load)), written), &gap))
        return false;
    if (gap >= 0 && gap + read_bytes <= bytes)
        return true;
    int64_t element = 0;
    vec_each (term, written.terms) {
        LLVMValueRef value = term.degree == 1 ? value_of_symbol(s, term.symbols[0]) : NULL;
        bool is_array =
            value && type_is_pointer(LLVMTypeOf(value)) && !LLVMIsAGetElementPtrInst(value);
        if (term.degree == 0 || is_array || (bytes > 1 && has_byte_stride(s, term)))
            continue;
        /* Each step must be a multiple of the first, within which the two do not overlap. */
        element = element ?: llabs(term.coefficient);
        if (term.coefficient % element != 0)
            return false;
    }
    int64_t place = element > 0 ? (gap % element + element) % element : 0;
    return element == 0 || (place >= bytes && place + read_bytes <= element);
}
