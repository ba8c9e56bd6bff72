/* The stages of precision tuning, in order. docs/precision-internals.md explains them. */
#include "precision/precision.h"

#include "bridge/debug_info.h"
#include "options/options.h"
#include "precision/convert/conversion.h"
#include "precision/explain/explain.h"
#include "precision/formats/formats.h"
#include "precision/import/import.h"
#include "precision/import/openmp.h"
#include "precision/places/places.h"
#include "precision/prepare/prepare.h"
#include "precision/profile/profile.h"
#include "precision/program/flow.h"
#include "precision/ranges/ranges.h"

#include <llvm-c/Analysis.h>
#include <stdlib.h>

static void initialize(Program *program) {
    simplify_functions(program);
    openmp_insert_trampolines(program);
    build_routines(program);
    find_places(program);
    openmp_find_sites(program);
    apply_claims(program);
    collect_storages(program);
    build_flow(program);
    if (program->has_measures)
        state_measures(program);
    find_nan_tests(program);
    find_margins(program);
    choose_values(program);
    find_sweeps(program);
    find_recurrences(program);
    print_stage(program, "init");
}

static bool find_ranges(Program *program) {
    if (!analyze_ranges(program, WITH_MARGINS))
        return false;
    if (release_parts(program) && !analyze_ranges(program, WITH_MARGINS))
        return false;
    if (!may_leave_domain(program))
        return true;
    if (!analyze_ranges(program, 0))
        return false;
    hold_domains(program);
    return analyze_ranges(program, WITH_MARGINS);
}

static bool find_formats(Program *program) {
    if (!find_ranges(program))
        return false;
    hold_implied_divisors(program);
    find_demands(program);
    print_stage(program, "ranges");
    return settle_within_tolerances(program);
}

static void tune(Program *program) {
    if (!find_formats(program)) {
        warn_at(program->module, source_place(program->module, NULL), WARNING_PRECISION,
                "this program is too large or too deeply nested for range analysis, so it stays "
                "floating point");
        return;
    }
    print_stage(program, "formats");
    print_stage(program, "errors");
    find_changed_routines(program);
    report_tuning(program);
    convert_program(program);
    LLVMGetOrInsertNamedMetadata(program->module, TUNED_MODULE, sizeof TUNED_MODULE - 1);
}

static void finish(Program *program) {
    undo_needless_clones(program);
    openmp_remove_trampolines(program);
    remove_marks(program);
    if (program->has_measures)
        remove_attached_ranges(program);
    tidy_clones(program);
    link_runtime(program);
    print_stage(program, "conversion");
#ifdef WEFT_CHECKED
    LLVMVerifyModule(program->module, LLVMAbortProcessAction, NULL);
#endif
}

static Program start_program(LLVMModuleRef module, Analyses *analyses) {
    return (Program){
        .arena = arena_new(),
        .module = module,
        .context = LLVMGetModuleContext(module),
        .layout = LLVMGetModuleDataLayout(module),
        .builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module)),
        .analyses = analyses,
        .word = (int)options()->precision_bits,
        .tolerance = strtod(options()->precision_tolerance ?: "0", NULL),
        .compared_share =
            options()->precision_compare ? strtod(options()->precision_compare_share, NULL) : 0,
    };
}

static void free_program(Program *program) {
    LLVMDisposeBuilder(program->builder);
    arena_free(program->arena);
}

/* Returns false if there is nothing to work on. */
static bool tune_or_check(Program *program) {
    if (!read_marks(program))
        return false;
    initialize(program);
    if (options()->precision_check)
        insert_range_checks(program);
    else if (!program->has_failed)
        tune(program);
    finish(program);
    return true;
}

static bool run_precision(LLVMModuleRef module, Analyses *analyses) {
    const Options *chosen = options();
    Program program = start_program(module, analyses);
    bool has_changed = true;
    if (chosen->precision_profile_use)
        attach_ranges(&program, chosen->precision_profile_use);
    if (chosen->precision_profile_generate)
        insert_recording(&program, chosen->precision_profile_generate);
    else if (chosen->precision_waits)
        wait_for_link(&program);
    else
        has_changed = tune_or_check(&program);
    if (chosen->precision_debug_level)
        debug_keep_locations(module, string_equals(chosen->precision_debug_level, "lines"));
    free_program(&program);
    return has_changed || chosen->precision_debug_level;
}

const IrPass pass_precision = {
    .name = "weft-precision",
    .run_on_module = run_precision,
    .is_required = true,
};

static bool run_precision_at_link(LLVMModuleRef module, Analyses *analyses) {
    Program program = start_program(module, analyses);
    bool has_waited = stop_waiting(&program);
    if (has_waited)
        tune_or_check(&program);
    free_program(&program);
    if (!has_waited)
        return false;
    each_function (function, module)
        analyses_invalidate(analyses, function);
    make_up_optimization(module);
    return true;
}

const IrPass pass_precision_at_link = {
    .name = "weft-precision-at-link",
    .run_on_module = run_precision_at_link,
    .is_required = true,
};
