/* Emit the run-time checks that a loop's dependences need, and the scans of tables for them. */
#include "vectorize/emit/checks.h"

#include "report/report.h"
#include "vectorize/emit/counter.h"

enum { SCAN_LANES = 8 };

/* A loop along one axis of a table. */
typedef struct {
    Counter counter;
    LLVMValueRef address, last;
} Scan;

static LLVMValueRef emit_last_index(Emitter *e, Axis axis) {
    return BUILD(e, ZExtOrBitCast, map_get(e->invariants, axis.back_edges), int_type(e->plan, 64));
}

static Scan open_scan(Emitter *e, LLVMValueRef start, LLVMValueRef step, LLVMValueRef last) {
    Counter counter = open_counter(e, const_count(e, 0), "weft.scan");
    return (Scan){counter, emit_offset(e, start, BUILD(e, Mul, counter.index, step)), last};
}

/* Does nothing for a scan that is no loop. `goes_on` may be null. */
static void close_scan(Emitter *e, Scan *scan, LLVMValueRef goes_on) {
    if (!scan->last)
        return;
    LLVMValueRef next = BUILD(e, Add, scan->counter.index, const_count(e, 1));
    LLVMValueRef again = BUILD(e, ICmp, LLVMIntNE, scan->counter.index, scan->last);
    close_counter(e, &scan->counter, next, goes_on ? BUILD(e, And, again, goes_on) : again, NULL);
    report_origin(report_of(header_holder(scan->counter.header)), FROM_SCAN);
}

static Scan open_axis(Emitter *e, LLVMValueRef start, Axis axis) {
    if (!axis.step)
        return (Scan){.address = start};
    return open_scan(e, start, map_get(e->invariants, axis.step), emit_last_index(e, axis));
}

static LLVMValueRef emit_entries(Emitter *e, const Table *table, LLVMTypeRef type,
                                 LLVMValueRef address) {
    LLVMValueRef entries = BUILD(e, Load2, type, address);
    LLVMSetAlignment(entries, LLVMGetAlignment(table->load));
    return entries;
}

/* It stops at the first entry that fails. */
static void emit_entry_checks(Emitter *e, Checker *c, const Table *table,
                              LLVMBasicBlockRef failed) {
    LLVMTypeRef flag = int_type(e->plan, 1);
    emit_go_on_if(e, table->is_reached, failed);
    Scan rows = open_axis(e, map_get(e->invariants, table->start), table->across);
    Scan row = open_axis(e, rows.address, table->along);
    LLVMValueRef entry = emit_entries(e, table, LLVMTypeOf(table->load), row.address);
    LLVMValueRef all = build_checks(c, table, entry, const_int(flag, true));
    close_scan(e, &row, all);
    close_scan(e, &rows, all);
    emit_go_on_if(e, all, failed);
}

/* Slots for the least and the greatest entry so far, as scalars or in each lane. */
typedef struct {
    LLVMTypeRef type;
    LLVMValueRef least, greatest;
} Extremes;

static Extremes emit_extremes(Emitter *e, LLVMValueRef first) {
    LLVMTypeRef type = LLVMTypeOf(first);
    Extremes extremes = {type, emit_stack_slot(e, type, 1), emit_stack_slot(e, type, 1)};
    LLVMBuildStore(e->builder, first, extremes.least);
    LLVMBuildStore(e->builder, first, extremes.greatest);
    return extremes;
}

static void emit_updates(Emitter *e, Extremes extremes, LLVMValueRef least, LLVMValueRef greatest) {
    emit_update(e, "llvm.smin", extremes.least, least);
    emit_update(e, "llvm.smax", extremes.greatest, greatest);
}

static LLVMValueRef emit_reduced(Emitter *e, const char *intrinsic, LLVMTypeRef type,
                                 LLVMValueRef slot) {
    LLVMValueRef lanes = BUILD(e, Load2, type, slot);
    return emit_intrinsic(e, intrinsic, &type, 1, &lanes, 1);
}

/* Of at least one vector of entries. The last vector overlaps the one before it. */
static void emit_vector_scan(Emitter *e, const Table *leader, LLVMValueRef start,
                             LLVMValueRef count, Extremes extremes) {
    LLVMTypeRef type = LLVMVectorType(extremes.type, SCAN_LANES);
    LLVMValueRef bytes = const_count(e, type_bytes(e->plan, extremes.type));
    LLVMValueRef lanes = const_count(e, SCAN_LANES);
    LLVMValueRef end = emit_offset(e, start, BUILD(e, Mul, BUILD(e, Sub, count, lanes), bytes));
    Extremes in_lanes = emit_extremes(e, emit_entries(e, leader, type, end));
    LLVMValueRef last = BUILD(e, Sub, BUILD(e, UDiv, count, lanes), const_count(e, 1));
    Scan scan = open_scan(e, start, BUILD(e, Mul, lanes, bytes), last);
    LLVMValueRef entries = emit_entries(e, leader, type, scan.address);
    emit_updates(e, in_lanes, entries, entries);
    close_scan(e, &scan, NULL);
    LLVMValueRef least = emit_reduced(e, "llvm.vector.reduce.smin", type, in_lanes.least);
    emit_updates(e, extremes, least,
                 emit_reduced(e, "llvm.vector.reduce.smax", type, in_lanes.greatest));
}

