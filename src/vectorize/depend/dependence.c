/* Go through the pairs of references, and decide what each needs.
 *
 * With no directive, a pair needs a proof. Under one, a pair that nothing is known about is taken
 * on trust, as long as it is still in source order: the promise covers lexically forward
 * dependences, which LLVM's scalar passes do not know they must keep in order. An evident conflict
 * counts either way. */
#include "vectorize/depend/dependence.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "plan/flow.h"
#include "plan/import.h"
#include "vectorize/judge/trust.h"
#include "vectorize/math/math.h"

#include <stdio.h>

enum { MAX_PAIRS = 250000, MAX_CHECKS = 48 };

typedef struct {
    Plan *plan;
    const Request *request;
    Dependences *result;
    VEC(Reference) references;
    Trust trust;
} Analysis;

bool is_private(const Plan *plan, LLVMValueRef pointer) {
    enum { MAX_CHOICES = 16 };
    if (plan->private_allocas.count == 0)
        return false;
    ValueVec objects = {0};
    Map seen = {0};
    vec_push(plan->arena, &objects, underlying_object(pointer));
    vec_each (object, objects) {
        if (plan_owns_object(plan, object) || map_get(&seen, object))
            continue;
        if ((!LLVMIsAPHINode(object) && !LLVMIsASelectInst(object)) || seen.count == MAX_CHOICES)
            return false;
        map_put(plan->arena, &seen, object, object);
        for (int i = LLVMIsASelectInst(object) != NULL; i < LLVMGetNumOperands(object); i++)
            vec_push(plan->arena, &objects, underlying_object(LLVMGetOperand(object, i)));
    }
    return true;
}

static void find_address(Analysis *analysis, Reference *reference, Scev *scev) {
    Algebra *algebra = &analysis->result->algebra;
    reference->address = poly_from_scev(algebra, scev, &reference->assumed);
    if (poly_has_finished_counter(algebra, reference->address, reference->loop))
        reference->loop = loop_just_left(&analysis->trust, reference);
    if (reference->address.is_unknown && reference->inst && is_access(reference->inst)) {
        reference->assumed.count = 0;
        Bounds bounds = bounds_of_address(algebra, operand(reference->inst, 0), reference->loop,
                                          &reference->assumed);
        reference->address = bounds.low;
        reference->slack = bounds.slack;
    }
    bool is_usable = poly_find_table(algebra, reference->address, &reference->table) &&
                     poly_find_table(algebra, reference->slack, &reference->table);
    vec_each (assumption, reference->assumed)
        is_usable &= poly_find_table(algebra, assumption, &reference->table);
    if (!is_usable || poly_has_finished_counter(algebra, reference->address, reference->loop))
        reference->address = (Polynomial){.is_unknown = true};
}

static Reference new_reference(Analysis *analysis, const Inst *inst, LLVMValueRef origin,
                               LLVMValueRef pointer, int64_t bytes) {
    Plan *plan = analysis->plan;
    Scev *scev = scev_of(plan->evolution, pointer);
    Reference reference = {
        .inst = inst,
        .origin = origin,
        .pointer = pointer,
        .loop = ir_loop_of_block(plan->analyses, LLVMGetInstructionParent(origin)),
        .bytes = bytes,
        .address.is_unknown = true,
        .base = scev_pointer_base(plan->evolution, scev),
    };
    if (bytes > 0 && type_bits(plan, offset_type(plan)) == 64)
        find_address(analysis, &reference, scev);
    return reference;
}

static void add_reference(Analysis *analysis, const Inst *inst, LLVMValueRef origin,
                          LLVMValueRef pointer, bool writes, int64_t bytes) {
    Plan *plan = analysis->plan;
    LLVMValueRef global = LLVMIsAGlobalVariable(underlying_object(pointer));
    if (is_private(plan, pointer) || (global && LLVMIsGlobalConstant(global)))
        return;
    Reference reference = new_reference(analysis, inst, origin, pointer, bytes);
    reference.writes = writes;
    vec_push(plan->arena, &analysis->references, reference);
}

