/* isl's loops as IR. */
#include "nest/emit/emitter.h"

#include "formats/loop_properties.h"

#include <isl/id.h>
#include <isl/val.h>
#include <stdlib.h>

typedef struct {
    Emitter *e;
    LLVMValueRef counters[MAX_LEVELS];
    const Band
        *loading; /* set for a dry run of this loop's body, which only loads its kept cells */
} Walk;

static LLVMValueRef emit_value(Walk *w, isl_ast_expr *expr);

static LLVMValueRef emit_argument(Walk *w, isl_ast_expr *expr, int index) {
    return emit_value(w, isl_ast_expr_op_get_arg(expr, index));
}

static LLVMValueRef as_condition(Emitter *e, LLVMValueRef value) {
    return type_is_bool(LLVMTypeOf(value)) ? value : LLVMBuildIsNotNull(e->builder, value, "");
}

static LLVMValueRef emit_binary(Emitter *e, enum isl_ast_expr_op_type type, LLVMValueRef a,
                                LLVMValueRef b) {
    LLVMBuilderRef builder = e->builder;
    switch (type) {
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
        return LLVMBuildAnd(builder, as_condition(e, a), as_condition(e, b), "");
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
        return LLVMBuildOr(builder, as_condition(e, a), as_condition(e, b), "");
    case isl_ast_expr_op_max:
        return emit_max(e, a, b);
    case isl_ast_expr_op_min:
        return emit_min(e, a, b);
    case isl_ast_expr_op_add:
        return emit_add(e, a, b);
    case isl_ast_expr_op_sub:
        return emit_subtract(e, a, b);
    case isl_ast_expr_op_mul:
        return LLVMBuildNSWMul(builder, a, b, "");
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_fdiv_q:
    case isl_ast_expr_op_pdiv_q:
        return emit_floor_quotient(e, a, LLVMConstIntGetSExtValue(b));
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
        return LLVMBuildSRem(builder, a, b, "");
    case isl_ast_expr_op_eq:
        return LLVMBuildICmp(builder, LLVMIntEQ, a, b, "");
    case isl_ast_expr_op_le:
        return emit_at_most(e, a, b);
    case isl_ast_expr_op_ge:
        return emit_at_most(e, b, a);
    case isl_ast_expr_op_lt:
        return LLVMBuildICmp(builder, LLVMIntSLT, a, b, "");
    case isl_ast_expr_op_gt:
        return LLVMBuildICmp(builder, LLVMIntSGT, a, b, "");
    default:
        abort(); /* the others are calls and accesses */
    }
}

static LLVMValueRef emit_operation(Walk *w, isl_ast_expr *expr) {
    Emitter *e = w->e;
    enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(expr);
    LLVMValueRef value = emit_argument(w, expr, 0);
    if (type == isl_ast_expr_op_minus)
        return emit_subtract(e, word(e, 0), value);
    if (type == isl_ast_expr_op_cond || type == isl_ast_expr_op_select) {
        LLVMValueRef then = emit_argument(w, expr, 1), otherwise = emit_argument(w, expr, 2);
        return LLVMBuildSelect(e->builder, as_condition(e, value), then, otherwise, "");
    }
    for (int i = 1; i < isl_ast_expr_op_get_n_arg(expr); i++)
        value = emit_binary(e, type, value, emit_argument(w, expr, i));
    return value;
}

/* The functions on expressions take them. */
static int64_t integer_of(isl_ast_expr *expr) {
    isl_val *value = isl_ast_expr_int_get_val(expr);
    int64_t integer = isl_val_get_num_si(value);
    isl_val_free(value);
    isl_ast_expr_free(expr);
    return integer;
}

static void *owner_of_name(isl_ast_expr *expr, unsigned *level) {
    isl_id *id = isl_ast_expr_id_get_id(expr);
    void *owner = isl_id_get_user(id);
    string_to_number(isl_id_get_name(id) + 1, MAX_LEVELS, level);
    isl_id_free(id);
    isl_ast_expr_free(expr);
    return owner;
}

static LLVMValueRef emit_value(Walk *w, isl_ast_expr *expr) {
    if (isl_ast_expr_get_type(expr) == isl_ast_expr_int)
        return word(w->e, integer_of(expr));
    if (isl_ast_expr_get_type(expr) == isl_ast_expr_id) {
        unsigned level = 0;
        const unsigned *parameter = owner_of_name(expr, &level);
        return parameter ? emit_symbol(w->e, *parameter) : w->counters[level];
    }
    LLVMValueRef value = emit_operation(w, expr);
    isl_ast_expr_free(expr);
    return value;
}

