/* Go through the edges of the dependence graph, and decide what each needs.
 *
 * With no directive, a pair needs a proof. Under one, a pair that nothing is known about is taken
 * on trust, as long as it is still in source order: the promise covers lexically forward
 * dependences, which LLVM's scalar passes do not know they must keep in order. An evident conflict
 * counts either way. */
#include "vectorize/legality/dependence.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/clobbers.h"
#include "depend/footprints.h"
#include "options/skipped_passes.h"
#include "plan/flow.h"
#include "plan/import.h"
#include "vectorize/legality/private_arrays.h"
#include "vectorize/legality/trust.h"
#include "vectorize/math/math.h"

#include <stdio.h>

/* Past the first, arrays are told apart by their footprints, and no longer pair by pair. */
enum { MAX_CHECKS_OF_PAIRS = 32, MAX_CHECKS = 128, MAX_CONFLICTS = 8 };

typedef struct {
    Plan *plan;
    const Request *request;
    Dependences *result;
    DependenceGraph graph;
    Trust trust;
    Trusted *trusted;
    bool may_watch;
    Footprints *footprints; /* null while each pair has its own checks */
} Analysis;

static void add_reference(Analysis *analysis, const Inst *inst, Reference reference) {
    LLVMValueRef global = LLVMIsAGlobalVariable(underlying_object(reference.pointer));
    if (is_private(analysis->plan, reference.pointer) || (global && LLVMIsGlobalConstant(global)))
        return;
    reference.owner = inst;
    find_address(analysis->result->nest, &reference);
    IrLoop *left =
        reference.address.is_unknown ? loop_just_left(&analysis->trust, &reference) : NULL;
    if (left && left != reference.loop) {
        reference.loop = left;
        find_address(analysis->result->nest, &reference);
    }
    vec_push(analysis->plan->arena, &analysis->graph.references, reference);
}

static bool is_trusted(const Analysis *analysis, LLVMValueRef origin) {
    const Request *request = analysis->request;
    return (is_vouched(request) || request->ignores_unproven) &&
           !is_in_access_group(origin, request->serial_group);
}

/* A reordered nest stands between fences that keep only the compiler from crossing them. */
static const char *words_for_effect(LLVMValueRef inst) {
    if (LLVMIsAFenceInst(inst) && LLVMIsAtomicSingleThread(inst))
        return "a reordered nest, or what a signal fence guards,";
    return LLVMIsACallInst(inst) ? "a call" : "an atomic operation";
}

static void add_instruction(Analysis *analysis, const Inst *inst, LLVMValueRef origin) {
    Plan *plan = analysis->plan;
    ReferenceVec found = {0};
    if (add_references(analysis->result->nest, origin, &found)) {
        vec_each (reference, found)
            add_reference(analysis, inst, reference);
        return;
    }
    if ((!ir_reads_memory(origin) && !ir_has_side_effects(origin)) || is_math_call(plan, origin) ||
        is_complex_routine(origin))
        return;
    analysis->result->is_repeatable = false;

    /* A lone serial call keeps its order, since it runs lane by lane. */
    const Request *request = analysis->request;
    if (is_vouched(request) && is_in_access_group(origin, request->serial_group))
        vec_push(plan->arena, &analysis->graph.references,
                 (Reference){origin, .writes = true, .owner = inst, .address.is_unknown = true});
    else if (!is_trusted(analysis, origin))
        refuse(plan, REFUSED_CALL, origin, "%s may touch memory that other iterations use",
               words_for_effect(origin));
}

static void collect_references(Analysis *analysis) {
    vec_each (block, analysis->plan->blocks) {
        each_inst (inst, block) {
            if (is_access(inst) || inst->op == OP_CALL)
                add_instruction(analysis, inst, inst->origin);
            for (unsigned i = 0; inst->op == OP_SERIAL && i < inst->run->insts.count; i++)
                if (is_in_loop(analysis->plan, inst->run->insts.items[i])) /* or it is a failure */
                    add_instruction(analysis, inst, inst->run->insts.items[i]);
        }
    }
}

static void limit_lanes(Analysis *analysis, unsigned lanes, Conflict conflict, bool is_certain) {
    Dependences *result = analysis->result;
    if (lanes < result->max_lanes) {
        result->max_lanes = lanes;
        result->conflicts.count = 0;
        result->disproves_directive = is_certain;
    } else if (lanes > 1) {
        return;
    }
    vec_push(analysis->plan->arena, &result->conflicts, conflict);
}