static bool is_trusted(const Analysis *analysis, LLVMValueRef origin) {
    const Request *request = analysis->request;
    return (is_vouched(request) || request->ignores_unproven) &&
           !is_in_access_group(origin, request->serial_group);
}

static void add_references(Analysis *analysis, const Inst *inst, LLVMValueRef origin) {
    Plan *plan = analysis->plan;
    if (LLVMIsALoadInst(origin) || LLVMIsAStoreInst(origin)) {
        bool writes = LLVMIsAStoreInst(origin);
        LLVMTypeRef type = LLVMTypeOf(writes ? LLVMGetOperand(origin, 0) : origin);
        if (LLVMGetOrdering(origin) <= LLVMAtomicOrderingUnordered) {
            add_reference(analysis, inst, origin, LLVMGetOperand(origin, writes), writes,
                          type_bytes(plan, type));
            return;
        }
    } else if (LLVMIsAMemIntrinsic(origin)) {
        LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(origin, 2));
        int64_t bytes = length ? LLVMConstIntGetSExtValue(length) : 0;
        if (!LLVMIsAMemSetInst(origin))
            add_reference(analysis, inst, origin, LLVMGetOperand(origin, 1), false, bytes);
        add_reference(analysis, inst, origin, LLVMGetOperand(origin, 0), true, bytes);
        return;
    }
    if ((!ir_reads_memory(origin) && !ir_has_side_effects(origin)) || is_math_call(plan, origin))
        return;
    analysis->result->is_repeatable = false;

    /* A lone serial call keeps its order, since it runs lane by lane. */
    const Request *request = analysis->request;
    if (is_vouched(request) && is_in_access_group(origin, request->serial_group))
        vec_push(plan->arena, &analysis->references,
                 (Reference){inst, origin, .writes = true, .address.is_unknown = true});
    else if (!is_trusted(analysis, origin))
        refuse(plan, REFUSED_CALL, origin, "%s may touch memory that other iterations use",
               LLVMIsACallInst(origin) ? "a call" : "an atomic operation");
}

static void collect_references(Analysis *analysis) {
    vec_each (block, analysis->plan->blocks) {
        each_inst (inst, block) {
            if (is_access(inst) || inst->op == OP_CALL)
                add_references(analysis, inst, inst->origin);
            for (unsigned i = 0; inst->op == OP_SERIAL && i < inst->run->insts.count; i++)
                if (is_in_loop(analysis->plan, inst->run->insts.items[i])) /* or it is a failure */
                    add_references(analysis, inst, inst->run->insts.items[i]);
        }
    }
}

static void limit_lanes(Analysis *analysis, unsigned lanes, Conflict conflict, bool is_certain) {
    Dependences *result = analysis->result;
    if (lanes >= result->max_lanes)
        return;
    result->max_lanes = lanes;
    result->limit = conflict;
    result->disproves_directive = is_certain;
}

static bool is_same_but_for_constant(Algebra *algebra, Inequality a, Inequality b, int64_t *slack) {
    return poly_equals(algebra, a.per_lane, b.per_lane) &&
           poly_is_constant(poly_subtract(algebra, a.fixed, b.fixed), slack);
}

/* Neighbouring subscripts give checks that differ by a constant; the stricter serves for both. */
static bool merge_check(Algebra *algebra, Check *known, Check check) {
    for (unsigned swap = 0; known->count == check.count && swap < check.count; swap++) {
        int64_t slack[2];
        bool matches = true;
        for (unsigned i = 0; i < check.count; i++)
            matches &=
                is_same_but_for_constant(algebra, known->any[i], check.any[i ^ swap], &slack[i]);
        for (unsigned i = 0; matches && i < check.count; i++)
            if (slack[i] > 0)
                known->any[i] = check.any[i ^ swap];
        if (matches)
            return true;
    }
    return false;
}

