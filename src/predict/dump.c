#include "predict/dump.h"

#include "bridge/ir.h"
#include "bridge/metadata.h"
#include "formats/branch_dump.h"
#include "options/options.h"
#include "predict/inference.h"
#include "report/warn.h"
#include "support/file.h"
#include "support/map.h"

#include <errno.h>
#include <llvm-c/DebugInfo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How often a branch ran, and the weights that say where it went. */
typedef struct {
    double count;
    uint32_t *weights;
} Measurement;

typedef struct {
    Arena *arena;
    LLVMModuleRef original; /* errors are reported on this one */
    ModuleCopy *copy;
    const char *profile; /* null if there is none */
    Map measurements;    /* by terminator */
    Branches all;
    DumpRow *rows;
} Dump;

static Profile *open_profile(LLVMModuleRef module, const char *path) {
    char *problem = NULL;
    Profile *profile = profile_open(path, &problem);
    if (!profile)
        error_at(
            module, (SourcePlace){0},
            "cannot read the profile '%s': %s; llvm-profdata merge makes one from raw profiles",
            path, problem);
    LLVMDisposeMessage(problem);
    return profile;
}

/* The profile must have been applied. Inline functions are exempt from the check, since the linker
 * keeps any one file's copy. */
static bool check_fit(LLVMModuleRef original, LLVMModuleRef module, Profile *profile,
                      const char *path) {
    each_function (function, module) {
        LLVMLinkage linkage = LLVMGetLinkage(function);
        if (LLVMIsDeclaration(function) || ir_entry_count(function) >= 0 ||
            (linkage != LLVMExternalLinkage && linkage != LLVMInternalLinkage) ||
            options()->predict_skips_stale || !profile_names(profile, function))
            continue;
        error_at(
            original, source_place(original, NULL),
            "the profile '%s' is stale: its counts for '%s' were taken from other code or with "
            "other flags; collect it again, or leave such functions out with "
            "-fprofile-ml-skip-stale",
            path, ir_name(function));
        return false;
    }
    return true;
}

static unsigned profile_metadata(LLVMModuleRef module) {
    return md_kind(LLVMGetModuleContext(module), "prof");
}

/* Leaves the weights of __builtin_expect. With `only`, also those that differ from its record. */
static void remove_weights(Arena *arena, LLVMModuleRef module, const Map *only) {
    unsigned kind = profile_metadata(module);
    each_function (function, module) {
        each_ir_block (block, function) {
            LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
            if (plain_weights(arena, terminator) &&
                (!only || map_get(only, terminator) == md_attached(terminator, kind)))
                ir_set_branch_weights(terminator, NULL);
        }
    }
}

/* Old weights must stay until the profile is in: they decide which edges its counters are on. */
static void replace_weights(Arena *arena, LLVMModuleRef module, const char *profile,
                            bool is_context_sensitive) {
    unsigned kind = profile_metadata(module);
    Map old = {0};
    each_function (function, module) {
        LLVMGlobalEraseMetadata(function, kind);
        each_ir_block (block, function) {
            LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
            map_put(arena, &old, terminator, md_attached(terminator, kind));
        }
    }
    profile_apply(profile, is_context_sensitive, module);
    remove_weights(arena, module, &old);
}

static void forget_analyses(const ModuleCopy *copy) {
    each_function (function, copy->module)
        analyses_invalidate(copy->analyses, function);
}

/* Fresh from a profile, weights are counts unless they had to be scaled to 32 bits. Once passes
 * have copied and merged branches they are mere ratios. */
