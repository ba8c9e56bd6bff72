/* The model runs where LLVM would apply a profile, and so sees the same IR that a training dump
 * describes. That place has no extension point, so the pass comes a little earlier and runs the
 * passes in between itself. If clang has a profile to apply or collect, the IR must reach it
 * untouched: the model then waits until after inlining, and takes the functions that got none. */
#include "predict/predict.h"

#include "bridge/ir.h"
#include "depend/heat.h"
#include "options/options.h"
#include "predict/dump.h"
#include "predict/inference.h"
#include "predict/weights.h"

#include <string.h>

/* PREDICTED_ATTRIBUTE names the later stages that were asked for. With this one, it carries the
 * options into the linker. */
#define MODEL_ATTRIBUTE "weft-model"

typedef enum { STAGE_FIRST, STAGE_LINK, STAGE_FINAL } Stage;

static bool wants_prediction(LLVMValueRef function) {
    unsigned optnone = ir_attribute_kind("optnone");
    return !has_real_count(function) &&
           !LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, optnone);
}

static bool wants_stage(LLVMValueRef function, const char *stage, bool is_option_on) {
    const char *stages = ir_string_attribute(function, PREDICTED_ATTRIBUTE);
    if (stages)
        return is_option_on || strstr(stages, stage);
    return is_option_on && options()->predict && wants_prediction(function);
}

static bool wants_link_stage(LLVMValueRef function) {
    return wants_stage(function, "link", options()->predict_at_link);
}

static bool wants_final_stage(LLVMValueRef function) {
    return wants_stage(function, "final", options()->predict_final);
}

static const char *model_path_for(LLVMModuleRef module) {
    const char *path = options()->model_path;
    each_function (function, module)
        path = path ?: ir_string_attribute(function, MODEL_ATTRIBUTE);
    return path;
}

static void mark_functions(Arena *arena, LLVMModuleRef module) {
    const char *stages = arena_format(arena, "first%s%s", options()->predict_at_link ? ",link" : "",
                                      options()->predict_final ? ",final" : "");
    each_function (function, module) {
        if (LLVMIsDeclaration(function) || !wants_prediction(function))
            continue;
        ir_set_string_attribute(function, PREDICTED_ATTRIBUTE, stages);
        if (options()->model_path && (options()->predict_at_link || options()->predict_final))
            ir_set_string_attribute(function, MODEL_ATTRIBUTE, options()->model_path);
    }
}

static bool predict(LLVMModuleRef module, Analyses *analyses, Stage stage,
                    const ProfilePrelude *prelude) {
    static FunctionFilter *const filters[] = {wants_prediction, wants_link_stage,
                                              wants_final_stage};
    FunctionFilter *accepts = filters[stage];
    if (!has_branches(module, accepts))
        return false;
    Arena *arena = arena_new();
    Model *model = open_model_for(arena, module, model_path_for(module));
    if (!model) {
        arena_free(arena);
        return false;
    }

    if (prelude)
        prelude_run(prelude, module);
    each_function (function, module)
        if (stage != STAGE_FIRST && !LLVMIsDeclaration(function) && accepts(function))
            forget_guessed_weights(arena, analyses, function);
    Branches all = describe_branches(arena, module, analyses, accepts);
    const float *chances = infer_chances(arena, module, model, &all);
    if (chances)
        write_weights(arena, analyses, &all, chances, stage == STAGE_FINAL);
    if (stage == STAGE_FIRST) {
        mark_functions(arena, module);
        /* Beside real counts, made-up ones would decide what is hot and what is cold. */
        if (!options()->predict_keeps_entry_counts && !options()->has_real_profile)
            write_entry_counts(arena, module, analyses, accepts);
    }
    model_close(model);
    arena_free(arena);
    return true;
}

static bool predict_at_profile_point(LLVMModuleRef module, Analyses *analyses,
                                     const ProfilePrelude *prelude) {
    return predict(module, analyses, STAGE_FIRST, prelude);
}

static bool predict_in_place(LLVMModuleRef module, Analyses *analyses) {
    return predict(module, analyses, STAGE_FIRST, NULL);
}

static bool predict_at_link(LLVMModuleRef module, Analyses *analyses) {
    return predict(module, analyses, STAGE_LINK, NULL);
}

static bool predict_final(LLVMModuleRef module, Analyses *analyses) {
    return predict(module, analyses, STAGE_FINAL, NULL);
}

static bool dump_at_profile_point(LLVMModuleRef module, Analyses *analyses,
                                  const ProfilePrelude *prelude) {
    (void)analyses;
    dump_early_branches(module, prelude);
    return false;
}

static bool dump_in_place(LLVMModuleRef module, Analyses *analyses) {
    return dump_at_profile_point(module, analyses, NULL);
}

static bool dump_final(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    dump_late_branches(module, has_real_count);
    return false;
}

static bool use_late_profile(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    each_function (function, module)
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, PREDICTED_ATTRIBUTE,
                                         strlen(PREDICTED_ATTRIBUTE));
    apply_late_profile(module);
    return true;
}

static bool run_prelude(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    prelude_run(NULL, module);
    return true;
}

const IrPass pass_profile_prelude = {"weft-profile-prelude", .run_on_module = run_prelude};
const IrPass pass_predict = {"weft-predict", .run_on_module = predict_in_place};
const IrPass pass_dump_branches = {"weft-dump-branches", .run_on_module = dump_in_place};
static const IrPass link_pass = {"weft-predict-at-link", .run_on_module = predict_at_link};
static const IrPass final_pass = {"weft-predict-final", .run_on_module = predict_final};
static const IrPass late_profile_pass = {"weft-late-profile", .run_on_module = use_late_profile};
static const IrPass late_dump_pass = {"weft-dump-final-branches", .run_on_module = dump_final};

void predict_fill_slot(const PipelineSlot *slot) {
    const Options *chosen = options();
    bool is_link = slot->lto_phase == LTO_THIN_LINK || slot->lto_phase == LTO_FULL_LINK;
    bool makes_code = is_link || slot->lto_phase == LTO_NONE;
    bool predicts = chosen->predict && slot->speed_level > 0 && !is_link;

    if (slot->point == AT_EARLY_SIMPLIFICATION && !is_link) {
        if (chosen->dumps_early || chosen->predict_profile || chosen->unknown_features_path)
            slot_add_prelude_pass(slot, dump_at_profile_point);
        if (predicts && !chosen->has_real_profile)
            slot_add_prelude_pass(slot, predict_at_profile_point);
    } else if (slot->point == AT_OPTIMIZER_EARLY) {
        if (chosen->late_profile && makes_code)
            slot_add_pass(slot, &late_profile_pass);
        if (predicts && chosen->has_real_profile)
            slot_add_pass(slot, &pass_predict);
        if (is_link)
            slot_add_pass(slot, &link_pass);
    } else if ((slot->point == AT_OPTIMIZER_LAST || slot->point == AT_FULL_LTO_LAST) &&
               makes_code) {
        /* Under full LTO this is the only extension point after inlining. */
        if (slot->point == AT_FULL_LTO_LAST)
            slot_add_pass(slot, &link_pass);
        if (chosen->dumps_late)
            slot_add_pass(slot, &late_dump_pass);
        if (is_link || (predicts && chosen->predict_final))
            slot_add_pass(slot, &final_pass);
    }
}
