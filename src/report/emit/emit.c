/* The emitters, and where their text goes. */
#include "report/emit/emit.h"

#include "bridge/metadata.h"
#include "formats/loop_marks.h"
#include "options/options.h"
#include "report/emit/machine_code.h"
#include "report/emit/publish.h"
#include "report/warn.h"
#include "support/file.h"

#include <errno.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/TargetMachine.h>
#include <stdlib.h>
#include <string.h>

static bool start_collector(Collector *collector, Tracker *tracker, LLVMModuleRef module) {
    const Options *chosen = options();
    *collector = (Collector){.arena = arena_new(), .tracker = tracker};
    collector->unit = NEW(collector->arena, ReportUnit);
    collector->unit->stage = tracker->stage;
    collector->unit->level = report_level();
    const char *problem =
        selection_parse(collector->arena, &collector->selection, chosen->report_phases,
                        chosen->report_routines, chosen->report_filter, chosen->report_show);
    if (problem) {
        error_at(module, (SourcePlace){0}, "%s", problem);
        arena_free(collector->arena);
    }
    return !problem;
}

static void print_functions(Arena *arena, const ReportUnit *unit) {
    Text text = text_new(arena);
    vec_each (function, unit->functions)
        report_append_function(&text, function, EMITTER_HEADING);
    stream_write_whole(stderr, &text);
}

static void write_unit(Arena *arena, LLVMModuleRef module, ReportUnit *unit) {
    const Options *chosen = options();
    ReportFormat format = chosen->report_format;
    size_t length;
    const char *source = module_source(module), *output = chosen->report_output;
    const char *name = string_equals(source, "-") ? "stdin" : source;
    char real[PATH_MAX];
    unit->source = arena_strdup(arena, realpath(source, real) ?: source);
    unit->output = output = output ?: "-";

    const char *path = chosen->report_file;
    bool is_shared = path || chosen->report_links;
    if (unit->stage == STAGE_LINK) {
        /* Under ThinLTO, only the object tells two sources of one name apart. */
        const char *object = LLVMGetModuleIdentifier(module, &length);
        unit->source = string_equals(source, object)
                           ? "the whole program"
                           : arena_format(arena, "%s (%s)", source, object);
        name = LINK_REPORT_NAME;
    } else if (!path && chosen->report_links) {
        unit->output = "a temporary object"; /* so that any later compilation replaces it */
    } else if (!chosen->report_links && !string_equals(output, "-") &&
               !string_equals(output, "/dev/null")) {
        name = output;
    }
    path = path ?: report_path_in_folder_of(arena, output, name, format);
    if (!report_file_write(arena, path, format, unit, is_shared))
        error_at(module, (SourcePlace){0}, "cannot write the report '%s': %s", path,
                 strerror(errno));
}

/* In a module with source locations, a function that has none was made or linked in by the
 * compiler. */
static bool is_not_the_users(Tracker *tracker, LLVMValueRef function) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    if (!subprogram)
        return LLVMGetNamedMetadataNumOperands(LLVMGetGlobalParent(function), "llvm.dbg.cu") > 0 &&
               LLVMGetLinkage(function) == LLVMInternalLinkage;
    const SourceFile *file = source_of_node(&tracker->sources, LLVMDIScopeGetFile(subprogram));
    return file && file->is_system;
}

static void collect_module(Collector *collector, LLVMModuleRef module) {
    Tracker *tracker = collector->tracker;
    each_function (function, module) {
        if (!ir_is_emitted(function))
            continue;
        ReportFunction *collected =
            collect_function(collector, tracker_function(tracker, function));
        if (!fold_function(collector, collected, is_not_the_users(tracker, function)))
            continue;
        if (options()->report_is_mangled)
            collected->name = collected->symbol;
        vec_push(collector->arena, &collector->unit->functions, collected);
    }
    if (!collector->keeps_code)
        merge_instances(collector);
}

static void emit_module(Tracker *tracker, LLVMModuleRef module) {
    bool has_file = options()->report_output || options()->report_file;
    Collector collector;
    if ((!has_file && options()->report_embeds) || !start_collector(&collector, tracker, module))
        return;
    collect_module(&collector, module);
    ReportUnit *unit = collector.unit;
    if (!has_file)
        print_functions(collector.arena, unit);
    else if (unit->stage != STAGE_LINK || unit->functions.count > 0)
        write_unit(collector.arena, module, unit);
    arena_free(collector.arena);
}

