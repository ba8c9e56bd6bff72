#include "vectorize/emit/counter.h"

#include "bridge/metadata.h"
#include "formats/loop_properties.h"
#include "report/locations.h"
#include "report/metadata.h"
#include "report/report.h"

LLVMMetadataRef without_requests(LLVMContextRef context, LLVMMetadataRef id) {
    static const char *const prefixes[] = {"llvm.loop.vectorize.", "llvm.loop.interleave.",
                                           LOOP_PARALLEL_ACCESSES, "weft.loop."};
    for (unsigned i = 0; i < COUNT_OF(prefixes); i++)
        id = loop_id_without(context, id, prefixes[i]);
    return loop_id_with_number(context, id, LOOP_IS_VECTORIZED, 1);
}

void mark_vector_loop(LLVMContextRef context, LLVMValueRef back_edge, LLVMMetadataRef id) {
    id = without_requests(context, id);
    id = loop_id_with(context, id, LOOP_NO_RUNTIME_UNROLLING, NULL, 0);
    md_attach(back_edge, loop_id_kind(), id);
}

Report *report_on_own_loop(const Emitter *e, LLVMBasicBlockRef header) {
    Report *report = report_of(header_holder(header));
    if (report)
        report_set_location(report, ir_loop_location(e->plan->loop));
    return report;
}

void report_role(const Emitter *e, LLVMBasicBlockRef header, const char *role) {
    Report *report = report_on_own_loop(e, header);
    if (report)
        report_origin(report, FROM_COMPACTION, role);
}

Counter open_counter(Emitter *e, LLVMValueRef start, const char *name) {
    Counter loop = {start, .before = LLVMGetInsertBlock(e->builder), .successor = e->successor};
    loop.header = emit_block(e, name);
    e->successor = loop.after = emit_block(e, "weft.after");
    LLVMBuildBr(e->builder, loop.header);
    LLVMPositionBuilderAtEnd(e->builder, loop.header);
    loop.index = LLVMBuildPhi(e->builder, LLVMTypeOf(start), "weft.index");
    return loop;
}

void close_counter(Emitter *e, Counter *loop, LLVMValueRef next, LLVMValueRef again,
                   LLVMMetadataRef id) {
    LLVMAddIncoming(loop->index, (LLVMValueRef[]){loop->start, next},
                    (LLVMBasicBlockRef[]){loop->before, LLVMGetInsertBlock(e->builder)}, 2);
    mark_vector_loop(e->plan->context,
                     LLVMBuildCondBr(e->builder, again, loop->header, loop->after), id);
    if (e->role)
        report_role(e, loop->header, e->role);
    LLVMPositionBuilderAtEnd(e->builder, loop->after);
    e->successor = loop->successor;
}
