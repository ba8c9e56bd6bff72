/* Import a search (search/search.h) as straight code, since all that it computes is harmless:
 *
 *     for (i = 0; i < n; i++) {                 x = element
 *       if (a[i] == 0) break;            =>     leave x == 0 || (x == '*' && next element == '/')
 *       if (a[i] == '*' && a[i + 1] == '/') break;
 *     }
 *
 * `leave` hands the first lane where it holds to the scalar loop. */
#include "plan/importer.h"

#include "bridge/ir.h"
#include "plan/classes.h"
#include "plan/cleanup.h"
#include "plan/flow.h"
#include "search/blocks.h"
#include "search/ctype_calls.h"
#include "search/search.h"

typedef struct {
    Importer *importer;
    Search *search;
    Builder b;
    Map reached; /* a block to the lanes that get there, unless they have left */
    Inst *left;  /* by the exits so far */
    InstVec exits;
    Inst *ctype_table; /* for calls, which stand for it as its origin */
} SearchImporter;

bool checks_every_byte(LLVMValueRef function) {
    static const char *const names[] = {"sanitize_address", "sanitize_hwaddress", "sanitize_memtag",
                                        "sanitize_memory", "sanitize_thread"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (ir_has_attribute(function, names[i]))
            return true;
    return false;
}

/* True wherever `first` is, even if `second` is poison there. */
static Inst *build_either(Builder *b, Inst *first, Inst *second) {
    return is_constant_equal(first, 0) ? second
                                       : build_select(b, first, plan_bool(b->plan, true), second);
}

static Inst *build_both(Builder *b, Inst *first, Inst *second) {
    return is_constant_equal(first, -1) ? second : build_mask_and(b, first, second);
}

static Inst *build_element(SearchImporter *s, const Element *element, unsigned lag) {
    Builder *b = &s->b;
    Inst *wanted = NULL, *decided = NULL;
    if (s->search->streams.items[element->stream].is_guarded) {
        Inst *reached = map_get(&s->reached, LLVMGetInstructionParent(element->load));
        wanted = build_both(b, build_not(b, s->left), reached);
        wanted = build_inst(b, OP_FREEZE, wanted->type, wanted, NULL, NULL);
        decided = build_either(b, s->left, reached);
        decided = build_inst(b, OP_FREEZE, decided->type, decided, NULL, NULL);
    }
    Inst *inst = build_inst(b, OP_ELEMENT, LLVMTypeOf(element->load), wanted, decided, NULL);
    inst->detail = element_detail(element->stream, element->behind + lag * s->search->spacing);
    return inst;
}

static Inst *import_ctype_call(SearchImporter *s, Importer *importer, LLVMValueRef call) {
    Builder *b = &s->b;
    Plan *plan = b->plan;
    if (!s->ctype_table) {
        s->ctype_table = inst_new(plan, OP_INPUT, LLVMPointerTypeInContext(plan->context, 0));
        s->ctype_table->origin = call;
    }
    Inst *index = build_resize(b, imported(importer, LLVMGetOperand(call, 0)), offset_type(plan));
    Inst *address = build_ptradd(b, s->ctype_table, build_binary_int(b, OP_MUL, index, 2));
    Inst *entry = build_load(b, int_type(plan, 16), address, 2);
    return build_cast(b, OP_ZEXT, build_binary_int(b, OP_AND, entry, ctype_bit(call)),
                      LLVMTypeOf(call));
}

static Inst *import_plain(SearchImporter *s, Importer *importer, LLVMValueRef inst, unsigned lag) {
    const Element *element = element_of(s->search, inst);
    s->b.origin = inst;
    if (element)
        return build_element(s, element, lag);
    if (ctype_bit(inst))
        return import_ctype_call(s, importer, inst);
    if (finds_ctype_table(inst) || is_ctype_table(inst))
        return plan_input(importer->plan, inst); /* for a class, which loads it afresh */
    if (map_get(&s->search->settled, inst))
        return plan_input(importer->plan, map_get(&s->search->settled, inst));
    return LLVMIsALoadInst(inst) ? import_access(importer, &s->b, inst, 0, LLVMTypeOf(inst), NULL)
                                 : import_computation(importer, &s->b, inst);
}

static Inst *import_echo(SearchImporter *s, LLVMValueRef phi, unsigned lag);

static Inst *import_earlier(SearchImporter *s, Importer *earlier, LLVMValueRef value,
                            unsigned lag) {
    Plan *plan = earlier->plan;
    if (!is_in_loop(plan, value) || map_get(&earlier->values, value))
        return imported(earlier, value);
    bool needs_operands = !LLVMIsAPHINode(value) && !element_of(s->search, value);
    for (int i = 0; needs_operands && i < LLVMGetNumOperands(value); i++)
        import_earlier(s, earlier, LLVMGetOperand(value, i), lag);
    Inst *inst =
        LLVMIsAPHINode(value) ? import_echo(s, value, lag) : import_plain(s, earlier, value, lag);
    inst->is_original = false;
    map_put(plan->arena, &earlier->values, value, inst);
    return inst;
}

/* Computes again, from elements further behind, what the iteration before handed on. */
static Inst *import_echo(SearchImporter *s, LLVMValueRef phi, unsigned lag) {
    return import_earlier(s, &(Importer){.plan = s->importer->plan},
                          value_at_latch(s->search->loop, phi), lag + 1);
}

static Inst *build_takes_edge(SearchImporter *s, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    bool leads_there = false, has_choice = false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, i);
        leads_there |= successor == to;
        has_choice |= successor != to && ir_loop_contains(s->search->loop, successor);
    }
    if (!leads_there)
        return plan_bool(s->b.plan, false);
    Inst *reached = map_get(&s->reached, from);
    return has_choice
               ? build_both(&s->b, reached, build_goes_to(s->importer, &s->b, terminator, to))
               : reached;
}

