#include "vectorize/expose/editing.h"

#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "report/report.h"
#include "support/map.h"
#include "target/traps.h"

enum { MAX_BLOCKS = 16, MAX_INSTRUCTIONS = 200 };

Edit look_at_loop(Arena *arena, Analyses *analyses, IrLoop *loop) {
    LLVMBasicBlockRef header = ir_loop_header(loop);
    Edit edit = {arena,  analyses,
                 loop,   evolution_of(analyses, LLVMGetBasicBlockParent(header)),
                 header, .latch = ir_loop_latch(loop)};
    if (ir_loop_block_count(loop) > MAX_BLOCKS || !edit.latch || !ends_only_at_latch(loop) ||
        !back_edges_of_loop(edit.evolution, loop).exact)
        return edit;
    LLVMBasicBlockRef way_in = only_way_into(analyses, header);
    if (!way_in || !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(way_in)))
        return edit;
    each_loop_block (block, loop) {
        each_ir_inst (inst, block) {
            vec_push(arena, &edit.insts, inst);
            if (is_header_phi(edit.loop, inst))
                vec_push(arena, &edit.phis, inst);
        }
    }
    if (edit.insts.count > MAX_INSTRUCTIONS)
        edit.insts = edit.phis = (ValueVec){0};
    return edit;
}

static void go_to_preheader(Edit *edit, LLVMBasicBlockRef preheader) {
    edit->preheader = preheader;
    LLVMPositionBuilderBefore(edit->builder, LLVMGetBasicBlockTerminator(preheader));
}

bool compares_floats(const Edit *edit) {
    vec_each (inst, edit->insts)
        if (LLVMIsAFCmpInst(inst))
            return true;
    return false;
}

LLVMValueRef build_variable(const Edit *edit, LLVMTypeRef type) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(edit->header));
    LLVMPositionBuilderBefore(edit->builder, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(edit->builder, type, "");
    LLVMPositionBuilderBefore(edit->builder, LLVMGetBasicBlockTerminator(edit->preheader));
    return variable;
}

void start_editing(Edit *edit) {
    edit->builder = LLVMCreateBuilderInContext(ir_context(LLVMBasicBlockAsValue(edit->header)));
    go_to_preheader(edit, ir_loop_isolate(edit->analyses, edit->loop));
}

LLVMBasicBlockRef finish_editing(Edit *edit) {
    LLVMDisposeBuilder(edit->builder);
    ir_erase_dead_code(edit->analyses, LLVMGetBasicBlockParent(edit->header));
    return edit->header;
}

static bool reaches(const Edit *edit, LLVMValueRef value, LLVMValueRef source, Map *seen) {
    if (value == source)
        return true;
    if (!is_in(edit->loop, value) || is_header_phi(edit->loop, value) || map_get(seen, value))
        return false;
    map_put(edit->arena, seen, value, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (reaches(edit, LLVMGetOperand(value, i), source, seen))
            return true;
    return false;
}

bool is_computed_from(const Edit *edit, LLVMValueRef value, LLVMValueRef source) {
    return reaches(edit, value, source, &(Map){0});
}

LLVMValueRef add_carried(Edit *edit, LLVMValueRef first) {
    LLVMPositionBuilderBefore(edit->builder, LLVMGetFirstInstruction(edit->header));
    LLVMValueRef phi = LLVMBuildPhi(edit->builder, LLVMTypeOf(first), "");
    ir_add_incoming(phi, first, edit->preheader);
    go_to_preheader(edit, edit->preheader);
    return phi;
}

void set_value_at_latch(const Edit *edit, LLVMValueRef phi, LLVMValueRef next) {
    ir_add_incoming(phi, next, edit->latch);
}

IrLoop *set_copy_apart(Edit *edit, LLVMValueRef condition, const char *role) {
    if (compares_floats(edit)) {
        LLVMValueRef slot = build_variable(edit, LLVMInt32TypeInContext(ir_context(condition)));
        LLVMValueRef are_off = build_are_traps_off(edit->builder, ir_function_of(slot), slot);
        edit->has_traps = LLVMBuildNot(edit->builder, are_off, "");
        condition = LLVMBuildOr(edit->builder, edit->has_traps, condition, "");
    }
    Report *report = loop_report(edit->analyses, edit->loop);
    IrLoop *copy = ir_loop_version(edit->analyses, edit->loop, condition);
    ir_loop_set_id(copy, loop_id_with(ir_context(condition), ir_loop_id(copy), LOOP_REST, NULL, 0));
    report_origin(report_inherit(header_holder(ir_loop_header(copy)), report), FROM_OTHER_CASE,
                  role);
    go_to_preheader(edit, only_way_into(edit->analyses, edit->header));
    return copy;
}
