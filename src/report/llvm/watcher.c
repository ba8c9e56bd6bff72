/* When a census is due. */
#include "report/llvm/watcher.h"

#include "report/llvm/handlers.h"

#include <string.h>

static uint64_t mix(uint64_t hash, const void *pointer) {
    hash = (hash ^ (uintptr_t)pointer) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 29;
}

static uint64_t hash_control_flow(LLVMValueRef function) {
    uint64_t hash = 0;
    each_ir_block (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        hash = mix(mix(hash, block), last);
        for (unsigned i = 0, count = LLVMGetNumSuccessors(last); i < count; i++)
            hash = mix(hash, LLVMGetSuccessor(last, i));
    }
    return hash;
}

static void take_census(Tracker *tracker, KnownFunction *known, const char *pass) {
    Census census = census_open(tracker, known);
    if (tracker->handler && tracker->handler->explain)
        tracker->handler->explain(&census);
    census_credit(&census, pass);
    census_close(&census);
}

/* Many passes will not vouch for the control flow, though they left it alone. Comparing it costs
 * far less than finding its loops. */
static void take_census_if_changed(Tracker *tracker, KnownFunction *known, const char *pass) {
    if (known->loops.count == 0)
        return;
    uint64_t hash = hash_control_flow(known->function);
    if (hash != known->control_flow || (tracker->handler && tracker->handler->explain))
        take_census(tracker, known, pass);
    known->control_flow = hash;
}

static void visit_functions(Tracker *tracker, LLVMModuleRef module, const char *changing_pass) {
    each_function (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        KnownFunction *known = tracker_function(tracker, function);
        if (changing_pass)
            take_census_if_changed(tracker, known, changing_pass);
    }
}

static bool only_runs_others(const char *pass) {
    return strstr(pass, "PassManager") || strstr(pass, "PassAdaptor") ||
           strstr(pass, "WrapperPass") || strstr(pass, "RepeatedPass");
}

static bool before_pass(void *state, const PassRun *run) {
    Tracker *tracker = state;
    if (run->module && !tracker->has_started) {
        tracker->has_started = true;
        tracker->mark_kind = report_mark_kind(LLVMGetModuleContext(run->module));
        visit_functions(tracker, run->module, NULL);
    }
    tracker->wants_speed |= string_equals(run->name, "weft-vectorize");
    tracker->handler = NULL;
    if (only_runs_others(run->name))
        return false;
    KnownFunction *known = run->function ? tracker_function(tracker, run->function) : NULL;
    if (known && known->is_behind && !run->loop)
        take_census(tracker, known, "an earlier pass");

    tracker->current_loop = NULL;
    tracker->is_on_loop = run->loop;
    if (run->loop) {
        tracker->has_run_loop_pass = true;
        if (has_too_many_changes(known))
            return false;
        LLVMBasicBlockRef header = ir_loop_header(run->loop);
        Report *mark = block_mark(header, tracker->mark_kind);
        if ((!mark || map_get(&tracker->owners, mark) != known) && may_recount(known))
            take_census(tracker, known, "an earlier pass");
        tracker->current_loop = block_mark(header, tracker->mark_kind);
    }
    const PassHandler *handler = tracker->handler = handler_for(run->name);
    if (!handler)
        return false;
    tracker->pass_arena = tracker->pass_arena ?: arena_new();
    if (handler->before)
        handler->before(tracker, run);
    return handler->hear;
}

/* Rotation gives a loop a new header, and perhaps a new latch. */
static void follow_header(Tracker *tracker, KnownFunction *known, IrLoop *loop) {
    LLVMBasicBlockRef header = ir_loop_header(loop);
    set_header_marks(header, tracker->mark_kind, tracker->current_loop);
    for (unsigned i = 0; i < known->loops.count; i++)
        if (known->loops.items[i].report == tracker->current_loop)
            known->loops.items[i].header = header;
}

static void forget_pass(Tracker *tracker) {
    if (tracker->pass_arena)
        arena_free(tracker->pass_arena);
    tracker->pass_arena = NULL;
    tracker->handler = NULL;
    tracker->vectorizing = NULL;
    tracker->noted = (Map){0};
    memset(&tracker->heard, 0, sizeof tracker->heard);
}

static void after_pass(void *state, const PassRun *run, PassEffect effect) {
    Tracker *tracker = state;
    const PassHandler *handler = tracker->handler;
    if (only_runs_others(run->name))
        return;
    if (handler && handler->after)
        handler->after(tracker, run, effect != CHANGED_NOTHING);

    bool may_change_loops = effect == CHANGED_CONTROL_FLOW && !(handler && handler->keeps_loops);
    bool awaits_census = handler && handler->explain && tracker->heard.count > 0;
    KnownFunction *known = run->function && (awaits_census || effect != CHANGED_NOTHING)
                               ? tracker_function(tracker, run->function)
                               : NULL;
    if (run->is_on_module && may_change_loops) {
        visit_functions(tracker, run->module, run->name);
    } else if (known && (awaits_census || may_change_loops)) {
        if (tracker->is_on_loop && !may_recount(known) && !handler)
            known->is_behind = true;
        else
            (awaits_census ? take_census : take_census_if_changed)(tracker, known, run->name);
    } else if (run->loop && known && tracker->current_loop) {
        follow_header(tracker, known, run->loop);
    }
    forget_pass(tracker);
}

static void hear(void *state, const LlvmRemark *remark) {
    Tracker *tracker = state;
    if (tracker->handler && tracker->handler->hear)
        tracker->handler->hear(tracker, remark);
}

static void *create(Analyses *analyses, const void *settings) {
    Arena *arena = arena_new();
    Tracker *tracker = NEW(arena, Tracker);
    tracker->arena = tracker->sources.arena = arena;
    tracker->analyses = analyses;
    tracker->settings = settings;
    return tracker;
}

static void destroy(void *state) {
    Tracker *tracker = state;
    forget_pass(tracker);
    arena_free(tracker->arena);
}

const PassWatcher loop_tracker = {create, destroy, before_pass, after_pass, hear};
