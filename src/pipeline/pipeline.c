#include "pipeline/pipeline.h"

#include "directive/directive.h"
#include "support/text.h"

static const IrPass *const all_passes[] = {
    &pass_record_directives,
    &pass_expire_directives,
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
        break;
    case AT_VECTORIZER_END:
        slot_add_pass(slot, &pass_expire_directives);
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
