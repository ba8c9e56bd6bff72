/* Go through a function's loops, outermost first, and reorder each nest or run of nests that gains.
 */
#include "nest/nests.h"

#include "counters/truncations.h"
#include "depend/heat.h"
#include "nest/emit/emit.h"
#include "nest/explain.h"
#include "nest/guarded_arms.h"
#include "nest/join/join.h"
#include "nest/model/symbols.h"
#include "nest/order/check.h"
#include "nest/read/read.h"
#include "report/locations.h"
#include "target/function_options.h"
#include "target/machine.h"
#include "target/tested_targets.h"
#include "tiny/tiny_nests.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_RUN = 8, MAX_MODELS = 48 };

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMValueRef function;
    Tuning tuning;
    Machine machine;
    IrBlockVec pending; /* loops are named by header, since a change renews the analyses */
    unsigned models;    /* that have taken isl's time */
    bool has_changed;
} Walk;

typedef enum {
    REORDERED,
    NO_GAIN,    /* nor would any part of it */
    UNREADABLE, /* but a part may do */
} Outcome;

static void print_choice(Model *model, const Choice *choice, isl_ast_node *loops) {
    Text text = text_new(model->arena);
    text_printf(&text, "nest at line %u of %s\n", location_line(model->loops.items[0]->location),
                ir_name(model->nest->function));
    if (model->refusal)
        text_printf(&text, "  left: %s\n", model->refusal);
    print_schedule(model, choice->schedule, &text);
    vec_each (need, choice->needs) {
        text_append(&text, "  pays if 0 <= ");
        print_polynomial(model, need, &text);
        text_append(&text, "\n");
    }
    vec_each (fact, model->assumed) {
        text_append(&text, "  assumes 0 <= ");
        print_polynomial(model, fact, &text);
        text_append(&text, "\n");
    }
    char *code = loops ? isl_ast_node_to_C_str(loops) : NULL;
    fprintf(stderr, "%s%s", text_string(&text), code ?: "");
    free(code);
}

/* A run shares one guard, so it must be fused throughout to be taken whole. */
static bool is_tied_together(const Model *model, const Choice *choice) {
    unsigned fusions = 0;
    vec_each (change, choice->changes)
        fusions +=
            change.kind == CHANGE_FUSED && !change.other->parent && change.other != change.loop;
    return fusions + 1 >= model->nest->roots.count;
}

static bool is_allowed(Model *model, const Choice *choice) {
    const char *objection = objection_to_emitting(model, choice->schedule);
    if (objection)
        return refuse_nest(model, "%s", objection);
    if (!is_legal(model, choice->schedule))
        return false;
    const char *step = arena_format(model->arena, "nest at line %u in %s",
                                    location_line(model->loops.items[0]->location),
                                    ir_name(model->nest->function));
    return bisect_allows(ir_context(model->nest->function), pass_nests.name, step);
}

static void set_tiny_sizes_apart(Walk *walk, const Model *model, LLVMBasicBlockRef ahead) {
    vec_each (loop, model->loops)
        if (!loop->parent)
            set_tiny_fallback_apart(walk->analyses,
                                    ir_loop_of_block(walk->analyses, loop->header->block),
                                    loop_index == 0 ? ahead : NULL);
}

static Outcome reorder(Walk *walk, Model *model, IrLoopVec run) {
    Reader *reader = read_loops(model, walk->analyses, run);
    if (!reader)
        return UNREADABLE;
    if (!has_prospect(model, &walk->tuning) || (run.count > 1 && !may_fuse_roots(model)))
        return NO_GAIN;
    walk->models++;
    if (!read_statements(reader))
        return UNREADABLE;
    Choice choice;
    bool has_choice = choose_schedule(model, &walk->tuning, &choice) &&
                      is_tied_together(model, &choice) && is_allowed(model, &choice);
    if (has_choice)
        finish_schedule(model, &walk->tuning, &choice);
    isl_ast_node *loops = has_choice ? generate_loops(model, choice.schedule) : NULL;
    if (is_over_budget(model))
        refuse_nest(model, "its analysis would take too long");
    if (!loops)
        return model->refusal ? UNREADABLE : NO_GAIN;
    if (options()->prints_nests)
        print_choice(model, &choice, loops);
    if (!walk->has_changed)
        note_guarded_loads(walk->analyses, walk->function);
    vec_each (loop, run)
        spell_out_counters(walk->analyses, loop);
    NewNest made = emit_nest(model, choice.schedule, loops, choice.needs);
    vec_each (change, choice.changes)
        if (change.kind == CHANGE_KERNEL)
            allow_wide_vectors(&walk->machine, walk->function);
    explain_choice(model, &choice, made.loops);
    analyses_invalidate(walk->analyses, walk->function);
    if (choice.needs.count > 0)
        set_tiny_sizes_apart(walk, model, made.ahead);
    isl_ast_node_free(loops);
    walk->has_changed = true;
    return REORDERED;
}

static Outcome try_run(Walk *walk, IrLoopVec run) {
    Model model = {.arena = arena_new()};
    Outcome outcome = reorder(walk, &model, run);
    if (outcome == UNREADABLE && run.count == 1 && ir_loop_child_count(run.items[0]) > 0)
        explain_left_nest(walk->analyses, run.items[0], model.refusal);
    if (outcome == UNREADABLE && options()->prints_nests)
        print_choice(&model, &(Choice){0}, NULL);
    close_polyhedra(&model);
    arena_free(model.arena);
    return outcome;
}

