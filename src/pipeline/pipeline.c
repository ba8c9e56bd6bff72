#include "pipeline/pipeline.h"

#include "directive/directive.h"
#include "support/text.h"

static const IrPass *const all_passes[] = {
    &pass_record_directives,
    &pass_unroll_and_jam,
    &pass_simd_variants,
    NULL,
};

void pipeline_fill(const PipelineSlot *slot) {
    switch (slot->point) {
    case AT_PIPELINE_START:
        slot_add_pass(slot, &pass_record_directives);
        break;
    case AT_EARLY_SIMPLIFICATION:
        break;
    case AT_OPTIMIZER_EARLY:
        if (slot->lto_phase == LTO_THIN_COMPILE)
            slot_add_pass(slot, &pass_simd_variants_for_thin_lto);
        else if (slot->lto_phase != LTO_THIN_LINK)
            slot_add_pass(slot, &pass_simd_variants);
        break;
    case AT_VECTORIZER_START:
        if (slot->speed_level > 0)
            slot_add_pass(slot, &pass_unroll_and_jam);
        break;
    case AT_VECTORIZER_END:
        break;
    case AT_OPTIMIZER_LAST:
        break;
    case AT_FULL_LTO_EARLY:
        break;
    case AT_FULL_LTO_LAST:
        break;
    }
}

const IrPass *pipeline_find_pass(const char *name) {
    for (const IrPass *const *pass = all_passes; *pass; pass++)
        if (string_equals((*pass)->name, name))
            return *pass;
    return NULL;
}

void pipeline_after_llvm_pass(const char *name, size_t length, LLVMValueRef function) {
    if (regroups_iterations(name, length))
        expire_directives(function);
}
