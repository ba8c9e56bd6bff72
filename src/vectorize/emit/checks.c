/* Emit the run-time checks that a loop's dependences need. */
#include "vectorize/emit/checks.h"

#include "report/report.h"

static void emit_table_scan(Emitter *e, Checker *c, const Table *table, LLVMBasicBlockRef failed) {
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef flag = int_type(e->plan, 1);
    LLVMValueRef last =
        LLVMBuildZExtOrBitCast(builder, map_get(e->invariants, table->back_edges), c->type, "");
    emit_go_on_if(e, table->is_reached, failed);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), scan = emit_block(e, "weft.scan");
    LLVMBasicBlockRef after = emit_block(e, "weft.scanned");
    LLVMBuildBr(builder, scan);

    LLVMPositionBuilderAtEnd(builder, scan);
    LLVMValueRef index = LLVMBuildPhi(builder, c->type, ""),
                 so_far = LLVMBuildPhi(builder, flag, "");
    LLVMValueRef offset = LLVMBuildMul(builder, index, map_get(e->invariants, table->step), "");
    LLVMValueRef entry =
        LLVMBuildLoad2(builder, LLVMTypeOf(table->load),
                       emit_offset(e, map_get(e->invariants, table->start), offset), "");
    LLVMSetAlignment(entry, LLVMGetAlignment(table->load));
    LLVMValueRef all = build_checks(c, table, entry, so_far);
    LLVMValueRef next = LLVMBuildAdd(builder, index, const_int(c->type, 1), "");
    LLVMBasicBlockRef sources[] = {before, scan};
    LLVMAddIncoming(index, (LLVMValueRef[]){const_int(c->type, 0), next}, sources, 2);
    LLVMAddIncoming(so_far, (LLVMValueRef[]){const_int(flag, true), all}, sources, 2);
    LLVMValueRef again = LLVMBuildICmp(builder, LLVMIntNE, index, last, "");
    mark_vector_loop(e->plan->context, LLVMBuildCondBr(builder, again, scan, after), NULL);
    report_origin(report_of(header_holder(scan)), FROM_SCAN);

    LLVMPositionBuilderAtEnd(builder, after);
    emit_go_on_if(e, all, failed);
}

void emit_checks(Emitter *e, const Dependences *dependences, unsigned lanes,
                 LLVMBasicBlockRef failed) {
    if (dependences->checks.count == 0)
        return;
    Checker c =
        start_checks(dependences->nest, dependences->checks, lanes, e->builder, e->invariants);
    emit_go_on_if(e, build_checks(&c, NULL, NULL, const_int(int_type(e->plan, 1), true)), failed);
    /* Only now is it certain that the tables are where, and as long as, they seem to be. */
    vec_each (symbol, c.nest->symbols)
        if (is_scanned(c.nest, c.checks, symbol.table))
            emit_table_scan(e, &c, symbol.table, failed);
}