static Inst *build_reaches(SearchImporter *s, LLVMBasicBlockRef block) {
    Plan *plan = s->b.plan;
    if (ir_dominates(plan->analyses, block, ir_loop_latch(plan->loop)))
        return plan_bool(plan, true);
    Inst *reached = plan_bool(plan, false);
    vec_each (from, s->search->blocks)
        if (map_get(&s->reached, from))
            reached = build_either(&s->b, reached, build_takes_edge(s, from, block));
    return reached;
}

static Inst *import_join(SearchImporter *s, LLVMValueRef phi) {
    Inst *value = NULL;
    s->b.origin = phi;
    for (unsigned i = LLVMCountIncoming(phi); i-- > 0;) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        if (!map_get(&s->reached, from) || ir_incoming_index(phi, from) != i)
            continue;
        Inst *incoming = imported(s->importer, LLVMGetIncomingValue(phi, i));
        value = value
                    ? build_select(&s->b, build_takes_edge(s, from, LLVMGetInstructionParent(phi)),
                                   incoming, value)
                    : incoming;
    }
    return value;
}

static Inst *build_leaves(SearchImporter *s, LLVMValueRef terminator) {
    Plan *plan = s->b.plan;
    Builder *b = &s->b;
    bool first_stays = ir_loop_contains(plan->loop, LLVMGetSuccessor(terminator, 0));
    if (LLVMIsABranchInst(terminator)) {
        Inst *condition = imported(s->importer, LLVMGetCondition(terminator));
        return first_stays ? build_not(b, condition) : condition;
    }
    /* The cases that go the other way from the default. */
    Inst *differs = plan_bool(plan, false),
         *tested = imported(s->importer, LLVMGetOperand(terminator, 0));
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
        if (ir_loop_contains(plan->loop, LLVMGetSuccessor(terminator, i)) != first_stays)
            differs =
                build_binary(b, OP_OR, differs,
                             build_icmp(b, LLVMIntEQ, tested,
                                        plan_input(plan, LLVMGetSwitchCaseValue(terminator, i))));
    return first_stays ? differs : build_not(b, differs);
}

