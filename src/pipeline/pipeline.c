#include "pipeline/pipeline.h"

#include "bridge/cleanup.h"
#include "bridge/inlining.h"
#include "depend/variables.h"
#include "directive/check/check.h"
#include "directive/directive.h"
#include "formats/loop_properties.h"
#include "nest/assignments.h"
#include "nest/bounds_tests.h"
#include "nest/even_rows.h"
#include "nest/guarded_arms.h"
#include "nest/nests.h"
#include "options/options.h"
#include "precision/precision.h"
#include "predict/predict.h"
#include "repair/repair.h"
#include "report/emit/emit.h"
#include "report/llvm/watcher.h"
#include "runtime/runtime.h"
#include "support/text.h"
#include "target/function_options.h"
#include "vectorize/advice.h"
#include "vectorize/finite_loops.h"
#include "vectorize/helpers/helpers.h"
#include "vectorize/helpers/invariants.h"
#include "vectorize/late/late.h"
#include "vectorize/vectorize.h"

#include <string.h>

static const IrPass *const all_passes[] = {
    &pass_record_directives,
    &pass_simd_reductions,
    &pass_record_fortran,
    &pass_scope_arguments,
    &pass_inline_findloc,
    &pass_inline_spread,
    &pass_inline_norm2,
    &pass_inline_assignments,
    &pass_byte_columns,
    &pass_fortran_counters,
    &pass_implied_loops,
    &pass_masked_assignments,
    &pass_fixed_temporaries,
    &pass_skip_temporaries,
    &pass_small_temporaries,
    &pass_unroll_and_jam,
    &pass_simd_variants,
    &pass_report,
    &pass_ir_emitter,
    &pass_hir_emitter,
    &pass_mir_emitter,
    &pass_direct_assignments,
    &pass_finite_loops,
    &pass_finite_loops_undone,
    &pass_bounds_tests,
    &pass_even_rows,
    &pass_nests,
    &pass_unpin_guarded_loads,
    &pass_join_rows,
    &pass_join_collapsed_rows,
    &pass_inline_helpers,
    &pass_vectorize,
    &pass_vectorize_directed,
    &pass_checked_powers,
    &pass_guarded_logs,
    &pass_guarded_remainders,
    &pass_guarded_log_loops,
    &pass_alias_scopes,
    &pass_retyped_stores,
    &pass_ordered_stores,
    &pass_narrow_counters,
    &pass_widen_masks,
    &pass_profile_prelude,
    &pass_predict,
    &pass_dump_branches,
    &pass_unmark_worksharing,
    &pass_precision,
    &pass_precision_at_link,
    &pass_precision_widening,
    &pass_cheapen,
    &pass_small_switches,
    &pass_recurrences,
    &pass_quiet_shifts,
    &pass_stale_lanes,
    &pass_hoisted_vectors,
    &pass_short_products,
    &pass_wide_products,
    &pass_unaligned_rounding,
    &pass_signed_zeros,
    NULL,
};

static void add_vector_finish(const PipelineSlot *slot) {
    slot_add_pass(slot, &pass_short_products);
    slot_add_pass(slot, &pass_cheapen);
    slot_add_pass(slot, &pass_small_switches);
    slot_add_pass(slot, &pass_recurrences);
    slot_add_pass(slot, &pass_quiet_shifts);
    slot_add_pass(slot, &pass_hoisted_vectors);
    slot_add_pass(slot, &pass_stale_lanes);
    slot_add_pass(slot, &pass_widen_masks);
    slot_add_pass(slot, &pass_precision_widening);
    slot_add_pass(slot, &pass_unaligned_rounding);
    slot_add_pass(slot, &pass_signed_zeros);
    /* These wait for the link step, which they would hinder: one changes a function's features,
     * and the other drops types. */
    if (slot->lto_phase != LTO_THIN_COMPILE) {
        slot_add_pass(slot, &pass_wide_products);
        slot_add_pass(slot, &pass_ordered_stores);
    }
}

/* A helper must not have been vectorized by itself yet, so all functions are seen to at once. */
static void add_inlining(const PipelineSlot *slot) {
    if (slot->speed_level < 2 || slot->size_level > 0)
        return;
    slot_add_pass(slot, &pass_inline_helpers);
    slot_add_simplification(slot, INLINED_ATTRIBUTE, anchor_invariants);
}