static void need_check(Analysis *analysis, Check check) {
    if (analysis->result->max_lanes > 1)
        add_check(analysis->result->nest, &analysis->result->checks, check);
    if (analysis->result->checks.count > MAX_CHECKS)
        refuse(analysis->plan, REFUSED_LIMIT, NULL, "it would need more than %d run-time checks",
               MAX_CHECKS);
}

static bool has_too_many_pairs(const Analysis *analysis) {
    return !analysis->footprints && analysis->result->checks.count > MAX_CHECKS_OF_PAIRS;
}

static bool has_stopped(const Analysis *analysis) {
    return is_refused(analysis->plan) || has_too_many_pairs(analysis);
}

static bool separate_by_footprints(Analysis *analysis, const Reference *a, const Reference *b) {
    return analysis->footprints && separate_arrays(analysis->footprints, a->writes ? a : b,
                                                   a->writes ? b : a, &analysis->result->checks);
}

static bool has_entry_for_each_iteration(const Nest *nest, const Table *table) {
    return table && (table->across.step || innermost_around(nest, table->load) == first_root(nest));
}

/* A check for each entry can tell apart the rows of one array, but is slow, and is of one table. */
static Dependence with_scans_where_better(Nest *nest, Dependence edge) {
    const Reference *first = edge.first, *second = edge.second;
    bool needs_scans =
        (first->table && second->table) || first->address.is_unknown || second->address.is_unknown;
    if (first->base == second->base ||
        !(needs_scans || has_entry_for_each_iteration(nest, first->table ?: second->table)))
        return edge;
    return (Dependence){bounded_by_scans(nest, first), bounded_by_scans(nest, second),
                        edge.differ_in_type};
}

static Proof prove_for_addresses(Analysis *analysis, Dependence edge) {
    Nest *nest = analysis->result->nest;
    if (separate_by_footprints(analysis, edge.first, edge.second))
        return (Proof){.max_lanes = MAX_LANES, .never_overlap = true};
    return lanes_allowed_by(nest, with_scans_where_better(nest, edge));
}

/* An access through a pointer that a condition picks needs a proof for each that it may be. */
static Proof prove_lanes(Analysis *analysis, Dependence edge) {
    Nest *nest = analysis->result->nest;
    const Reference **chosen = edge.first->address.is_unknown ? &edge.first : &edge.second;
    ReferenceVec alternatives = alternatives_of(nest, *chosen);
    if (alternatives.count == 0)
        return prove_for_addresses(analysis, edge);
    Proof all = {.max_lanes = MAX_LANES, .never_overlap = true};
    for (unsigned i = 0; i < alternatives.count && all.max_lanes > 1; i++) {
        *chosen = &alternatives.items[i];
        Proof one = prove_lanes(analysis, edge);
        all.max_lanes = one.max_lanes < all.max_lanes ? one.max_lanes : all.max_lanes;
        all.never_overlap &= one.never_overlap;
        vec_each (check, one.checks)
            vec_push(nest->arena, &all.checks, check);
    }
    return all.max_lanes > 1 ? all : (Proof){0};
}

/* Adds the checks that two references never overlap, if there are such. */
static bool require_apart(Analysis *analysis, const Reference *a, const Reference *b) {
    if (separate_by_footprints(analysis, a, b))
        return true;
    Nest *nest = analysis->result->nest;
    Dependence edge = with_scans_where_better(nest, (Dependence){.first = a, .second = b});
    Proof proof;
    bool is_proved = prove_apart(nest, edge.first, edge.second, &proof);
    vec_each (check, proof.checks)
        need_check(analysis, check);
    return is_proved;
}

/* Whether `restrict` on the parameter that `reference` goes through would settle the pair. */
static bool assume_restrict(Analysis *analysis, const Reference *reference,
                            const Reference *other) {
    if (!analysis->request->assumes_restrict || !reference->pointer || !other->pointer)
        return false;
    LLVMValueRef parameter = LLVMIsAArgument(underlying_object(reference->pointer));
    if (!parameter || parameter == underlying_object(other->pointer) || has_chosen_pointer(other))
        return false;
    vec_push_once(analysis->plan->arena, &analysis->trusted->restricted, parameter);
    return true;
}

/* The lanes of one store, or of one serial run, go in order. */
static bool keeps_its_order(const Reference *first, const Reference *second) {
    bool is_one_store = first == second && inst_of(first)->op == OP_STORE;
    return !inst_of(first)->block->region &&
           (is_one_store || (inst_of(first) == inst_of(second) && inst_of(first)->op == OP_SERIAL));
}