static bool is_left_out(LLVMValueRef inst) {
    return LLVMIsATerminatorInst(inst) || LLVMIsAStoreInst(inst) || is_hint(inst);
}

static void import_block(SearchImporter *s, LLVMBasicBlockRef block) {
    Plan *plan = s->b.plan;
    Inst *reached = build_reaches(s, block);
    map_put(plan->arena, &s->reached, block, reached);
    each_ir_inst (inst, block) {
        if (is_left_out(inst) || map_get(&s->importer->values, inst))
            continue;
        Inst *last = s->b.block->last;
        map_put(plan->arena, &s->importer->values, inst,
                LLVMIsAPHINode(inst) ? import_join(s, inst)
                                     : import_plain(s, s->importer, inst, 0));
        /* What was promised or proved of it held only where it ran. */
        for (Inst *made = s->b.block->last; made != last && !is_constant_equal(reached, -1);
             made = made->previous) {
            made->flags &= ~(unsigned)POISON_FLAGS;
            made->is_original &= made->op == OP_LOAD;
        }
    }
    if (s->exits.count == s->search->exits.count || s->search->exits.items[s->exits.count] != block)
        return;
    s->b.origin = LLVMGetBasicBlockTerminator(block);
    vec_push(plan->arena, &s->exits, build_both(&s->b, reached, build_leaves(s, s->b.origin)));
    s->left = build_either(&s->b, s->left, vec_last(s->exits));
}

/* The shift from the first copy of an unrolled iteration to another, in positions. */
typedef struct {
    unsigned least_behind, ahead;
} Shift;

/* Once the first test has passed, LLVM may know that the sign makes no difference to the next. */
static bool is_unsigned_twin(const Inst *first, const Inst *later) {
    return first->op == OP_ICMP && is_signed_order(first->detail) &&
           later->detail == first->detail - (LLVMIntSGT - LLVMIntUGT) &&
           LLVMIsAICmpInst(later->origin) && LLVMGetICmpSameSign(later->origin);
}

static bool tests_alike(const Inst *first, const Inst *later, Shift shift, unsigned *budget) {
    if (!first->block || !later->block)
        return first == later;
    if (first->op != later->op || first->type != later->type || first->op == OP_CARRIED ||
        first->flags & ~later->flags || (later->flags & ~first->flags & ~(unsigned)POISON_FLAGS) ||
        first->fast_math != later->fast_math || first->operands.count != later->operands.count ||
        !spend(budget))
        return false;
    if (first->op == OP_ELEMENT)
        return behind_of(first) >= shift.least_behind &&
               later->detail == element_detail(stream_of(first), behind_of(first) - shift.ahead);
    for (unsigned i = 0; i < first->operands.count; i++)
        if (!tests_alike(operand(first, i), operand(later, i), shift, budget))
            return false;
    return first->detail == later->detail || is_unsigned_twin(first, later);
}

static bool reroll_copies(SearchImporter *s, unsigned copies) {
    Search *search = s->search;
    unsigned each = s->exits.count / copies, pitch = search->spacing / copies;
    for (unsigned i = each; i < s->exits.count; i++)
        if (!tests_alike(s->exits.items[i % each], s->exits.items[i],
                         (Shift){search->spacing - pitch, i / each * pitch},
                         &(unsigned){EXPRESSION_BUDGET}))
            return false;
    if (!reroll_search(s->b.plan->evolution, search, copies, each))
        return false;
    s->left = plan_bool(s->b.plan, false);
    for (unsigned i = 0; i < each; i++)
        s->left = build_either(&s->b, s->left, s->exits.items[i]);
    each_inst (inst, s->b.block)
        if (inst->op == OP_ELEMENT)
            inst->detail = element_detail(stream_of(inst), behind_of(inst) % pitch);
    return true;
}

