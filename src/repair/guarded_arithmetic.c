/* Keep the scalar copies of a vectorized loop from running arithmetic ahead of its test.
 *
 *     if (a[i] > 0) total += sqrtf(a[i]);
 *
 * LLVM takes traps to be off. It left this root where it is in the source's loop, but it may not in
 * a copy of which it knows more, and those copies are what runs while traps are on. */
#include "bridge/ir.h"
#include "depend/anchors.h"
#include "formats/loop_properties.h"
#include "repair/repair.h"
#include "target/function_options.h"

static bool is_vectorized(const IrLoop *loop) {
    return loop_id_number(ir_loop_id(loop), LOOP_IS_VECTORIZED, 0);
}

void anchor_scalar_copies(Analyses *analyses, LLVMValueRef function) {
    if (ir_string_attribute(function, VECTORIZED_ATTRIBUTE))
        anchor_guarded_arithmetic(analyses, function, is_vectorized);
}