/* Addresses that move in step by constants, with no inner loop, leave nothing to guess. */
static bool is_exactly_known(Nest *nest, const Reference *first, const Reference *second) {
    int64_t gap, stride;
    Polynomial rest;
    return first != second && first->loop == first_root(nest) && second->loop == first->loop &&
           first->assumed.count + second->assumed.count == 0 && is_exact(first) &&
           is_exact(second) &&
           poly_is_constant(poly_subtract(nest, second->address, first->address), &gap) &&
           poly_is_constant(poly_coefficient(nest, first->address, first->loop, &rest), &stride);
}

static void note_disjoint(Analysis *analysis, const Reference *first, const Reference *second) {
    Arena *arena = analysis->plan->arena;
    ValueVec *others = map_get(&analysis->result->disjoint, first->origin) ?: NEW(arena, ValueVec);
    vec_push(arena, others, second->origin);
    map_put(arena, &analysis->result->disjoint, first->origin, others);
}

static bool may_be_retyped(const Plan *plan, const Reference *load) {
    return may_read_retyped(plan->evolution, load->origin, load->pointer, plan->loop);
}

static void note_meeting(Analysis *analysis, Dependence edge) {
    const Reference *load = edge.first->writes ? edge.second : edge.first;
    if (load->writes)
        return;
    analysis->result->is_repeatable = false;
    analysis->result->clobbers_own_loads |=
        load->loop == analysis->plan->loop &&
        (!edge.differ_in_type || may_be_retyped(analysis->plan, load));
}

/* Types rule out that a load sees a store of another type, but not that a store overwrites what
 * was loaded or stored as another. */
static bool is_settled_by_types(const Analysis *analysis, Dependence edge) {
    const Reference *first = edge.first, *second = edge.second,
                    *load = first->writes ? second : first;
    return edge.differ_in_type &&
           ((!first->writes && !share_inner_loop(analysis->result->nest, first, second)) ||
            is_promised(&analysis->trust, first, second) ||
            (!load->writes && !may_be_retyped(analysis->plan, load)));
}

static bool has_overtaken(const Plan *plan, const Reference *load, const Reference *store) {
    for (unsigned i = 0; i < plan->overtaking.count; i += 2)
        if (plan->overtaking.items[i] == load->origin &&
            plan->overtaking.items[i + 1] == store->origin)
            return true;
    return false;
}

/* No directive speaks for the order within one iteration. */
static void keep_apart(Analysis *analysis, const Reference *load, const Reference *store) {
    if (!require_apart(analysis, load, store))
        limit_lanes(analysis, 1, (Conflict){store->origin, load->origin, .distance = 0}, false);
    note_disjoint(analysis, load, store);
}

/* Returns whether either is to scratch. That is each lane's own, if nothing else touches it. */
static bool judge_scratch(Analysis *analysis, const Reference *first, const Reference *second) {
    const Scratch *scratch = &analysis->result->scratch;
    const ScratchArea *left = scratch_area_of(scratch, first->origin, first->pointer),
                      *right = scratch_area_of(scratch, second->origin, second->pointer);
    if (left == right)
        return left;
    bool is_one_object = first->base == second->base;
    if (!require_apart(analysis, left && !is_one_object ? &left->whole : first,
                       right && !is_one_object ? &right->whole : second))
        limit_lanes(analysis, 1, (Conflict){second->origin, first->origin, .distance = 0}, false);
    if (pointer_of(first->origin) && pointer_of(second->origin))
        note_disjoint(analysis, first, second);
    return true;
}

