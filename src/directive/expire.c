/* What a directive vouches for is about the loop as it was written. Unrolling puts the start of one
 * iteration after the end of another, in one body: a dependence that was lexically forward may then
 * run backward, and no smaller safelen says what still holds. Under full LTO the vectorizer sees
 * the loop again after that, so the assertions go once it has had its first chance. */
#include "bridge/loops.h"
#include "directive/directive.h"
#include "formats/loop_properties.h"

#include <llvm-c/Core.h>

static bool expire_nest(LLVMContextRef context, IrLoop *loop) {
    LLVMMetadataRef id = ir_loop_id(loop);
    bool changed = loop_id_property(id, LOOP_SAFELEN) || loop_id_property(id, LOOP_IVDEP);
    if (changed)
        ir_loop_set_id(
            loop, loop_id_without(context, loop_id_without(context, id, LOOP_SAFELEN), LOOP_IVDEP));
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        changed |= expire_nest(context, ir_loop_child(loop, i));
    return changed;
}

static bool expire_directives(LLVMValueRef function, Analyses *analyses) {
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
    bool changed = false;
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        changed |= expire_nest(context, ir_function_loop(analyses, function, i));
    return changed;
}

const IrPass pass_expire_directives = {
    .name = "weft-expire-directives",
    .run_on_function = expire_directives,
};