static const Piece *piece_called(isl_ast_node *node) {
    unsigned number;
    isl_ast_expr *call = isl_ast_node_user_get_expr(node);
    const Piece *piece = owner_of_name(isl_ast_expr_op_get_arg(call, 0), &number);
    isl_ast_expr_free(call);
    return piece;
}

static void load_kept_cells(Emitter *e, const Band *band, const Statement *statement) {
    for (const KeptCell *cell = band->kept.items;
         cell && cell < band->kept.items + band->kept.count; cell++) {
        bool is_wanted = false;
        vec_each (site, statement->sites)
            is_wanted |= site == cell->sites.items[0];
        vec_each (kept, e->kept)
            is_wanted &= kept.cell != cell || (cell->is_per_copy && kept.copy != e->copy);
        if (!is_wanted)
            continue;
        const Site *site = cell->sites.items[0];
        KeptValue kept = {
            new_slot(e, site->type), emit_address(e, site), site, cell, e->copy, false};
        LLVMBuildStore(e->builder, load_site(e, site, kept.address, site->type), kept.slot);
        vec_push(e->arena, &e->kept, kept);
    }
}

/* A statement's arguments are its counters, and a kernel's are its levels. */
static void emit_call(Walk *w, isl_ast_node *node) {
    Emitter *e = w->e;
    const Piece *piece = piece_called(node);
    isl_ast_expr *call = isl_ast_node_user_get_expr(node);
    for (int i = 0; i + 1 < isl_ast_expr_op_get_n_arg(call); i++) {
        LLVMValueRef value = emit_argument(w, call, i + 1);
        const Level *level = &piece->levels[i];
        if (!piece->kernel)
            bind_counter(e, loop_at_depth(loop_of(piece), i), value);
        else if (level->loop)
            bind_counter(e, level->loop, value);
        else
            e->symbols[piece->kernel->block_start.terms.items[0].symbols[0]] =
                emit_scaled(e, value, level->size);
    }
    isl_ast_expr_free(call);
    if (w->loading)
        load_kept_cells(e, w->loading, piece->statement);
    else if (piece->kernel)
        emit_kernel(e, piece);
    else
        emit_statement(e, piece->statement);
}

typedef struct {
    const Piece *piece; /* any that is inside */
    bool is_jammed;
    bool has_loop, has_test;
    bool has_stray_call; /* in a jammed loop, but not in a numbered copy of its body */
} Contents;

static bool is_constant(isl_ast_expr *expr) {
    bool is = isl_ast_expr_get_type(expr) == isl_ast_expr_int;
    isl_ast_expr_free(expr);
    return is;
}

static bool is_unrolled(isl_ast_node *node, const Piece *inside) {
    unsigned level = 0;
    owner_of_name(isl_ast_node_for_get_iterator(node), &level);
    isl_ast_expr *test = isl_ast_node_for_get_cond(node);
    bool is = inside->levels[level].band->is_unrolled &&
              is_constant(isl_ast_node_for_get_init(node)) &&
              is_constant(isl_ast_expr_op_get_arg(test, 1));
    isl_ast_expr_free(test);
    return is;
}

static isl_bool note_piece(isl_ast_node *node, void *user) {
    Contents *contents = user;
    if (!contents->piece && isl_ast_node_get_type(node) == isl_ast_node_user)
        contents->piece = piece_called(node);
    return contents->piece ? isl_bool_false : isl_bool_true;
}

static const Piece *piece_inside(isl_ast_node *node) {
    Contents contents = {0};
    isl_ast_node_foreach_descendant_top_down(node, note_piece, &contents);
    return contents.piece;
}

static isl_bool note_control(isl_ast_node *node, void *user) {
    Contents *contents = user;
    contents->has_test |= isl_ast_node_get_type(node) == isl_ast_node_if;
    contents->has_stray_call |=
        isl_ast_node_get_type(node) == isl_ast_node_user && contents->is_jammed;
    if (isl_ast_node_get_type(node) != isl_ast_node_for)
        return isl_bool_true;
    isl_ast_node *body = isl_ast_node_for_get_body(node);
    Contents inner = {0};
    isl_ast_node_foreach_descendant_top_down(body, note_control, &inner);
    isl_ast_node_free(body);
    contents->has_loop |= inner.has_loop || !is_unrolled(node, piece_inside(node));
    contents->has_test |= inner.has_test;
    return isl_bool_false;
}

static void emit_node(Walk *w, isl_ast_node *node);