static void judge_edge(Analysis *analysis, Dependence edge) {
    Dependences *result = analysis->result;
    Nest *nest = result->nest;
    const Reference *first = edge.first, *second = edge.second;
    if (is_settled_by_types(analysis, edge)) {
        note_meeting(analysis, edge);
        return;
    }
    const Reference *writer = first->writes ? first : second,
                    *other = first->writes ? second : first;
    if (assume_restrict(analysis, writer, other) || assume_restrict(analysis, other, writer)) {
        note_disjoint(analysis, first, second);
        return;
    }
    if (judge_scratch(analysis, first, second))
        return;
    if (has_overtaken(analysis->plan, first, second)) {
        keep_apart(analysis, first, second);
        return;
    }
    if (keeps_its_order(first, second) || are_in_one_iteration(&analysis->trust, first, second)) {
        note_meeting(analysis, edge);
        return;
    }

    bool is_promise = is_promised(&analysis->trust, first, second);
    bool is_taken_on_trust = is_promise && is_in_source_order(&analysis->trust, first, second);
    Proof proof = first->base == second->base || !is_taken_on_trust ? prove_lanes(analysis, edge)
                                                                    : (Proof){0};
    bool is_proved = proof.max_lanes > 1;
    bool is_free = is_proved && proof.checks.count == 0 && proof.max_lanes == MAX_LANES;
    bool never_meet = proof.never_overlap && (is_free || !is_taken_on_trust) &&
                      (is_free || !is_exactly_known(nest, first, second));
    result->relies_on_order |= !never_meet && inst_of(first)->block != inst_of(second)->block;
    if (never_meet)
        note_disjoint(analysis, first, second);
    else
        note_meeting(analysis, edge);
    if (is_free)
        return;

    int distance = find_evident_conflict(nest, first, second);
    Conflict conflict = {second->origin, first->origin, .distance = (unsigned)distance};
    if (distance < 0)
        conflict = (Conflict){first->origin, second->origin, .distance = (unsigned)-distance};
    if (distance != 0)
        limit_lanes(analysis, conflict.distance, conflict,
                    is_taken_on_trust && always_runs(&analysis->trust, first) &&
                        always_runs(&analysis->trust, second));
    if (is_taken_on_trust) {
        vec_push(analysis->plan->arena, &analysis->trusted->pairs,
                 (TrustedPair){writer->origin, other->origin, writer->pointer, other->pointer,
                               is_proved, distance != 0});
        return;
    }
    if (is_exactly_known(nest, first, second)) {
        result->max_lanes = result->max_lanes < 64 ? result->max_lanes : 64;
        return;
    }
    if (conflict.distance == 1)
        return;
    if (!is_proved && distance == 0 && analysis->may_watch && result->max_lanes > 1 &&
        add_watch(analysis->plan, nest, edge, &result->watches, &result->checks)) {
        result->relies_on_order = true;
        note_disjoint(analysis, first, second);
        return;
    }
    conflict.has_lost_order = is_promise;
    limit_lanes(analysis, is_proved ? proof.max_lanes : 1, conflict, false);
    vec_each (check, proof.checks)
        need_check(analysis, check);
}

/* It goes on past the first conflict, so that the report can name the others too. */
static void judge_edges(Analysis *analysis) {
    Plan *plan = analysis->plan;
    if (is_too_large(&analysis->graph))
        refuse(plan, REFUSED_LIMIT, NULL, "it has more than %d pairs of accesses to compare",
               MAX_PAIRS);
    for (Dependence edge = {0}; !has_stopped(analysis) &&
                                analysis->result->conflicts.count < MAX_CONFLICTS &&
                                next_dependence(&analysis->graph, &edge);)
        judge_edge(analysis, edge);
}

/* No table can be scanned before these checks have passed, but for one that stops at the first
 * entry to fail. With two, each could be shown to be as long as it seems only after the other. */
static bool protect_held(Analysis *analysis, const Reference *held, const Reference *store) {
    Dependences *result = analysis->result;
    Proof proof;
    if (!prove_apart(result->nest, held, store, &proof))
        return false;
    vec_each (check, proof.checks) {
        const Table *table = table_of_check(result->nest, check);
        if (table && result->guarding_table && table != result->guarding_table)
            return false;
        result->guarding_table = table ?: result->guarding_table;
        need_check(analysis, check);
    }
    return true;
}

/* What was loaded ahead of the loop is right only if nothing in the loop can change it. */
static void protect_load(Analysis *analysis, LLVMValueRef load, bool is_held) {
    Nest *nest = analysis->result->nest;
    ReferenceVec found = {0};
    add_references(nest, load, &found);
    Reference *loaded = &found.items[0];
    find_address(nest, loaded);
    if (is_private(analysis->plan, loaded->pointer))
        limit_lanes(analysis, 1, (Conflict){load, load, .distance = 0}, false);
    for (unsigned i = 0; i < analysis->graph.references.count; i++) {
        const Reference *other = &analysis->graph.references.items[i];
        if (!other->writes || analysis->result->max_lanes < 2 || has_stopped(analysis) ||
            !may_alias(nest, loaded, other, TRUST_TYPES))
            continue;
        bool is_apart = is_held ? protect_held(analysis, loaded, other)
                                : require_apart(analysis, loaded, other);
        if (!is_apart)
            limit_lanes(analysis, 1, (Conflict){other->origin, load, .distance = 0}, false);
    }
}