static IrLoop *pending_loop(const Walk *walk, unsigned ahead) {
    return ir_loop_of_block(walk->analyses, walk->pending.items[walk->pending.count - 1 - ahead]);
}

static unsigned height_of_loop(const IrLoop *loop) {
    unsigned most = 0;
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++) {
        unsigned height = height_of_loop(ir_loop_child(loop, i));
        most = height > most ? height : most;
    }
    return most + 1;
}

static IrLoopVec find_run(Walk *walk) {
    IrLoopVec run = {0};
    vec_push(walk->arena, &run, pending_loop(walk, 0));
    while (run.count < MAX_RUN && run.count < walk->pending.count) {
        IrLoop *last = vec_last(run), *next = pending_loop(walk, run.count);
        if (ir_loop_parent(next) != ir_loop_parent(last) ||
            !find_way_between(walk->arena, walk->analyses, last, next, &(IrBlockVec){0}) ||
            objection_to_loop(walk->arena, walk->analyses, next) ||
            height_of_loop(next) != height_of_loop(last))
            break;
        vec_push(walk->arena, &run, next);
    }
    return run;
}

/* A guard inside a loop would keep the vectorizer from taking that loop. */
static bool is_too_small_a_part(const Walk *walk, IrLoop *loop) {
    return ir_loop_parent(loop) && ir_loop_child_count(loop) == 0 && !walk->tuning.forced_size &&
           !has_effectful_call(walk->analyses, ir_loop_parent(loop)) && !writes_changing_row(loop);
}

static const char *objection_by_profile(Analyses *analyses, const IrLoop *loop) {
    enum { LEAST_TRIPS = 4 };
    double trips = measured_trips(loop);
    if (is_cold_loop(analyses, loop))
        return "the profile finds it cold";
    return trips > 0 && trips < LEAST_TRIPS ? "the profile finds it short" : NULL;
}

static void visit_next(Walk *walk) {
    IrLoop *loop = pending_loop(walk, 0);
    const char *objection = objection_by_profile(walk->analyses, loop)
                                ?: objection_to_loop(walk->arena, walk->analyses, loop);
    Outcome outcome = UNREADABLE;
    if (objection && ir_loop_child_count(loop) > 0 && !is_marked_loop(loop))
        explain_left_nest(walk->analyses, loop, objection);
    if (!objection && !has_store(loop)) {
        outcome = NO_GAIN;
    } else if (!objection && !is_too_small_a_part(walk, loop)) {
        IrLoopVec run = find_run(walk);
        while ((outcome = try_run(walk, run)) != REORDERED && run.count > 1)
            run.count--;
        walk->pending.count -= run.count - 1;
    }
    walk->pending.count--;
    if (outcome == UNREADABLE && !is_marked_loop(loop))
        for (unsigned i = ir_loop_child_count(loop); i-- > 0;)
            vec_push(walk->arena, &walk->pending, ir_loop_header(ir_loop_child(loop, i)));
}

bool may_reorder_nests(LLVMValueRef function, Analyses *analyses) {
    static const char *const closed[] = {"optsize", "minsize", "cold", "strictfp",
                                         "presplitcoroutine"};
    for (unsigned i = 0; i < COUNT_OF(closed); i++)
        if (ir_has_attribute(function, closed[i]))
            return false;
    Options options = options_of(function);
    return options.reorders_nests && options.vectorize && options.vectorize_unasked &&
           ir_function_loop_count(analyses, function) > 0 &&
           !objection_to_target(function, target_of(analyses, function));
}

static Tuning tuning_for(LLVMValueRef function, Machine machine) {
    unsigned forced = options_of(function).forced_nest_size;
    return (Tuning){machine.vector_bits, machine.vector_registers, machine.processor->l1_bytes,
                    machine.processor->l2_bytes, forced == 1 ? 2 : forced};
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!may_reorder_nests(function, analyses))
        return false;
    Arena *arena = arena_new();
    Machine machine = machine_of(arena, analyses, function);
    Walk walk = {arena, analyses, function, tuning_for(function, machine), .machine = machine};
    for (unsigned i = ir_function_loop_count(analyses, function); i-- > 0;)
        vec_push(walk.arena, &walk.pending,
                 ir_loop_header(ir_function_loop(analyses, function, i)));
    while (walk.pending.count > 0 && walk.models < MAX_MODELS)
        visit_next(&walk);
    if (walk.has_changed) {
        pin_guarded_loads(function);
        ir_set_string_attribute(function, UNTIDY_ATTRIBUTE, "");
        ir_set_string_attribute(function, VECTORIZED_ATTRIBUTE, "");
    }
    arena_free(walk.arena);
    return walk.has_changed;
}

const IrPass pass_nests = {.name = "weft-nests", .run_on_function = run};

static bool join_any(LLVMValueRef function, Analyses *analyses) {
    return join_rows_of(function, analyses, may_reorder_nests(function, analyses));
}

static bool join_collapsed(LLVMValueRef function, Analyses *analyses) {
    return join_rows_of(function, analyses, false);
}

const IrPass pass_join_rows = {.name = "weft-join-rows", .run_on_function = join_any};
const IrPass pass_join_collapsed_rows = {.name = "weft-join-collapsed-rows",
                                         .run_on_function = join_collapsed};