static void measure(Dump *dump, FunctionFilter *has_count, bool are_fresh) {
    forget_analyses(dump->copy);
    each_function (function, dump->copy->module) {
        if (ir_entry_count(function) < 0 || !has_count(function))
            continue;
        each_ir_block (block, function) {
            LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
            Measurement *measurement = NEW(dump->arena, Measurement);
            if (!(measurement->weights = plain_weights(dump->arena, terminator)))
                continue;
            for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
                measurement->count += measurement->weights[i];
            if (measurement->count > 0 && (!are_fresh || measurement->count > INT32_MAX))
                measurement->count = (double)ir_entry_count(function) *
                                     ir_block_frequency(dump->copy->analyses, block);
            map_put(dump->arena, &dump->measurements, terminator, measurement);
        }
    }
}

static const char *profile_identity(Arena *arena, const char *path) {
    char *absolute = path ? realpath(path, NULL) : NULL;
    const char *identity = arena_strdup(arena, absolute ?: "");
    free(absolute);
    return identity;
}

static void describe(Dump *dump, bool is_late) {
    LLVMModuleRef module = dump->copy->module;
    dump->all = describe_branches(dump->arena, module, dump->copy->analyses, ir_is_emitted);
    dump->rows = NEW_ARRAY(dump->arena, DumpRow, dump->all.rows.count + 1);
    DumpRow row = {.profile = profile_identity(dump->arena, dump->profile),
                   .module = source_place(module, NULL).file ?: "",
                   .is_late = is_late};
    vec_each (branch, dump->all.branches) {
        const char *function = ir_name(branch_function(&branch));
        row.branch = function == row.function ? row.branch + 1 : 0;
        row.function = function;
        SourcePlace place = source_place(module, LLVMInstructionGetDebugLoc(branch.terminator));
        row.file = place.file ?: "";
        row.line = place.line;
        row.column = place.column;
        for (unsigned i = branch.first_row; i < branch.first_row + branch.row_count; i++) {
            dump->rows[i] = row;
            dump->rows[i].features = dump->all.rows.items[i];
        }
        for (unsigned i = 0; i < branch.successor_count; i++)
            if (branch_row_of(&branch, i) >= 0)
                dump->rows[branch_row_of(&branch, i)].llvm +=
                    ir_edge_probability(dump->copy->analyses, branch.terminator, i);
    }
}

static void fill_in_measurement(Dump *dump, const Branch *branch) {
    const Measurement *measurement = map_get(&dump->measurements, branch->terminator);
    uint64_t count = measurement ? (uint64_t)fmin(round(measurement->count), 1e18) : 0;
    for (unsigned i = branch->first_row; i < branch->first_row + branch->row_count; i++) {
        dump->rows[i].count = count;
        dump->rows[i].measured = count > 0 ? 0 : -1;
    }
    if (count == 0)
        return;
    double sum = 0;
    for (unsigned i = 0; i < branch->successor_count; i++)
        sum += measurement->weights[i];
    for (unsigned i = 0; i < branch->successor_count; i++)
        if (branch_row_of(branch, i) >= 0)
            dump->rows[branch_row_of(branch, i)].measured += measurement->weights[i] / sum;
}

static void fill_in_predictions(Dump *dump) {
    Model *model = open_model_for(dump->arena, dump->original, options()->model_path);
    float *chances = model ? infer_chances(dump->arena, dump->original, model, &dump->all) : NULL;
    for (unsigned i = 0; i < dump->all.rows.count; i++)
        dump->rows[i].predicted = chances ? chances[i] : -1;
    model_close(model);
}

static void list_unknown_values(Dump *dump, const char *path) {
    Text lines = text_new(dump->arena);
    vec_each (entry, dump->all.unknown)
        text_printf(&lines, "%s: %s\n", source_place(dump->original, NULL).file ?: "", entry);
    FILE *file = fopen(path, "ae");
    bool is_written = file && stream_write_whole(file, &lines);
    if ((file && fclose(file) != 0) || !is_written)
        error_at(dump->original, (SourcePlace){0}, "cannot append to '%s': %s", path,
                 strerror(errno));
}

