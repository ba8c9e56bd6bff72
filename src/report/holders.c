/* The holders that live in LLVM IR: loops, functions and OpenMP regions. */
#include "bridge/ir.h"
#include "bridge/metadata.h"
#include "depend/loops.h"
#include "report/locations.h"
#include "report/metadata.h"

#include <llvm-c/DebugInfo.h>

static unsigned mark_kind_in(LLVMBasicBlockRef block) {
    return report_mark_kind(ir_context(LLVMBasicBlockAsValue(block)));
}

/* A function, or the call that starts an OpenMP region, has its root as an attachment. */

static LLVMContextRef value_context(Holder holder) {
    return ir_context(holder.object);
}

static Report *get_attached(Holder holder) {
    return report_in_root(md_attached(holder.object, report_mark_kind(value_context(holder))));
}

static void set_attached(Holder holder, Report *report) {
    md_attach(holder.object, report_mark_kind(value_context(holder)), report_new_root(report));
}

Holder function_holder(LLVMValueRef function) {
    static const HolderKind kind = {
        .title = "FUNCTION", .get = get_attached, .set = set_attached, .context = value_context};
    return (Holder){&kind, function, NULL};
}

static LLVMMetadataRef region_location(Holder holder) {
    return LLVMInstructionGetDebugLoc(holder.object);
}

static Holder region_parent(Holder holder) {
    return function_holder(ir_function_of(holder.object));
}

Holder openmp_region_holder(LLVMValueRef fork_call) {
    static const HolderKind kind = {.title = "OPENMP REGION",
                                    .get = get_attached,
                                    .set = set_attached,
                                    .context = value_context,
                                    .location = region_location,
                                    .parent = region_parent};
    return (Holder){&kind, fork_call, NULL};
}

/* A loop's report is the mark on its header. */

static LLVMContextRef loop_context(Holder holder) {
    return ir_context(LLVMBasicBlockAsValue(ir_loop_header(holder.object)));
}

static Report *get_mark(Holder holder) {
    LLVMBasicBlockRef header = ir_loop_header(holder.object);
    return block_mark(header, mark_kind_in(header));
}

static void set_marks(Holder holder, Report *report) {
    IrLoop *loop = holder.object;
    unsigned kind = mark_kind_in(ir_loop_header(loop));
    each_loop_block (block, loop)
        if (ir_loop_of_block(holder.scope, block) == loop)
            set_block_mark(block, kind, report);
}

static LLVMMetadataRef loop_location(Holder holder) {
    return ir_loop_location(holder.object);
}

static Holder loop_parent(Holder holder) {
    IrLoop *parent = ir_loop_parent(holder.object);
    return parent ? loop_holder(holder.scope, parent)
                  : function_holder(ir_loop_function(holder.object));
}

static Holder previous_loop(Holder holder) {
    IrLoop *loop = holder.object, *parent = ir_loop_parent(loop);
    Holder previous = {0};
    for (unsigned i = 0;; i++) {
        IrLoop *sibling = parent ? ir_loop_child(parent, i)
                                 : ir_function_loop(holder.scope, ir_loop_function(loop), i);
        if (sibling == loop)
            return previous;
        if (get_mark(loop_holder(holder.scope, sibling)))
            previous = loop_holder(holder.scope, sibling);
    }
}

Holder loop_holder(Analyses *analyses, IrLoop *loop) {
    static const HolderKind kind = {.get = get_mark,
                                    .set = set_marks,
                                    .context = loop_context,
                                    .location = loop_location,
                                    .parent = loop_parent,
                                    .previous_sibling = previous_loop};
    return (Holder){&kind, loop, analyses};
}

static LLVMContextRef header_context(Holder holder) {
    return ir_context(LLVMBasicBlockAsValue(holder.object));
}

static Report *get_header_mark(Holder holder) {
    return block_mark(holder.object, mark_kind_in(holder.object));
}

static void set_header_mark(Holder holder, Report *report) {
    set_header_marks(holder.object, mark_kind_in(holder.object), report);
}

Holder header_holder(LLVMBasicBlockRef header) {
    static const HolderKind kind = {
        .get = get_header_mark, .set = set_header_mark, .context = header_context};
    return (Holder){&kind, header, NULL};
}

Report *loop_report(Analyses *analyses, IrLoop *loop) {
    return report_of(loop_holder(analyses, loop));
}

Report *function_report(LLVMValueRef function) {
    return report_of(function_holder(function));
}

Report *block_report(LLVMBasicBlockRef block) {
    if (!report_is_on())
        return NULL;
    return block_mark(block, mark_kind_in(block))
               ?: function_report(LLVMGetBasicBlockParent(block));
}
