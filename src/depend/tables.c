#include "depend/tables.h"

enum { MAX_FIELDS = 64 };

/* Takes the innermost recurrence off the table's start. */
static bool find_axis(Evolution *evolution, IrLoop *root, Table *table, Axis *axis) {
    if (scev_kind(table->start) != SCEV_RECURRENCE)
        return false;
    IrLoop *loop = scev_loop(table->start);
    if (!is_in(loop, table->load) || !ir_loop_contains(root, ir_loop_header(loop)) ||
        !ends_only_at_latch(loop))
        return false;
    *axis = (Axis){scev_operand(table->start, 1), back_edges_of_loop(evolution, loop).exact};
    table->start = scev_operand(table->start, 0);
    return axis->back_edges && scev_is_available_before(evolution, axis->step, root) &&
           scev_is_available_before(evolution, axis->back_edges, root);
}

bool find_axes(Evolution *evolution, IrLoop *root, Table *table) {
    table->start = scev_of(evolution, pointer_of(table->load));
    return find_axis(evolution, root, table, &table->along) &&
           (scev_is_available_before(evolution, table->start, root) ||
            find_axis(evolution, root, table, &table->across)) &&
           scev_is_available_before(evolution, table->start, root);
}

static bool is_same_axis(Axis a, Axis b) {
    return a.step == b.step && a.back_edges == b.back_edges;
}

static bool includes(ScevVec all, ScevVec some) {
    vec_each (wanted, some) {
        bool is_found = false;
        vec_each (scev, all)
            is_found |= scev == wanted;
        if (!is_found)
            return false;
    }
    return true;
}

static bool are_fields_alike(Evolution *evolution, const Table *a, const Table *b, int64_t *bytes) {
    if (LLVMTypeOf(a->load) != LLVMTypeOf(b->load) || a->is_reached != b->is_reached ||
        !is_same_axis(a->along, b->along) || !is_same_axis(a->across, b->across) ||
        !includes(a->indexed, b->indexed) || !includes(b->indexed, a->indexed))
        return false;
    Scev *distance = scev_subtract(evolution, a->start, b->start);
    *bytes = distance && scev_kind(distance) == SCEV_CONSTANT ? scev_constant(distance) : 0;
    return distance && scev_kind(distance) == SCEV_CONSTANT;
}

static unsigned count_dense_fields(TableVec tables, const Table *leader) {
    LLVMTypeRef type = LLVMTypeOf(leader->load);
    if (!type_is_integer(type) || LLVMGetIntTypeWidth(type) % 8 != 0 ||
        scev_kind(leader->along.step) != SCEV_CONSTANT)
        return 0;
    int64_t bytes = LLVMGetIntTypeWidth(type) / 8, step = scev_constant(leader->along.step);
    if (step <= 0 || step % bytes != 0 || step / bytes > MAX_FIELDS || bytes & (bytes - 1))
        return 0;
    uint64_t seen = 0;
    vec_each (table, tables) {
        if (table.leader != leader)
            continue;
        if (table.offset < 0 || table.offset >= step || table.offset % bytes != 0)
            return 0;
        seen |= UINT64_C(1) << (table.offset / bytes);
    }
    return __builtin_popcountll(seen) == step / bytes ? (unsigned)(step / bytes) : 0;
}

void group_tables(Evolution *evolution, TableVec tables) {
    Table *end = tables.items + tables.count;
    for (Table *table = tables.items; table != end; table++) {
        for (const Table *other = tables.items; other != end; other++) {
            int64_t bytes;
            if (are_fields_alike(evolution, table, other, &bytes) &&
                (!table->leader || bytes > table->offset)) {
                table->leader = other;
                table->offset = bytes;
            }
        }
    }
    for (Table *table = tables.items; table != end; table++)
        table->dense_fields = count_dense_fields(tables, table);
}