static void write_rows(Dump *dump) {
    const Options *chosen = options();
    vec_each (branch, dump->all.branches)
        fill_in_measurement(dump, &branch);
    if (chosen->dump_has_predictions && dump->all.rows.count > 0)
        fill_in_predictions(dump);
    DumpRows kept = {dump->rows, 0, 0};
    for (unsigned i = 0; i < dump->all.rows.count; i++)
        if (dump->rows[i].count > 0 || !chosen->dump_skips_non_run)
            kept.items[kept.count++] = dump->rows[i];

    DumpLayout layout = {chosen->dump_is_json, chosen->dump_has_places,
                         chosen->dump_has_predictions};
    const char *path = chosen->dump_path ?: layout.is_json ? "branches.json" : "branches.csv";
    const char *problem = dump_append(dump->arena, path, layout, kept);
    if (problem)
        error_at(dump->original, (SourcePlace){0}, "%s", problem);
}

static void finish(Dump *dump, bool writes_rows) {
    if (writes_rows)
        write_rows(dump);
    if (options()->unknown_features_path)
        list_unknown_values(dump, options()->unknown_features_path);
    module_copy_free(dump->copy);
    arena_free(dump->arena);
}

/* For IR that came with a profile's weights, which LLVM's heuristics must not see. */
static void measure_then_describe(Dump *dump, FunctionFilter *has_count, bool is_late) {
    measure(dump, has_count, false);
    remove_weights(dump->arena, dump->copy->module, NULL);
    forget_analyses(dump->copy);
    describe(dump, is_late);
}

static bool has_any_count(LLVMModuleRef module) {
    each_function (function, module)
        if (ir_entry_count(function) >= 0)
            return true;
    return false;
}

void dump_early_branches(LLVMModuleRef module, const ProfilePrelude *prelude) {
    const char *path = options()->predict_profile;
    Profile *profile = path ? open_profile(module, path) : NULL;
    if (path && !profile)
        return;

    Dump dump = {arena_new(), module, module_copy_new(module, prelude), .profile = path};
    LLVMModuleRef copy = dump.copy->module;
    bool fits, has_counts, is_late = !prelude && options()->dumps_late;
    if (profile && profile_kind(profile) != PROFILE_FRONT_END) {
        describe(&dump, is_late);
        replace_weights(dump.arena, copy, path, false);
        measure(&dump, ir_is_emitted, true);
        fits = check_fit(module, copy, profile, path);
        has_counts = has_any_count(copy);
    } else {
        measure_then_describe(&dump, ir_is_emitted, is_late);
        fits = !profile || check_fit(module, module, profile, path);
        has_counts = has_any_count(module);
    }
    if (profile && fits && !has_counts && dump.all.rows.count > 0)
        warn_at(module, source_place(module, NULL), WARNING_UNPROFILED,
                "the profile '%s' has counts for no function of this file", path);
    profile_close(profile);
    finish(&dump, fits && (!prelude || options()->dumps_early));
}

void dump_late_branches(LLVMModuleRef module, FunctionFilter *has_real_count) {
    Dump dump = {arena_new(), module, module_copy_new(module, NULL),
                 .profile = options()->late_profile ?: options()->predict_profile};
    measure_then_describe(&dump, has_real_count, true);
    finish(&dump, true);
}

void apply_late_profile(LLVMModuleRef module) {
    const char *path = options()->late_profile;
    Profile *profile = open_profile(module, path);
    if (!profile)
        return;
    if (profile_kind(profile) != PROFILE_CONTEXT_SENSITIVE) {
        error_at(module, (SourcePlace){0},
                 "the profile '%s' is not context-sensitive; collect it with -fcs-profile-generate",
                 path);
    } else if (!LLVMGetModuleFlag(module, "CSProfileSummary", strlen("CSProfileSummary"))) {
        Arena *arena = arena_new();
        replace_weights(arena, module, path, true);
        check_fit(module, module, profile, path);
        arena_free(arena);
    }
    profile_close(profile);
}