/* The report describes the final code, so this comes after all other passes. */
static void add_report(const PipelineSlot *slot) {
    if (!report_is_on())
        return;
    if (slot->lto_phase == LTO_NONE)
        slot_add_pass(slot, &pass_report);
    else if (slot->lto_phase == LTO_THIN_LINK || slot->lto_phase == LTO_FULL_LINK)
        slot_add_pass(slot, &pass_report_at_link);
    else
        slot_add_pass(slot, &pass_report_before_link);
}

void pipeline_fill(const PipelineSlot *slot) {
    bool wants_speed = slot->speed_level >= 2 && slot->size_level == 0;
    switch (slot->point) {
    case AT_PIPELINE_START:
        slot_add_pass(slot, &pass_record_directives);
        slot_add_pass(slot, &pass_simd_reductions);
        if (slot->speed_level > 0) {
            slot_add_pass(slot, &pass_record_fortran);
            slot_add_pass(slot, &pass_scope_arguments);
        }
        if (wants_speed) {
            slot_add_pass(slot, &pass_implied_loops);
            slot_add_pass(slot, &pass_inline_findloc);
            slot_add_pass(slot, &pass_inline_spread);
            slot_add_pass(slot, &pass_inline_norm2);
            slot_add_pass(slot, &pass_inline_assignments);
            slot_add_pass(slot, &pass_byte_columns);
            slot_add_pass(slot, &pass_fortran_counters);
        }
        slot_add_pass(slot, &pass_unmark_worksharing);
        if (options()->checks_directives)
            slot_add_pass(slot,
                          slot->speed_level > 0 ? &pass_check_directives : &pass_check_nothing);
        if (options()->precision_tuning || options()->precision_check ||
            options()->precision_profile_generate)
            slot_add_pass(slot, &pass_precision);
        break;
    case AT_EARLY_SIMPLIFICATION:
        if (slot->speed_level > 0)
            slot_add_pass(slot, &pass_checked_powers);
        if (wants_speed)
            slot_add_pass(slot, &pass_masked_assignments);
        predict_fill_slot(slot);
        break;
    case AT_PEEPHOLE:
        slot_add_pass(slot, &pass_guarded_logs);
        slot_add_pass(slot, &pass_guarded_remainders);
        if (wants_speed)
            slot_add_pass(slot, &pass_fixed_temporaries);
        break;
    case AT_OPTIMIZER_EARLY:
        predict_fill_slot(slot);
        if (slot->lto_phase == LTO_THIN_COMPILE)
            slot_add_pass(slot, &pass_simd_variants_for_thin_lto);
        else if (slot->lto_phase != LTO_THIN_LINK)
            slot_add_pass(slot, &pass_simd_variants);
        if (slot->lto_phase != LTO_THIN_COMPILE)
            add_inlining(slot);
        break;
    case AT_VECTORIZER_START:
        if (slot->speed_level > 0) {
            slot_add_pass(slot, &pass_unroll_and_jam);
            if (wants_speed) {
                slot_add_pass(slot, &pass_even_rows);
                slot_add_pass(slot, &pass_bounds_tests);
                slot_add_cleanup(slot, UNTIDY_ATTRIBUTE, LOOP_FALLBACK);
                slot_add_pass(slot, &pass_finite_loops);
                slot_add_pass(slot, &pass_skip_temporaries);
                slot_add_pass(slot, &pass_direct_assignments);
                slot_add_pass(slot, &pass_nests);
                slot_add_cleanup(slot, UNTIDY_ATTRIBUTE, LOOP_FALLBACK);
                slot_add_pass(slot, &pass_unpin_guarded_loads);
            }
            slot_add_pass(slot, wants_speed ? &pass_join_rows : &pass_join_collapsed_rows);
            slot_add_pass(slot, wants_speed ? &pass_vectorize : &pass_vectorize_directed);
            if (wants_speed)
                slot_add_pass(slot, &pass_finite_loops_undone);
            slot_add_pass(slot, &pass_guarded_log_loops);
            slot_add_pass(slot, &pass_alias_scopes);
            slot_add_pass(slot, &pass_retyped_stores);
            slot_add_pass(slot, &pass_narrow_counters);
        }
        break;
    case AT_VECTORIZER_END:
        break;
    case AT_OPTIMIZER_LAST:
        if (wants_speed)
            slot_add_pass(slot, &pass_small_temporaries);
        if (slot->lto_phase == LTO_THIN_COMPILE || slot->lto_phase == LTO_FULL_COMPILE)
            slot_add_pass(slot, &pass_carry_options);
        if (slot->lto_phase != LTO_FULL_COMPILE)
            add_vector_finish(slot);
        predict_fill_slot(slot);
        add_report(slot);
        break;
    case AT_FULL_LTO_EARLY:
        slot_add_pass(slot, &pass_precision_at_link);
        add_inlining(slot);
        break;
    case AT_FULL_LTO_LAST:
        add_vector_finish(slot);
        predict_fill_slot(slot);
        add_report(slot);
        break;
    }
}