static void settle_function(Tracker *tracker, LLVMValueRef function, const char *last_maker) {
    Census census = census_open(tracker, tracker_function(tracker, function));
    census_credit(&census, last_maker);
    give_final_verdicts(&census);
    census_close(&census);
}

/* AddressSanitizer would copy these lines into its descriptions of stack variables. */
static void hide_lines_from_sanitizer(LLVMValueRef function) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    if (!subprogram || !ir_has_attribute(function, "sanitize_address") ||
        !string_equals(md_unit_flags(subprogram) ?: "", UNIT_LOCATED_FOR_WEFT))
        return;
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (ir_calls(inst, "llvm.lifetime."))
                LLVMInstructionSetDebugLoc(inst, NULL);
}

/* The `ir` emitter. It reports no change to the IR, so that no analysis is computed anew. */
static bool finish_ir(LLVMModuleRef module, ReportStage stage) {
    Tracker *tracker = tracker_of(LLVMGetModuleContext(module));
    if (!tracker)
        return false;
    tracker->stage = stage;
    each_function (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        settle_function(tracker, function, "simplifying the control flow");
        hide_lines_from_sanitizer(function);
    }

    ReportEmitter emitter = options()->report_emitter;
    bool goes_on = stage == STAGE_PRELINK || emitter == EMITTER_MIR;
    if (emitter == EMITTER_IR || (emitter == EMITTER_MIR && stage == STAGE_PRELINK))
        emit_module(tracker, module);
    each_function (function, module)
        if (!LLVMIsDeclaration(function) && !goes_on)
            publish_reports(tracker, tracker_function(tracker, function), emitter != EMITTER_NONE);
    return false;
}

static bool finish_compilation(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    return finish_ir(module, STAGE_COMPILE);
}

static bool finish_before_link(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    return finish_ir(module, STAGE_PRELINK);
}

static bool finish_link(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    return finish_ir(module, STAGE_LINK);
}

const IrPass pass_report = {"weft-report", finish_compilation, NULL, true};
const IrPass pass_report_before_link = {"weft-report-before-link", finish_before_link, NULL, true};
const IrPass pass_report_at_link = {"weft-report-at-link", finish_link, NULL, true};

/* The emitters as passes of their own, for opt. They print whatever emitter the options name. */

static bool is_wefts(const ReportBlock *block) {
    const Remark *maker = remarks_find(block->remarks, REMARK_VECTORIZED_BY);
    return maker && maker->arguments.count == 1 && string_equals(maker->arguments.items[0], "Weft");
}

static void find_wefts(Arena *arena, ReportBlockVec blocks, ReportBlockVec *found) {
    vec_each (block, blocks) {
        if (is_wefts(block) || remarks_have(block->origins, REMARK_FROM_NEST_ORDER))
            vec_push(arena, found, block);
        else
            find_wefts(arena, block->children, found);
    }
}

static void keep_planned_nests(Arena *arena, ReportUnit *unit) {
    unsigned count = 0;
    vec_each (function, unit->functions) {
        ReportBlockVec nests = {0};
        find_wefts(arena, function->blocks, &nests);
        function->blocks = nests;
        if (nests.count > 0)
            unit->functions.items[count++] = function;
    }
    unit->functions.count = count;
}

static void print_module(LLVMModuleRef module, ReportEmitter emitter) {
    Tracker *tracker = tracker_of(LLVMGetModuleContext(module));
    Collector collector;
    if (!tracker || !start_collector(&collector, tracker, module))
        return;
    each_function (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        Census census = census_open(tracker, tracker_function(tracker, function));
        census_close(&census);
    }
    collect_module(&collector, module);
    if (emitter == EMITTER_HIR)
        keep_planned_nests(collector.arena, collector.unit);
    print_functions(collector.arena, collector.unit);
    arena_free(collector.arena);
}

static bool print_ir(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    print_module(module, EMITTER_IR);
    return false;
}

static bool print_hir(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    print_module(module, EMITTER_HIR);
    return false;
}

const IrPass pass_ir_emitter = {"intel-ir-optreport-emitter", print_ir, NULL, true};
const IrPass pass_hir_emitter = {"hir-optreport-emitter", print_hir, NULL, true};