void merge_into_checks(Dependences *dependences, Check check) {
    for (unsigned i = 0; i < dependences->checks.count; i++)
        if (merge_check(&dependences->algebra, &dependences->checks.items[i], check))
            return;
    vec_push(dependences->algebra.plan->arena, &dependences->checks, check);
}

static void add_check(Analysis *analysis, Check check) {
    merge_into_checks(analysis->result, check);
    if (analysis->result->checks.count > MAX_CHECKS)
        refuse(analysis->plan, REFUSED_LIMIT, NULL, "it would need more than %d run-time checks",
               MAX_CHECKS);
}

static bool may_overlap(const Plan *plan, const Reference *first, const Reference *second) {
    return !first->pointer || !second->pointer ||
           pointers_may_overlap(plan->analyses, plan->function, first->pointer, first->origin,
                                second->pointer, second->origin);
}

/* Whether `restrict` on the parameter that `reference` goes through would settle the pair. */
static bool assume_restrict(Analysis *analysis, const Reference *reference,
                            const Reference *other) {
    if (!analysis->request->assumes_restrict || !reference->pointer || !other->pointer)
        return false;
    LLVMValueRef parameter = LLVMIsAArgument(underlying_object(reference->pointer));
    if (!parameter || parameter == underlying_object(other->pointer) || has_chosen_pointer(other))
        return false;
    vec_each (known, analysis->result->restricted)
        if (known == parameter)
            return true;
    vec_push(analysis->plan->arena, &analysis->result->restricted, parameter);
    return true;
}

/* The lanes of one store, or of one serial run, go in order. */
static bool keeps_its_order(const Reference *first, const Reference *second) {
    bool is_one_store = first == second && first->inst->op == OP_STORE;
    return !first->inst->block->region &&
           (is_one_store || (first->inst == second->inst && first->inst->op == OP_SERIAL));
}

/* Addresses that move in step by constants, with no inner loop, leave nothing to guess. */
static bool is_exactly_known(Algebra *algebra, const Reference *first, const Reference *second) {
    int64_t gap, stride;
    Polynomial rest;
    return first != second && first->loop == algebra->plan->loop && second->loop == first->loop &&
           first->assumed.count + second->assumed.count == 0 && is_exact(first) &&
           is_exact(second) &&
           poly_is_constant(poly_subtract(algebra, second->address, first->address), &gap) &&
           poly_is_constant(poly_coefficient(algebra, first->address, first->loop, &rest), &stride);
}

static void note_disjoint(Analysis *analysis, const Reference *first, const Reference *second) {
    Arena *arena = analysis->plan->arena;
    ValueVec *others = map_get(&analysis->result->disjoint, first->origin) ?: NEW(arena, ValueVec);
    vec_push(arena, others, second->origin);
    map_put(arena, &analysis->result->disjoint, first->origin, others);
}

bool may_be_retyped(const Plan *plan, LLVMValueRef load, LLVMValueRef load_pointer,
                    LLVMValueRef store_pointer) {
    Scev *address = scev_of(plan->evolution, load_pointer);
    return !type_is_pointer(LLVMTypeOf(load)) &&
           !scev_is_available_before(plan->evolution, address, plan->loop) &&
           pointers_may_overlap(plan->analyses, plan->function, load_pointer, NULL, store_pointer,
                                NULL);
}

/* Types rule out that a load sees a store of another type, but not that a store overwrites what
 * was loaded or stored as another. */
static bool is_settled_by_types(Analysis *analysis, const Reference *first,
                                const Reference *second) {
    Plan *plan = analysis->plan;
    if (may_overlap(plan, first, second))
        return false;
    if (!pointers_may_overlap(plan->analyses, plan->function, first->pointer, NULL, second->pointer,
                              NULL))
        return true;
    const Reference *load = first->writes ? second : first, *store = first->writes ? first : second;
    bool keeps_order = !first->writes && !share_inner_loop(first, second);
    if (!keeps_order && !is_promised(&analysis->trust, first, second) &&
        (load->writes || may_be_retyped(plan, load->origin, load->pointer, store->pointer)))
        return false;
    analysis->result->is_repeatable &= load->writes;
    return true;
}