const IrPass *pipeline_find_pass(const char *name) {
    for (const IrPass *const *pass = all_passes; *pass; pass++)
        if (string_equals((*pass)->name, name))
            return *pass;
    return NULL;
}

static bool is_named(const LlvmPass *pass, const char *wanted) {
    return pass->name_length == strlen(wanted) &&
           memcmp(pass->name, wanted, pass->name_length) == 0;
}

bool pipeline_allows_llvm_pass(const LlvmPass *pass) {
    return !is_named(pass, "MergedLoadStoreMotionPass") || !has_unmerged_stores(pass->function);
}

static bool moves_stores_out_of_loops(const LlvmPass *pass) {
    return is_named(pass, "LICMPass") || is_named(pass, "LNICMPass");
}

static bool takes_stores_past_calls(const LlvmPass *pass) {
    return is_named(pass, "DSEPass") || is_named(pass, "MergedLoadStoreMotionPass");
}

static bool reorders_blocks(const LlvmPass *pass) {
    return takes_stores_past_calls(pass) || is_named(pass, "SLPVectorizerPass") ||
           is_named(pass, "EarlyCSEPass");
}

/* After the inliner, one of these is the first to ask what may alias. */
static bool may_follow_inliner(const LlvmPass *pass) {
    return is_named(pass, "EarlyCSEPass") || is_named(pass, "InstCombinePass");
}

static bool takes_loads_out_of_loops(const LlvmPass *pass) {
    return moves_stores_out_of_loops(pass) || is_named(pass, "EarlyCSEPass") ||
           is_named(pass, "GVNPass");
}

void pipeline_before_llvm_pass(const LlvmPass *pass) {
    if (may_follow_inliner(pass) && has_variable_tags(LLVMGetGlobalParent(pass->function)))
        widen_inlined_tags(pass->function);
    if (takes_loads_out_of_loops(pass))
        unscope_optional_accesses(pass->analyses, pass->function, pass->loop);
    if (moves_stores_out_of_loops(pass))
        hide_types_of_invariant_stores(pass->analyses, pass->function, pass->loop);
    else if (reorders_blocks(pass))
        hide_types_of_later_stores(pass->analyses, pass->function);
    if (takes_stores_past_calls(pass))
        hold_stores_before_jumps(pass->analyses, pass->function);
}

void pipeline_after_llvm_pass(const LlvmPass *pass, bool has_changed) {
    bool is_vectorizer = is_named(pass, "LoopVectorizePass");
    if (has_changed && regroups_iterations(pass->name, pass->name_length))
        expire_directives(pass->function);
    if (has_changed && is_vectorizer)
        pin_masked_loads(pass->function);
    if (is_vectorizer)
        anchor_scalar_copies(pass->analyses, pass->function);
    if (takes_stores_past_calls(pass))
        release_held_stores(pass->function);
    if (is_vectorizer || moves_stores_out_of_loops(pass) || reorders_blocks(pass))
        restore_hidden_types(pass->function, pass->loop);
}

void pipeline_watch(void *pass_builder) {
    static const TrackerSettings settings = {advise_on_loop};
    if (!report_is_on())
        return;
    watch_passes(pass_builder, &loop_tracker, &settings);
    watch_machine_code(&machine_emitter);
}
