/* Emit the run-time checks that a loop's dependences need. */
#include "vectorize/emit/checks.h"

#include "report/report.h"
#include "vectorize/emit/counter.h"

static void emit_table_scan(Emitter *e, Checker *c, const Table *table, bool stops_early,
                            LLVMBasicBlockRef failed) {
    LLVMTypeRef flag = int_type(e->plan, 1);
    LLVMValueRef last = BUILD(e, ZExtOrBitCast, map_get(e->invariants, table->back_edges), c->type);
    emit_go_on_if(e, table->is_reached, failed);
    Counter scan = open_counter(e, const_int(c->type, 0), "weft.scan");
    LLVMValueRef index = scan.index, so_far = BUILD(e, Phi, flag);
    LLVMValueRef offset = BUILD(e, Mul, index, map_get(e->invariants, table->step));
    LLVMValueRef entry = BUILD(e, Load2, LLVMTypeOf(table->load),
                               emit_offset(e, map_get(e->invariants, table->start), offset));
    LLVMSetAlignment(entry, LLVMGetAlignment(table->load));
    LLVMValueRef all = build_checks(c, table, entry, so_far);
    LLVMValueRef next = BUILD(e, Add, index, const_int(c->type, 1));
    LLVMAddIncoming(so_far, (LLVMValueRef[]){const_int(flag, true), all},
                    (LLVMBasicBlockRef[]){scan.before, scan.header}, 2);
    LLVMValueRef again = BUILD(e, ICmp, LLVMIntNE, index, last);
    close_counter(e, &scan, next, stops_early ? BUILD(e, And, again, all) : again, NULL);
    report_origin(report_of(header_holder(scan.header)), FROM_SCAN);
    emit_go_on_if(e, all, failed);
}

void emit_checks(Emitter *e, const Dependences *dependences, LanesAtOnce lanes,
                 LLVMBasicBlockRef failed) {
    if (dependences->checks.count == 0)
        return;
    Checker c =
        start_checks(dependences->nest, dependences->checks, lanes.most, e->builder, e->invariants);
    c.is_short = lanes.is_short;
    c.fewer_lanes = lanes.if_short;
    emit_go_on_if(e, build_checks(&c, NULL, NULL, const_int(int_type(e->plan, 1), true)), failed);
    /* A store through an entry that fails could have ended the loop, and so the table. */
    const Table *guarding = dependences->guarding_table;
    if (guarding)
        emit_table_scan(e, &c, guarding, true, failed);
    /* Only now is it certain that the tables are where, and as long as, they seem to be. */
    vec_each (symbol, c.nest->symbols)
        if (symbol.table != guarding && is_scanned(c.nest, c.checks, symbol.table))
            emit_table_scan(e, &c, symbol.table, false, failed);
}