/* Rows that follow each other with no gap are scanned as one. */
static void emit_dense_scan(Emitter *e, const Table *leader, Extremes extremes) {
    LLVMValueRef one = const_count(e, 1),
                 bytes = const_count(e, type_bytes(e->plan, extremes.type));
    LLVMValueRef count = BUILD(e, Mul, BUILD(e, Add, emit_last_index(e, leader->along), one),
                               const_count(e, leader->dense_fields));
    Scan rows = {.address = map_get(e->invariants, leader->start)};
    if (leader->across.step) {
        LLVMValueRef step = map_get(e->invariants, leader->across.step);
        LLVMValueRef last = emit_last_index(e, leader->across);
        LLVMValueRef is_one = BUILD(e, ICmp, LLVMIntEQ, step, BUILD(e, Mul, count, bytes));
        count = BUILD(e, Select, is_one, BUILD(e, Mul, count, BUILD(e, Add, last, one)), count);
        rows = open_scan(e, rows.address, step, BUILD(e, Select, is_one, const_count(e, 0), last));
    }
    LLVMBasicBlockRef is_long = emit_block(e, "weft.long"), is_short = emit_block(e, "weft.short");
    LLVMBasicBlockRef scanned = emit_block(e, "weft.scanned");
    LLVMBuildCondBr(e->builder, emit_at_least(e, count, SCAN_LANES), is_long, is_short);

    LLVMPositionBuilderAtEnd(e->builder, is_long);
    emit_vector_scan(e, leader, rows.address, count, extremes);
    LLVMBuildBr(e->builder, scanned);

    LLVMPositionBuilderAtEnd(e->builder, is_short);
    Scan row = open_scan(e, rows.address, bytes, BUILD(e, Sub, count, one));
    LLVMValueRef entry = emit_entries(e, leader, extremes.type, row.address);
    emit_updates(e, extremes, entry, entry);
    close_scan(e, &row, NULL);
    LLVMBuildBr(e->builder, scanned);

    LLVMPositionBuilderAtEnd(e->builder, scanned);
    close_scan(e, &rows, NULL);
}

static void emit_sparse_scan(Emitter *e, TableVec tables, const Table *leader, Extremes extremes) {
    Scan rows = open_axis(e, map_get(e->invariants, leader->start), leader->across);
    Scan row = open_axis(e, rows.address, leader->along);
    vec_each (field, tables) {
        if (field.leader != leader)
            continue;
        LLVMValueRef entry =
            emit_entries(e, &field, extremes.type, emit_offset_by(e, row.address, field.offset));
        emit_updates(e, extremes, entry, entry);
    }
    close_scan(e, &row, NULL);
    close_scan(e, &rows, NULL);
}

static void emit_ends(Emitter *e, Checker *c, const Table *leader, LLVMBasicBlockRef failed) {
    emit_go_on_if(e, leader->is_reached, failed);
    LLVMTypeRef type = LLVMTypeOf(leader->load);
    Extremes extremes =
        emit_extremes(e, emit_entries(e, leader, type, map_get(e->invariants, leader->start)));
    if (leader->dense_fields)
        emit_dense_scan(e, leader, extremes);
    else
        emit_sparse_scan(e, c->nest->tables, leader, extremes);
    LLVMValueRef least = BUILD(e, Load2, type, extremes.least);
    set_ends(c, leader, least, BUILD(e, Load2, type, extremes.greatest));
}

static bool any_follows_scans(const Checker *c) {
    vec_each (check, c->checks)
        if (follows_scans(c->nest, check))
            return true;
    return false;
}

void emit_checks(Emitter *e, const Dependences *dependences, LanesAtOnce lanes,
                 LLVMBasicBlockRef failed) {
    if (dependences->checks.count == 0)
        return;
    Checker c =
        start_checks(dependences->nest, dependences->checks, lanes.most, e->builder, e->invariants);
    c.is_short = lanes.is_short;
    c.fewer_lanes = lanes.if_short;
    LLVMValueRef passed = const_int(int_type(e->plan, 1), true);
    emit_go_on_if(e, build_checks(&c, NULL, NULL, passed), failed);
    /* A store through an entry that fails could have ended the loop, and so the table. */
    const Table *guarding = dependences->guarding_table;
    if (guarding)
        emit_entry_checks(e, &c, guarding, failed);

    /* Only now is it certain that the tables are where, and as long as, they seem to be. */
    const Table *tables = c.nest->tables.items, *end = tables + c.nest->tables.count;
    for (const Table *table = tables; table != end; table++)
        if (table->leader == table && is_bounded_by_scan(c.nest, c.checks, table))
            emit_ends(e, &c, table, failed);
    c.has_scanned = true;
    if (any_follows_scans(&c))
        emit_go_on_if(e, build_checks(&c, NULL, NULL, passed), failed);
    for (const Table *table = tables; table != end; table++)
        if (table != guarding ? is_checked_by_entry(c.nest, c.checks, table)
                              : any_follows_scans(&c))
            emit_entry_checks(e, &c, table, failed);
}
