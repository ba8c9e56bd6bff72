/* Emit the run-time checks that a loop's dependences need. */
#include "vectorize/emit_checks.h"

#include "report/report.h"

typedef struct {
    Emitter *e;
    const Dependences *dependences;
    unsigned lanes;
    LLVMTypeRef type;
    LLVMValueRef *symbols; /* by number */
} Checker;

static LLVMValueRef as_number(const Checker *c, LLVMValueRef value) {
    LLVMBuilderRef builder = c->e->builder;
    return LLVMBuildFreeze(builder,
                           type_is_pointer(LLVMTypeOf(value))
                               ? LLVMBuildPtrToInt(builder, value, c->type, "")
                               : LLVMBuildSExtOrBitCast(builder, value, c->type, ""),
                           "");
}

static LLVMValueRef invariant(const Checker *c, Scev *scev) {
    return map_get(c->e->invariants, scev);
}

/* Those that read `table`, or those that read none. */
static LLVMValueRef emit_inequalities(const Checker *c, const Table *table, LLVMValueRef all) {
    LLVMBuilderRef builder = c->e->builder;
    LLVMValueRef later_lanes = const_int(c->type, c->lanes - 1);
    vec_each (check, c->dependences->checks) {
        if (table_of_check(&c->dependences->algebra, check) != table)
            continue;
        LLVMValueRef any = const_int(LLVMTypeOf(all), false);
        for (unsigned i = 0; i < check.count; i++) {
            LLVMValueRef fixed = poly_emit(builder, c->type, check.any[i].fixed, c->symbols);
            LLVMValueRef per_lane = poly_emit(builder, c->type, check.any[i].per_lane, c->symbols);
            LLVMValueRef reach = LLVMBuildMul(builder, per_lane, later_lanes, "");
            any =
                LLVMBuildOr(builder, LLVMBuildICmp(builder, LLVMIntSGE, fixed, reach, ""), any, "");
        }
        all = LLVMBuildAnd(builder, any, all, "weft.safe");
    }
    return all;
}

static void emit_go_on_if(Emitter *e, LLVMValueRef condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = emit_block(e, "weft.checked");
    set_branch_chance(e, LLVMBuildCondBr(e->builder, condition, next, otherwise), 0.99);
    LLVMPositionBuilderAtEnd(e->builder, next);
}

static void emit_table_scan(Checker *c, const Table *table, unsigned symbol,
                            LLVMBasicBlockRef failed) {
    Emitter *e = c->e;
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef flag = int_type(e->plan, 1);
    LLVMValueRef last =
        LLVMBuildZExtOrBitCast(builder, invariant(c, table->back_edges), c->type, "");
    emit_go_on_if(e, table->is_reached, failed);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), scan = emit_block(e, "weft.scan");
    LLVMBasicBlockRef after = emit_block(e, "weft.scanned");
    LLVMBuildBr(builder, scan);

    LLVMPositionBuilderAtEnd(builder, scan);
    LLVMValueRef index = LLVMBuildPhi(builder, c->type, ""),
                 so_far = LLVMBuildPhi(builder, flag, "");
    LLVMValueRef offset = LLVMBuildMul(builder, index, invariant(c, table->step), "");
    LLVMValueRef entry = LLVMBuildLoad2(builder, LLVMTypeOf(table->load),
                                        emit_offset(e, invariant(c, table->start), offset), "");
    LLVMSetAlignment(entry, LLVMGetAlignment(table->load));
    c->symbols[symbol] = as_number(c, entry);
    LLVMValueRef all = emit_inequalities(c, table, so_far);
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

ScevVec inputs_of_checks(const Dependences *dependences) {
    Arena *arena = dependences->algebra.plan->arena;
    ScevVec inputs = {0};
    for (unsigned i = 0; dependences->checks.count > 0 && i < dependences->algebra.symbols.count;
         i++) {
        Symbol symbol = dependences->algebra.symbols.items[i];
        if (symbol.value && !symbol.table)
            vec_push(arena, &inputs, symbol.value);
        if (is_scanned(dependences, symbol.table)) {
            vec_push(arena, &inputs, symbol.table->start);
            vec_push(arena, &inputs, symbol.table->step);
            vec_push(arena, &inputs, symbol.table->back_edges);
        }
    }
    return inputs;
}

void emit_checks(Emitter *e, const Dependences *dependences, unsigned lanes,
                 LLVMBasicBlockRef failed) {
    if (dependences->checks.count == 0)
        return;
    const Algebra *algebra = &dependences->algebra;
    Checker c = {e, dependences, lanes, int_type(e->plan, 64),
                 NEW_ARRAY(e->plan->arena, LLVMValueRef, algebra->symbols.count)};
    vec_each (symbol, algebra->symbols)
        if (symbol.value && !symbol.table)
            c.symbols[symbol_index] = as_number(&c, invariant(&c, symbol.value));
    emit_go_on_if(e, emit_inequalities(&c, NULL, const_int(int_type(e->plan, 1), true)), failed);
    /* Only now is it certain that the tables are where, and as long as, they seem to be. */
    vec_each (symbol, algebra->symbols)
        if (is_scanned(dependences, symbol.table))
            emit_table_scan(&c, symbol.table, symbol_index, failed);
}