/* A loop that was unrolled by hand, as std::find is, needs only the tests of its first copy. */
static void reroll(SearchImporter *s) {
    const Search *search = s->search;
    if (search->state.count > 0 || search->echoes.count > 0)
        return;
    for (unsigned copies = search->spacing; copies > 1; copies--)
        if (search->spacing % copies == 0 && s->exits.count % copies == 0 &&
            reroll_copies(s, copies))
            return;
}

static bool has_vector_forms(const Plan *plan, const Search *search) {
    vec_each (block, search->blocks)
        each_ir_inst (inst, block)
            if (!is_left_out(inst) && !is_computation(plan, inst) && !finds_ctype_table(inst) &&
                !ctype_bit(inst) &&
                !((LLVMIsAPHINode(inst) || LLVMIsALoadInst(inst)) &&
                  is_lane_type(LLVMTypeOf(inst))))
                return false;
    return true;
}

static void import_phis(SearchImporter *s) {
    Plan *plan = s->b.plan;
    Builder b = builder_at_end(plan, plan->entry);
    each_ir_phi (phi, ir_loop_header(plan->loop)) {
        bool is_echo = false;
        vec_each (echo, s->search->echoes)
            is_echo |= echo == phi;
        if (!is_echo) {
            import_carried_value(s->importer, &b, phi);
            continue;
        }
        map_put(plan->arena, &s->importer->values, phi, import_echo(s, phi, 0));
        vec_push(plan->arena, &plan->carried,
                 (Carried){.kind = CARRIED_SCALAR, .type = LLVMTypeOf(phi), .phi = phi});
    }
}

static void describe_search(Plan *plan, const Search *search) {
    plan->search = search;
    plan->back_edges = scev_int(plan->evolution, int_type(plan, 64), LONGEST_SEARCH);
    vec_each (count, search->counts) {
        plan->back_edges =
            count_index ? scev_least(plan->evolution, plan->back_edges, count) : count;
        plan_invariant(plan, count);
    }
    vec_each (limit, search->limits)
        plan_invariant(plan, limit);
    vec_each (stream, search->streams)
        vec_push(plan->arena, &plan->searched,
                 (SearchedArray){plan_invariant(plan, stream.start), stream.stride});
}

bool import_search(Importer *importer) {
    Plan *plan = importer->plan;
    if (checks_every_byte(plan->function))
        return false;
    Search *search = find_search(plan->arena, plan->analyses, plan->evolution, plan->loop);
    if (!search || !has_vector_forms(plan, search))
        return false;
    plan->entry = block_new(plan, NULL);
    Block *body = block_new(plan, NULL);
    plan->exit = block_new(plan, NULL);
    body->origin = ir_loop_header(plan->loop);
    block_jump(plan, plan->entry, body);
    block_jump(plan, body, plan->exit);

    SearchImporter s = {importer, search, builder_at_end(plan, body),
                        .left = plan_bool(plan, false)};
    import_phis(&s);
    vec_each (block, search->blocks)
        import_block(&s, block);
    reroll(&s);
    Builder end = builder_at_end(plan, plan->exit);
    end.origin = s.b.origin;
    build_inst(&end, OP_LEAVE, NULL, build_inst(&end, OP_FREEZE, s.left->type, s.left, NULL, NULL),
               NULL, NULL);
    vec_each (carried, plan->carried)
        if (carried.result)
            build_inst(&end, OP_CARRY, NULL, imported(importer, carried.result), NULL, NULL)
                ->detail = carried_index;
    plan_normalize_flow(plan);
    plan_simplify(plan);
    simplify_search_state(importer, search, s.exits);
    if (!can_read_in_blocks(plan->arena, plan->analyses, search) || !find_classes(plan))
        return false;
    describe_search(plan, search);
    return true;
}
