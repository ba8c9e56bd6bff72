#include "vectorize/helpers/inline.h"

#include "bridge/inlining.h"
#include "bridge/rewrite.h"
#include "depend/variables.h"
#include "formats/loop_properties.h"
#include "report/report.h"
#include "report/words.h"

static ValueVec calls_of_helpers(Arena *arena, Surveyor *surveyor, IrLoop *loop) {
    ValueVec calls = {0};
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (calls_helper(surveyor, inst))
                vec_push(arena, &calls, inst);
    return calls;
}

static void mark_as_opened(IrLoop *loop) {
    LLVMContextRef context = ir_context(LLVMBasicBlockAsValue(ir_loop_header(loop)));
    ir_loop_set_id(loop, loop_id_with(context, ir_loop_id(loop), LOOP_OPENED, NULL, 0));
}

LLVMBasicBlockRef copy_for_long_runs(Analyses *analyses, LLVMBasicBlockRef header) {
    enum { LEAST_BACK_EDGES = 3 };
    IrLoop *loop = ir_loop_of_block(analyses, header);
    LLVMValueRef function = ir_loop_function(loop);
    Evolution *evolution = evolution_of(analyses, function);
    Scev *back_edges = back_edges_of_loop(evolution, loop).exact;
    if (!back_edges || !scev_is_available_before(evolution, back_edges, loop) ||
        !ends_only_at_latch(loop) || !only_way_into(analyses, header))
        return NULL;
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(ir_loop_isolate(analyses, loop));
    LLVMValueRef count = scev_expand(evolution, back_edges, entry);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    LLVMPositionBuilderBefore(builder, entry);
    LLVMValueRef is_long = LLVMBuildICmp(
        builder, LLVMIntUGE, count, LLVMConstInt(LLVMTypeOf(count), LEAST_BACK_EDGES, false), "");
    LLVMDisposeBuilder(builder);
    header = ir_loop_header(ir_loop_version(analyses, loop, is_long));
    analyses_invalidate(analyses, function);
    return header;
}

void inline_into_loop(Surveyor *surveyor, LLVMBasicBlockRef header, const char *pass) {
    Analyses *analyses = surveyor->analyses;
    LLVMValueRef function = LLVMGetBasicBlockParent(header);
    Arena *arena = arena_new();
    mark_as_opened(ir_loop_of_block(analyses, header));
    Report *report = pass ? loop_report(analyses, ir_loop_of_block(analyses, header)) : NULL;
    for (unsigned depth = 0; depth < MAX_CALL_DEPTH; depth++) {
        ValueVec calls = calls_of_helpers(arena, surveyor, ir_loop_of_block(analyses, header));
        if (calls.count == 0)
            break;
        vec_each (call, calls) {
            if (report)
                report_remark(report, HELPER_INLINED, name_of_callee(arena, call));
            ir_inline_as_llvm(call, pass);
        }
        analyses_invalidate(analyses, function);
    }
    widen_inlined_tags(function);
    arena_free(arena);
}