static void judge_pair(Analysis *analysis, const Reference *first, const Reference *second) {
    Dependences *result = analysis->result;
    Algebra *algebra = &result->algebra;
    bool reads_result = first->writes != second->writes;
    if (is_settled_by_types(analysis, first, second))
        return;
    const Reference *writer = first->writes ? first : second,
                    *other = first->writes ? second : first;
    if (assume_restrict(analysis, writer, other) || assume_restrict(analysis, other, writer)) {
        note_disjoint(analysis, first, second);
        return;
    }
    if (keeps_its_order(first, second) || are_in_one_iteration(&analysis->trust, first, second)) {
        result->is_repeatable &= !reads_result;
        return;
    }

    bool is_promise = is_promised(&analysis->trust, first, second);
    bool is_taken_on_trust = is_promise && is_in_source_order(&analysis->trust, first, second);
    Proof proof = {0};
    bool is_proved = (first->base == second->base || !is_taken_on_trust) &&
                     prove_independent(algebra, first, second, &proof);
    bool is_free = is_proved && proof.checks.count == 0 && proof.max_lanes == MAX_LANES;
    bool never_meet = proof.never_overlap && (is_free || !is_taken_on_trust) &&
                      (is_free || !is_exactly_known(algebra, first, second));
    result->is_repeatable &= !reads_result || never_meet;
    result->relies_on_order |= !never_meet && first->inst->block != second->inst->block;
    if (never_meet)
        note_disjoint(analysis, first, second);
    if (is_free)
        return;

    int distance = find_evident_conflict(algebra, first, second);
    Conflict conflict = {second->origin, first->origin, .distance = (unsigned)distance};
    if (distance < 0)
        conflict = (Conflict){first->origin, second->origin, .distance = (unsigned)-distance};
    if (distance != 0)
        limit_lanes(analysis, conflict.distance, conflict,
                    is_taken_on_trust && always_runs(&analysis->trust, first) &&
                        always_runs(&analysis->trust, second));
    if (is_taken_on_trust) {
        vec_push(analysis->plan->arena, &result->trusted,
                 (TrustedPair){writer->origin, other->origin, writer->pointer, other->pointer,
                               is_proved, distance != 0});
        return;
    }
    if (is_exactly_known(algebra, first, second)) {
        result->max_lanes = result->max_lanes < 64 ? result->max_lanes : 64;
        return;
    }
    conflict.has_lost_order = is_promise;
    limit_lanes(analysis, is_proved ? proof.max_lanes : 1, conflict, false);
    vec_each (check, proof.checks)
        add_check(analysis, check);
}

static void judge_pairs(Analysis *analysis) {
    Plan *plan = analysis->plan;
    unsigned count = analysis->references.count, writes = 0;
    vec_each (reference, analysis->references)
        writes += reference.writes;
    if ((uint64_t)writes * count > MAX_PAIRS) {
        refuse(plan, REFUSED_LIMIT, NULL, "it has more than %d pairs of accesses to compare",
               MAX_PAIRS);
        return;
    }
    const Reference *references = analysis->references.items;
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = i; j < count && analysis->result->max_lanes > 1 && !is_refused(plan); j++)
            if (references[i].writes || references[j].writes)
                judge_pair(analysis, &references[i], &references[j]);
}

/* What was loaded ahead of the loop is right only if nothing in the loop can change it. */
static void protect_load(Analysis *analysis, LLVMValueRef load) {
    Plan *plan = analysis->plan;
    Reference held = new_reference(analysis, NULL, load, LLVMGetOperand(load, 0),
                                   type_bytes(plan, LLVMTypeOf(load)));
    if (is_private(plan, held.pointer))
        limit_lanes(analysis, 1, (Conflict){load, load, .distance = 0}, false);
    vec_each (other, analysis->references) {
        Proof proof = {0};
        if (!other.writes || analysis->result->max_lanes < 2 || is_refused(plan) ||
            !may_overlap(plan, &held, &other))
            continue;
        if (!prove_apart(&analysis->result->algebra, &held, &other, &proof))
            limit_lanes(analysis, 1, (Conflict){other.origin, load, .distance = 0}, false);
        vec_each (check, proof.checks)
            add_check(analysis, check);
    }
}

