/* The stages of precision tuning, in order. docs/precision-internals.md explains them. */
#include "precision/precision.h"

#include "bridge/debug_info.h"
#include "options/options.h"
#include "precision/conversion.h"
#include "precision/openmp.h"

#include <llvm-c/Analysis.h>

/* Formats are widened while the tuned program's ranges outgrow them. After the patient rounds,
 * what still does not fit stays floating point. */
enum { PATIENT_ROUNDS = 4, MAX_ROUNDS = 12 };

static void initialize(Program *program) {
    simplify_functions(program);
    openmp_insert_trampolines(program);
    build_routines(program);
    find_places(program);
    openmp_find_sites(program);
    apply_claims(program);
    collect_storages(program);
    build_flow(program);
    find_nan_tests(program);
    find_margins(program);
    choose_values(program);
    find_sweeps(program);
    print_stage(program, "init");
}

static bool find_ranges(Program *program) {
    if (!analyze_ranges(program, WITH_MARGINS))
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
    find_demands(program);
    print_stage(program, "ranges");
    for (unsigned round = 1; round <= MAX_ROUNDS; round++) {
        allocate_formats(program);
        print_stage(program, "formats");
        if (!analyze_ranges(program, WITH_MARGINS | WITH_ROUNDING))
            return false;
        bool rounds_anew = find_drifting_state(program);
        if (formats_hold(program, round > PATIENT_ROUNDS) && !rounds_anew)
            return !fix_limits(program) || analyze_ranges(program, WITH_ROUNDING);
    }
    return false;
}

static void tune(Program *program) {
    if (!find_formats(program)) {
        warn_at(program->module, source_place(program->module, NULL), WARNING_PRECISION,
                "this program is too large or too deeply nested for range analysis, so it stays "
                "floating point");
        return;
    }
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
    tidy_clones(program);
    link_runtime(program);
    print_stage(program, "conversion");
#ifdef WEFT_CHECKED
    LLVMVerifyModule(program->module, LLVMAbortProcessAction, NULL);
#endif
}

static bool run_precision(LLVMModuleRef module, Analyses *analyses) {
    Program program = {
        .arena = arena_new(),
        .module = module,
        .context = LLVMGetModuleContext(module),
        .layout = LLVMGetModuleDataLayout(module),
        .builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module)),
        .analyses = analyses,
    };
    bool has_marks = read_marks(&program);
    if (has_marks) {
        initialize(&program);
        if (options()->precision_check)
            insert_range_checks(&program);
        else if (!program.has_failed)
            tune(&program);
        finish(&program);
    }
    const char *debug_level = options()->precision_debug_level;
    if (debug_level)
        debug_keep_locations(module, string_equals(debug_level, "lines"));
    LLVMDisposeBuilder(program.builder);
    arena_free(program.arena);
    return has_marks || debug_level;
}

const IrPass pass_precision = {
    .name = "weft-precision",
    .run_on_module = run_precision,
    .is_required = true,
};