/* The `mir` emitter */

/* A code generator asks on the thread that sets it up, and names no module. */
static _Thread_local bool is_asked_by_pass;

static bool wants_machine_code(void) {
    return report_is_on() && (options()->report_emitter == EMITTER_MIR || is_asked_by_pass);
}

static void see_machine_code(LLVMValueRef function, const MachineRun *runs, unsigned count) {
    Tracker *tracker = tracker_of(ir_context(function));
    if (!tracker)
        return;
    settle_function(tracker, function, "the code generator");
    KnownFunction *known = tracker_function(tracker, function);
    place_machine_code(tracker, known, runs, count);
    if (!options()->report_embeds || report_level() == 3)
        count_machine_code(known);
}

/* A profile may land anywhere, so no flag narrows this report. It names no output, and so is the
 * same whatever the object is called. */
static void embed_module(Tracker *tracker, LLVMModuleRef module, ObjectWriter *object) {
    Collector collector;
    if (!start_collector(&collector, tracker, module))
        return;
    collector.keeps_code = true;
    collector.selection = (Selection){0};
    selection_parse(collector.arena, &collector.selection, NULL, NULL, NULL,
                    options()->report_show);
    collector.unit->source = module_source(module);
    collector.unit->output = "-";
    collect_module(&collector, module);
    if (!embed_report(&collector, module, object))
        error_at(module, (SourcePlace){0}, "-qopt-report-embed needs a target that uses ELF");
    arena_free(collector.arena);
}

static void finish_machine_code(LLVMModuleRef module, ObjectWriter *object) {
    Tracker *tracker = tracker_of(LLVMGetModuleContext(module));
    if (!tracker)
        return;
    if (tracker->stage != STAGE_PRELINK)
        emit_module(tracker, module);
    if (options()->report_embeds)
        embed_module(tracker, module, object);
}

const MachineWatcher machine_emitter = {wants_machine_code, see_machine_code, finish_machine_code};

static LLVMTargetMachineRef machine_for(LLVMModuleRef module, char **problem) {
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, problem))
        return NULL;
    return LLVMCreateTargetMachine(target, LLVMGetTarget(module), "", "", LLVMCodeGenLevelDefault,
                                   LLVMRelocPIC, LLVMCodeModelDefault);
}

/* Opt generates no code, so this does. It takes a copy, which the code generator may change. */
static bool print_mir(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    if (!tracker_of(LLVMGetModuleContext(module)))
        return false;
    char *problem = NULL;
    LLVMTargetMachineRef machine = machine_for(module, &problem);
    if (machine) {
        LLVMModuleRef copy = LLVMCloneModule(module);
        LLVMMemoryBufferRef object = NULL;
        is_asked_by_pass = true;
        LLVMTargetMachineEmitToMemoryBuffer(machine, copy, LLVMObjectFile, &problem, &object);
        is_asked_by_pass = false;
        LLVMDisposeMemoryBuffer(object);
        LLVMDisposeModule(copy);
        LLVMDisposeTargetMachine(machine);
    }
    if (problem)
        error_at(module, (SourcePlace){0}, "the `mir` emitter cannot generate code: %s", problem);
    LLVMDisposeMessage(problem);
    return false;
}

const IrPass pass_mir_emitter = {"intel-mir-optreport-emitter", print_mir, NULL, true};

/* The `hir` emitter */

void report_print_nest(LLVMValueRef function, NestedReportVec nest) {
    Tracker *tracker = tracker_of(ir_context(function));
    Collector collector;
    if (!tracker || options()->report_emitter != EMITTER_HIR ||
        !start_collector(&collector, tracker, LLVMGetGlobalParent(function)))
        return;
    ReportFunction *collected = collect_heading(&collector, function);
    VEC(ReportBlockVec *) open = {0};
    vec_push(collector.arena, &open, &collected->blocks);
    vec_each (nested, nest) {
        ReportBlock *block = collect_block(&collector, nested.report, false);
        open.count = nested.depth + 1;
        vec_push(collector.arena, vec_last(open), block);
        vec_push(collector.arena, &open, &block->children);
    }
    vec_push(collector.arena, &collector.unit->functions, collected);
    print_functions(collector.arena, collector.unit);
    arena_free(collector.arena);
}
