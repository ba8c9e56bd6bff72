#include "report/locations.h"

#include "bridge/loop_start.h"
#include "bridge/metadata.h"

#include <llvm-c/DebugInfo.h>

LLVMMetadataRef location_new(LLVMMetadataRef scope, unsigned line, unsigned column,
                             LLVMMetadataRef call_site) {
    return LLVMDIBuilderCreateDebugLocation(md_context(scope), line, column, scope, call_site);
}

unsigned location_line(LLVMMetadataRef location) {
    return location ? LLVMDILocationGetLine(location) : 0;
}

unsigned location_column(LLVMMetadataRef location) {
    return location ? LLVMDILocationGetColumn(location) : 0;
}

LLVMMetadataRef location_file(LLVMMetadataRef location) {
    return location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
}

LLVMMetadataRef location_call_site(LLVMMetadataRef location) {
    return location ? LLVMDILocationGetInlinedAt(location) : NULL;
}

bool same_source_place(LLVMMetadataRef a, LLVMMetadataRef b) {
    return a && b && location_line(a) == location_line(b) &&
           location_column(a) == location_column(b) && location_file(a) == location_file(b);
}

bool same_inlined_place(LLVMMetadataRef a, LLVMMetadataRef b) {
    while (same_source_place(a, b)) {
        a = location_call_site(a);
        b = location_call_site(b);
        if (a == b)
            return true;
    }
    return false;
}

LLVMMetadataRef location_inlined_at(LLVMMetadataRef location, LLVMMetadataRef call) {
    if (!location || !call)
        return location;
    LLVMMetadataRef above = location_inlined_at(location_call_site(location), call) ?: call;
    return location_new(LLVMDILocationGetScope(location), location_line(location),
                        location_column(location), above);
}

LLVMMetadataRef location_in_loop_id(LLVMMetadataRef id) {
    for (unsigned i = 1; i < md_count(id); i++)
        if (md_is_location(md_operand(id, i)))
            return md_operand(id, i);
    return NULL;
}

static LLVMMetadataRef location_of_exit_test(const IrLoop *loop, LLVMBasicBlockRef block) {
    LLVMValueRef last = block ? LLVMGetBasicBlockTerminator(block) : NULL;
    for (unsigned i = 0; last && i < LLVMGetNumSuccessors(last); i++)
        if (!ir_loop_contains(loop, LLVMGetSuccessor(last, i)))
            return location_of(last);
    return NULL;
}

/* Flang writes no location in a loop's ID. Its test has that of the DO statement, always. */
LLVMMetadataRef ir_loop_location(const IrLoop *loop) {
    LLVMBasicBlockRef header = ir_loop_header(loop);
    if (!ir_is_written_in_fortran(LLVMGetBasicBlockParent(header)))
        return ir_loop_start(loop);
    return location_of_exit_test(loop, ir_loop_latch(loop)) ?: location_of_exit_test(loop, header) ?: ir_loop_start(loop);
}

LLVMMetadataRef md_from_integer(LLVMContextRef context, unsigned number) {
    return LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), number, false));
}

LLVMMetadataRef spell_location(const char *tag, LLVMMetadataRef location) {
    LLVMContextRef context = md_context(location);
    LLVMMetadataRef name = LLVMMDStringInContext2(context, tag, strlen(tag));
    LLVMMetadataRef tuple = md_distinct(context, &name, 1);
    for (; location; location = location_call_site(location)) {
        md_append(tuple, LLVMDILocationGetScope(location));
        md_append(tuple, md_from_integer(context, location_line(location)));
        md_append(tuple, md_from_integer(context, location_column(location)));
    }
    return tuple;
}

static bool is_local_scope(LLVMMetadataRef node) {
    LLVMMetadataKind kind = node ? LLVMGetMetadataKind(node) : LLVMMDTupleMetadataKind;
    return kind == LLVMDISubprogramMetadataKind || kind == LLVMDILexicalBlockMetadataKind ||
           kind == LLVMDILexicalBlockFileMetadataKind;
}

LLVMMetadataRef location_spelled_in(LLVMMetadataRef tuple) {
    LLVMMetadataRef location = NULL;
    for (unsigned end = md_count(tuple); end > 3 && is_local_scope(md_operand(tuple, end - 3));
         end -= 3)
        location =
            location_new(md_operand(tuple, end - 3), md_integer(md_operand(tuple, end - 2), 0),
                         md_integer(md_operand(tuple, end - 1), 0), location);
    return location;
}

#define REMEMBERED "weft.report.location"

static unsigned remembered_kind(LLVMValueRef inst) {
    return md_kind(ir_context(inst), REMEMBERED);
}

LLVMMetadataRef location_of(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value))
        return NULL;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(value);
    if (!location_line(location) && LLVMIsALoadInst(value))
        location = location_spelled_in(md_attached(value, remembered_kind(value)));
    return location_line(location) ? location : NULL;
}

void remember_location(LLVMValueRef inst, LLVMMetadataRef location) {
    md_attach(inst, remembered_kind(inst), spell_location(REMEMBERED, location));
}