/* isl writes each test as `counter <= bound` or `counter < bound`. */
static Range emit_range(Walk *w, isl_ast_node *node) {
    isl_ast_expr *test = isl_ast_node_for_get_cond(node);
    Range range = {.first = emit_value(w, isl_ast_node_for_get_init(node))};
    range.last = emit_offset(w->e, emit_argument(w, test, 1),
                             -(isl_ast_expr_op_get_type(test) == isl_ast_expr_op_lt));
    isl_ast_expr_free(test);
    return range;
}

static const char *role_of(Level level, bool is_ragged) {
    if (is_ragged)
        return "the edge of the jammed rows";
    if (level.kind == LEVEL_TILE)
        return "over blocks";
    return level.band->is_jammed ? "jammed rows" : level.loop ? NULL : "along the front";
}

static void emit_rolled(Walk *w, isl_ast_node *node, const Piece *inside, unsigned level,
                        Range range, int64_t step) {
    Emitter *e = w->e;
    const Band *band = inside->levels[level].band;
    Contents contents = {.is_jammed = band->is_jammed};
    isl_ast_node *body = isl_ast_node_for_get_body(node);
    isl_ast_node_foreach_descendant_top_down(body, note_control, &contents);
    LLVMBasicBlockRef end = open_if(e, emit_at_most(e, range.first, range.last));
    if (band->kept.count > 0 && !contents.has_loop && !contents.has_test &&
        !contents.has_stray_call) {
        w->counters[level] = range.first;
        w->loading = band;
        emit_node(w, isl_ast_node_copy(body));
        w->loading = NULL;
    }
    bool is_ragged = band->is_unrolled || (contents.has_loop && band->is_jammed);
    LLVMMetadataRef id = id_for_loop(e, band->source,
                                     is_ragged          ? LEAVE_AS_IT_IS
                                     : band->is_settled ? LEAVE_UNVECTORIZED
                                                        : LEAVE_OPEN);
    if (band->is_parallel && !contents.has_loop) {
        e->access_group = access_group_new(e->context);
        id = loop_id_with(e->context, id, LOOP_PARALLEL_ACCESSES, &e->access_group, 1);
    }
    e->role = role_of(inside->levels[level], is_ragged);
    Counted loop = open_loop(e, band->source, range, step);
    w->counters[level] = loop.counter;
    emit_node(w, body);
    close_loop(e, loop, id);
    e->access_group = NULL;
    vec_each (kept, e->kept)
        if (kept.is_written)
            store_site(e, kept.site, kept.address,
                       LLVMBuildLoad2(e->builder, kept.site->type, kept.slot, ""));
    e->kept.count = 0;
    close_if(e, end);
}

static void emit_for(Walk *w, isl_ast_node *node) {
    unsigned level = 0;
    owner_of_name(isl_ast_node_for_get_iterator(node), &level);
    const Piece *inside = piece_inside(node);
    Range range = emit_range(w, node);
    int64_t step = integer_of(isl_ast_node_for_get_inc(node));
    if (!is_unrolled(node, inside)) {
        emit_rolled(w, node, inside, level, range, step);
        return;
    }
    for (int64_t copy = LLVMConstIntGetSExtValue(range.first);
         copy <= LLVMConstIntGetSExtValue(range.last); copy += step) {
        w->counters[level] = word(w->e, copy);
        w->e->copy = copy;
        emit_node(w, isl_ast_node_for_get_body(node));
    }
}

static void emit_if(Walk *w, isl_ast_node *node) {
    LLVMBasicBlockRef end =
        open_if(w->e, as_condition(w->e, emit_value(w, isl_ast_node_if_get_cond(node))));
    emit_node(w, isl_ast_node_if_get_then_node(node));
    if (isl_ast_node_if_has_else_node(node)) {
        end = open_else(w->e, end);
        emit_node(w, isl_ast_node_if_get_else_node(node));
    }
    close_if(w->e, end);
}

/* Takes the node. */
static void emit_node(Walk *w, isl_ast_node *node) {
    enum isl_ast_node_type type = isl_ast_node_get_type(node);
    if (type == isl_ast_node_for) {
        emit_for(w, node);
    } else if (type == isl_ast_node_if) {
        emit_if(w, node);
    } else if (type == isl_ast_node_user) {
        emit_call(w, node);
    } else {
        isl_ast_node_list *children = isl_ast_node_block_get_children(node);
        for (int i = 0; i < isl_ast_node_list_size(children); i++)
            emit_node(w, isl_ast_node_list_get_at(children, i));
        isl_ast_node_list_free(children);
    }
    isl_ast_node_free(node);
}

void emit_loops(Emitter *e, isl_ast_node *loops) {
    isl_ctx_set_max_operations(e->model->polyhedra->context, 0);
    emit_node(&(Walk){.e = e}, isl_ast_node_copy(loops));
}