static void check_speculation(Analysis *analysis, const Speculation *speculation) {
    Nest *nest = analysis->result->nest;
    vec_each (load, speculation->held)
        protect_load(analysis, load, true);
    /* Protecting one table can bring in another: that of a store's address. */
    bool *is_protected = NEW_ARRAY(analysis->plan->arena, bool, speculation->tables.count);
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (unsigned i = 0; i < speculation->tables.count; i++) {
            if (!is_protected[i] &&
                is_scanned(nest, analysis->result->checks, &speculation->tables.items[i])) {
                protect_load(analysis, speculation->tables.items[i].load, false);
                has_more = is_protected[i] = true;
            }
        }
    }
    if (speculation->holds) {
        /* As a symbol, true is -1. */
        Symbol holds = {.value = scev_of(analysis->plan->evolution, speculation->holds)};
        Polynomial excess = poly_offset(nest, poly_symbol(nest, holds), 1);
        need_check(analysis, (Check){.any = {{.fixed = poly_scale(nest, excess, -1)}}, .count = 1});
    }
}

static const char *describe(Conflict conflict) {
    if (conflict.distance)
        return "an iteration uses memory that the one before it uses too";
    return conflict.has_lost_order
               ? "iterations may use the same memory, in branches whose order LLVM has not kept; "
                 "`restrict` would settle it"
               : "iterations may use the same memory";
}

static void judge_all(Analysis *analysis, const Speculation *speculation) {
    judge_edges(analysis);
    if (speculation && !has_stopped(analysis) && analysis->result->max_lanes > 1)
        check_speculation(analysis, speculation);
}

void refuse_for_conflicts(Plan *plan, Dependences *dependences) {
    if (dependences->max_lanes > 1)
        dependences->conflicts.count = 0;
    dependences->max_lanes = 1;
    vec_each (watch, dependences->watches)
        if (dependences->conflicts.count < MAX_CONFLICTS)
            vec_push(plan->arena, &dependences->conflicts,
                     (Conflict){watch.store, watch.load, .distance = 0});
    dependences->watches.count = 0;
    Conflict first = first_conflict(dependences);
    plan->refusal = (Refusal){REFUSED_DEPENDENCE, describe(first), first.later, first.earlier};
}

Dependences *find_dependences(Plan *plan, const Request *request, const Speculation *speculation,
                              Trusted *trusted, bool may_watch) {
    Dependences *result = NEW(plan->arena, Dependences);
    *result =
        (Dependences){.nest = nest_new(plan->arena, plan->analyses, plan->evolution, plan->loop),
                      .max_lanes = MAX_LANES,
                      .is_repeatable = true};
    result->nest->back_edges = plan->back_edges;
    if (speculation)
        result->nest->tables = speculation->tables;
    if (is_vouched(request) && request->safe_lanes < MAX_LANES)
        result->max_lanes = request->safe_lanes;

    plan->disjoint = &result->disjoint;
    Analysis analysis = {plan,
                         request,
                         result,
                         {.nest = result->nest},
                         read_trust(plan, request),
                         .trusted = trusted ?: NEW(plan->arena, Trusted)};
    collect_references(&analysis);
    if (!is_refused(plan) && !is_vouched(request) && !is_skipped(&request->options, "scratch"))
        result->scratch = find_scratch(plan, &analysis.graph);
    vec_each (check, result->scratch.checks)
        need_check(&analysis, check);
    analysis.may_watch = may_watch && result->scratch.areas.count == 0 &&
                         plan->searched.count == 0 && !plan->search && !request->is_variant &&
                         offset_type(plan) == int_type(plan, 64) &&
                         !is_skipped(&request->options, "watch-loads");
    Dependences before = *result;
    Trusted trusted_before = *analysis.trusted;
    judge_all(&analysis, speculation);
    Footprints footprints = {.nest = result->nest};
    if (has_too_many_pairs(&analysis) && result->max_lanes > 1) {
        *result = before;
        *analysis.trusted = trusted_before;
        analysis.footprints = &footprints;
        judge_all(&analysis, speculation);
    }
    result->overlap_checks = result->checks.count;

    if (request->options.print_plans) {
        Text text = text_new(plan->arena);
        print_checks(result->nest, result->checks, &text);
        fputs(text_string(&text), stderr);
    }
    if (result->max_lanes < 2 && !is_refused(plan))
        refuse_for_conflicts(plan, result);
    return result;
}