const Table *table_of_check(const Algebra *algebra, Check check) {
    const Table *table = NULL;
    for (unsigned i = 0; i < check.count; i++) {
        poly_find_table(algebra, check.any[i].fixed, &table);
        poly_find_table(algebra, check.any[i].per_lane, &table);
    }
    return table;
}

bool is_scanned(const Dependences *dependences, const Table *table) {
    vec_each (check, dependences->checks)
        if (table && table_of_check(&dependences->algebra, check) == table)
            return true;
    return false;
}

static void check_speculation(Analysis *analysis, const Speculation *speculation) {
    Algebra *algebra = &analysis->result->algebra;
    vec_each (load, speculation->held)
        protect_load(analysis, load);
    /* Protecting one table can bring in another: that of a store's address. */
    bool *is_protected = NEW_ARRAY(analysis->plan->arena, bool, speculation->tables.count);
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (unsigned i = 0; i < speculation->tables.count; i++) {
            if (!is_protected[i] && is_scanned(analysis->result, &speculation->tables.items[i])) {
                protect_load(analysis, speculation->tables.items[i].load);
                has_more = is_protected[i] = true;
            }
        }
    }
    if (speculation->holds) {
        /* As a symbol, true is -1. */
        Symbol holds = {.value = scev_of(analysis->plan->evolution, speculation->holds)};
        Polynomial excess = poly_offset(algebra, poly_symbol(algebra, holds), 1);
        add_check(analysis, (Check){{{.fixed = poly_scale(algebra, excess, -1)}}, 1});
    }
}

static void print_checks(const Dependences *result) {
    Text text = text_new(result->algebra.plan->arena);
    vec_each (check, result->checks) {
        for (unsigned i = 0; i < check.count; i++) {
            text_append(&text, i ? "\n     or " : "check   ");
            poly_print(&result->algebra, check.any[i].fixed, &text);
            text_append(&text, " >= (lanes - 1) * ");
            poly_print(&result->algebra, check.any[i].per_lane, &text);
        }
        text_append(&text, "\n");
    }
    fputs(text_string(&text), stderr);
}

static const char *describe(Conflict conflict) {
    if (conflict.distance)
        return "an iteration uses memory that the one before it uses too";
    return conflict.has_lost_order
               ? "iterations may use the same memory, in branches whose order LLVM has not kept; "
                 "`restrict` would settle it"
               : "iterations may use the same memory";
}

Dependences *find_dependences(Plan *plan, const Request *request, const Speculation *speculation) {
    Dependences *result = NEW(plan->arena, Dependences);
    *result = (Dependences){.algebra = {.plan = plan, .speculation = speculation},
                            .max_lanes = MAX_LANES,
                            .is_repeatable = true};
    if (is_vouched(request) && request->safe_lanes < MAX_LANES)
        result->max_lanes = request->safe_lanes;

    plan->disjoint = &result->disjoint;
    Analysis analysis = {.plan = plan, .request = request, .result = result};
    analysis.trust = read_trust(plan, request);
    collect_references(&analysis);
    if (!is_refused(plan))
        judge_pairs(&analysis);
    if (speculation && !is_refused(plan) && result->max_lanes > 1)
        check_speculation(&analysis, speculation);

    if (request->options.print_plans)
        print_checks(result);
    if (result->max_lanes < 2 && !is_refused(plan)) {
        refuse(plan, REFUSED_DEPENDENCE, result->limit.later, "%s", describe(result->limit));
        plan->refusal.other = result->limit.earlier;
    }
    return result;
}
