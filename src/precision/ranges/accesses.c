/* Range analysis of the nodes that touch memory, and of what globals hold at the start. */
#include "precision/program/flow.h"
#include "precision/program/layout.h"
#include "precision/ranges/memory.h"

enum { MAX_EXACT_LENGTH = 1 << 13 };

static bool is_raced(const Node *access, const Storage *storage) {
    return access->is_unordered && storage->is_contended;
}

/* What a thread may find while others are at work. */
static Value assumed_contents(const Cell *cell) {
    return value_within(is_pointer_type(cell->type) ? ALL_VALUES : cell->storage->assumed);
}

static Value finish_load(Analysis *analysis, Node *load, const Value *address, Value value) {
    bool escapes = load->cells.count == 0;
    vec_each (cell, load->cells)
        escapes |= cell->escape && may_reach(address, cell);
    believe(analysis, load, &value);
    if (escapes) {
        analysis->writes += LLVMIsALoadInst(load->ir) && LLVMGetVolatile(load->ir);
        Value outside = unknown_value(load);
        believe(analysis, load, &outside);
        if (!load->is_real && !load->stated.has_range)
            value = value_within((Bounds){INFINITY, -INFINITY, value.bounds.error});
        double error = value.bounds.error;
        value = value_join(&value, &outside);
        value.bounds.error = greater(value.bounds.error, error);
        value.is_input = outside.is_input;
        value.symbol = mix(address->symbol, mix(analysis->writes, (uintptr_t)load->type));
    }
    /* Nothing has been stored yet, so a right program does not use this. */
    if (is_empty(value.bounds))
        value.bounds = load->is_pointer ? ALL_VALUES : exactly(0);
    if (address->bounds.error > 0)
        value_add_error(&value, INFINITY);
    return value;
}

static Value load_value(Analysis *analysis, Node *load, const Value *address) {
    if (!storage_of(load) || !is_raced(load, storage_of(load)))
        return finish_load(analysis, load, address, read_at(analysis, &load->cells, address));
    Value value = finish_load(analysis, load, address, assumed_contents(load->cells.items[0]));
    value.symbol = load->site.is_exclusive ? 0 : mix(address->symbol, analysis->writes);
    start_origin(&value, address->symbol | UNORDERED_ORIGIN);
    return value;
}

/* Returns whether all of the storage's unordered updates commute. */
static bool note_update(Analysis *analysis, const Cell *cell, unsigned kind) {
    Storage *storage = cell->storage;
    kind = cell->is_async ? UPDATE_REPLACES : kind;
    if (analysis->is_recording && !(storage->updates & kind)) {
        analysis->must_repeat |= storage->updates != 0;
        storage->updates |= kind;
    }
    return kind != UPDATE_REPLACES && (storage->updates | kind) == kind;
}

/* What an update adds, or nothing if it does something else. */
static Bounds added_by(const Analysis *analysis, const Node *store, const Value *address,
                       const Value *value) {
    Bounds term = store->opcode == STORE_DIFFERENCE ? negated(value->bounds) : value->bounds;
    if (store->share && !store->factor)
        term = read_value(analysis, store->share).bounds;
    else if (store->opcode != STORE_SUM && store->opcode != STORE_DIFFERENCE)
        return value->origin == (address->symbol | UNORDERED_ORIGIN) && is_empty(value->rest)
                   ? value->step
                   : NO_VALUES;
    if (store->is_real && analysis->has_formats) {
        double rounding = epsilon(store->bits) * magnitude(storage_of(store)->assumed);
        term.error += 2 * rounding;
        term = is_fixed(store->format) ? term : padded(term, lesser(rounding, magnitude(term)));
    }
    return term;
}

/* The variable's bounds once some or all of the threads have made an update. Sums commute, so each
 * term counts from zero to its full size; and likewise products of numbers that are not negative.
 */
static Value updated(Analysis *analysis, Node *store, const Value *address, Value value) {
    Value before = finish_load(analysis, store, address, read_at(analysis, &store->cells, address));
    Bounds term = added_by(analysis, store, address, &value);
    Bounds factor = store->factor ? read_value(analysis, store->factor).bounds : ALL_VALUES;
    unsigned kind = !is_empty(term)                           ? UPDATE_ADDS
                    : factor.lo >= 0 && before.bounds.lo >= 0 ? UPDATE_MULTIPLIES
                                                              : UPDATE_REPLACES;
    /* Updates that saturate do not commute. */
    if (analysis->has_any_data && store->opcode < STORE_SUM && is_fixed(store->format) &&
        saturates(&stripped_of_copies(operand(store, 1))->saturation))
        kind = UPDATE_REPLACES;
    const Cell *cell = store->cells.items[0];
    /* Combining two threads' copies gives nothing that combining them into the total does not. */
    if (store->share && cell->object->is_reduced &&
        store->block->routine != cell->object->allocation->block->routine)
        return before;
    bool commutes = note_update(analysis, cell, kind);
    if (commutes && kind == UPDATE_ADDS) {
        Bounds all = repeated(term, store->repeats);
        if (analysis->is_recording)
            cell->storage->terms = hull(cell->storage->terms, term);
        if (store->share)
            record_contents(analysis, store->cells.items[0], all);
        value = value_add(&before, &(Value){.bounds = all});
    } else if (commutes) {
        double growth = greater(1, factor.hi * (analysis->has_formats ? 1 + 0x1p-22 : 1));
        value = value_within((Bounds){0, times(before.bounds.hi, pow(growth, store->repeats)),
                                      analysis->has_formats ? INFINITY : 0});
    } else {
        if (store->opcode == STORE_SUM || store->opcode == STORE_DIFFERENCE)
            value = value_within(sum(load_value(analysis, store, address).bounds, term));
        value.origin = 0;
        value = value_join(&before, &value);
    }
    if (!store->is_real &&
        !covers(integer_range(store->bits), (Bounds){value.bounds.lo, value.bounds.hi, 0}))
        value = value_within((Bounds){-INFINITY, INFINITY, value.bounds.error});
    return value;
}

static void run_store(Analysis *analysis, Node *store) {
    Value address = read_value(analysis, operand(store, 0));
    Value value = read_value(analysis, operand(store, 1));
    bool is_update = store->opcode >= STORE_SUM;
    if (is_update)
        define(analysis, store, load_value(analysis, store, &address));
    if (store->cells.count == 0 || (store->is_identity && !analysis->has_formats))
        return;
    if (store->opcode == STORE_UNKNOWN)
        value = unknown_value(store);
    if (!is_update)
        believe(analysis, store, &value);
    value = take(analysis, store, &store->uses[1], value);
    if (store->is_identity && is_fixed(store->format))
        value = value_exactly(store->number);
    if (is_update || is_raced(store, storage_of(store))) {
        value = updated(analysis, store, &address, value);
        believe(analysis, store, &value);
    }
    write_at(analysis, &store->cells, &address, value);
}

static Value zero_for(const Cell *cell) {
    return is_pointer_type(cell->type) ? value_within(ALL_VALUES) : value_exactly(0);
}

static Value moved_by(Value address, int64_t bytes) {
    address.bounds = sum(address.bounds, exactly((double)bytes));
    return address;
}

/* Copies or clears element by element, if every address is known. `from` is null to clear. */
static bool move_exactly(Analysis *analysis, Node *node, const Value *to, const Value *from) {
    typedef struct {
        unsigned index;
        Cell *cell;
        Value value;
    } Move;
    Bounds length = read_value(analysis, operand(node, 2)).bounds;
    bool has_escaped = node->is_unordered;
    vec_each (cell, node->cells)
        has_escaped |= cell->escape != NULL;
    Cell *cell, *source;
    if (has_escaped || !is_single(length) || length.error > 0 || length.lo > MAX_EXACT_LENGTH ||
        !element_slot(analysis, to, &cell) || to->bounds.lo + length.lo > MAX_EXACT_OFFSET)
        return false;

    Arena *arena = arena_new();
    VEC(Move) moves = {0};
    bool is_exact = true;
    for (int64_t at = 0; is_exact && at < (int64_t)length.lo; at++) {
        Value target = moved_by(*to, at), origin = from ? moved_by(*from, at) : target;
        unsigned index = element_slot(analysis, &target, &cell);
        if (!index)
            continue;
        unsigned source_index = element_slot(analysis, &origin, &source);
        is_exact = source_index != 0;
        Value value = from && is_exact ? slot_value(analysis, &analysis->path.memory, source_index)
                                       : zero_for(cell);
        believe_field(analysis, node, cell, &value);
        vec_push(arena, &moves, (Move){index, cell, as_written(analysis, value, to)});
        at += size_of(analysis->program, cell->type) - 1;
    }
    for (unsigned i = 0; is_exact && i < moves.count; i++)
        write_element(analysis, moves.items[i].index, moves.items[i].cell, &moves.items[i].value);
    analysis->steps += moves.count;
    arena_free(arena);
    return is_exact;
}

static void run_copy(Analysis *analysis, Node *copy) {
    Value to = read_value(analysis, operand(copy, 0)),
          from = read_value(analysis, operand(copy, 1));
    if (move_exactly(analysis, copy, &to, &from))
        return;
    to.bounds.error += from.bounds.error + read_value(analysis, operand(copy, 2)).bounds.error;
    for (unsigned i = 0; i < copy->cells.count; i += 2) {
        Cell *target = copy->cells.items[i], *source = copy->cells.items[i + 1];
        Value value = all_elements(analysis, source);
        if (is_raced(copy, source->storage)) {
            value = assumed_contents(source);
            note_update(analysis, target, UPDATE_REPLACES);
        }
        if (source->escape)
            value = (Value){.bounds = {-INFINITY, INFINITY, value.bounds.error}, .is_input = true};
        believe_field(analysis, copy, target, &value);
        value = as_written(analysis, value, &to);
        write_cell(analysis, target, &value);
    }
}

static void clear_cells(Analysis *analysis, const Node *node, const CellVec *cells,
                        const Value *to) {
    vec_each (cell, *cells) {
        if (is_raced(node, cell->storage))
            note_update(analysis, cell, UPDATE_REPLACES);
        Value zero = as_written(analysis, zero_for(cell), to);
        write_cell(analysis, cell, &zero);
    }
}

static void run_fill(Analysis *analysis, Node *fill) {
    Value to = read_value(analysis, operand(fill, 0));
    Bounds length = read_value(analysis, operand(fill, 2)).bounds;
    to.bounds.error += length.error;
    bool is_whole = to.object && !to.object->is_many && !fill->is_unordered && to.bounds.hi == 0 &&
                    length.lo >= object_size(analysis->program, to.object);
    if (is_whole)
        reset_object(analysis, to.object);
    if (is_whole || !move_exactly(analysis, fill, &to, NULL))
        clear_cells(analysis, fill, &fill->cells, &to);
}

static void run_allocation(Analysis *analysis, Node *node) {
    Object *object = node->object;
    Value address = {.bounds = exactly(0), .object = object};
    if (object->kind == OBJECT_STACK && !object->is_many)
        reset_object(analysis, object);
    if (object->shareds && object->cells.count > 0) {
        reset_object(analysis, object->shareds);
        write_at(analysis, &(CellVec){object->cells.items, 1, 1}, &address,
                 (Value){.bounds = exactly(0), .object = object->shareds});
    }
    if (string_equals(callee_name(node->ir), "calloc"))
        clear_cells(analysis, node, &object->cells, &address);
    define(analysis, node, is_reallocation(node) ? value_within(ALL_VALUES) : address);
}

void run_memory_node(Analysis *analysis, Node *node) {
    analysis->steps++;
    if (node->op == OP_LOAD) {
        Value address = read_value(analysis, operand(node, 0));
        define(analysis, node, load_value(analysis, node, &address));
    } else if (node->op == OP_STORE) {
        run_store(analysis, node);
    } else if (node->op == OP_COPY_MEMORY) {
        run_copy(analysis, node);
    } else if (node->op == OP_FILL) {
        run_fill(analysis, node);
    } else if (node->op == OP_ALLOCATE) {
        run_allocation(analysis, node);
    }
}

typedef struct {
    Analysis *analysis;
    Object *object;
    bool takes_zeros; /* they go first, since they are written to whole cells */
} Initializer;

static Value initial_value(const Analysis *analysis, const Cell *cell, LLVMValueRef constant) {
    LLVMBool loses_bits;
    if (LLVMIsAConstantInt(constant) && LLVMGetIntTypeWidth(LLVMTypeOf(constant)) <= 32)
        return value_exactly((double)LLVMConstIntGetSExtValue(constant));
    double number =
        LLVMIsAConstantFP(constant) ? LLVMConstRealGetDouble(constant, &loses_bits) : NAN;
    if (LLVMIsAConstantInt(constant) && LLVMGetIntTypeWidth(LLVMTypeOf(constant)) == 64 &&
        fabs((double)LLVMConstIntGetSExtValue(constant)) < 0x1p53)
        number = (double)LLVMConstIntGetSExtValue(constant);
    if (isnan(number))
        return value_within(ALL_VALUES);
    if (!analysis->has_formats || !is_fixed(cell->storage->format))
        return value_exactly(number);
    Value value = value_exactly(quantized(number, cell->storage->format));
    value.bounds.error = fabs(value.bounds.lo - number);
    return value;
}

static void initialize_part(void *context, LLVMValueRef part, int64_t offset) {
    Initializer *initializer = context;
    Analysis *analysis = initializer->analysis;
    Object *object = initializer->object;
    bool is_zeros = (LLVMIsNull(part) || LLVMIsUndef(part)) && element_count(LLVMTypeOf(part)) > 0;
    Value address = {.bounds = exactly((double)offset), .object = object};
    if (is_zeros != initializer->takes_zeros)
        return;
    if (is_zeros) {
        /* One element of the type reaches every cell that the part does. */
        int64_t within, size = size_of(analysis->program, LLVMTypeOf(part));
        int64_t first = first_element_offset(analysis->program, object, offset);
        vec_each (cell, object->cells) {
            Value zero = zero_for(cell);
            bool is_inside = cell->offset >= first && cell->offset < first + size;
            if (is_inside || cell == cell_at(analysis->program, object, offset, &within))
                write_cell(analysis, cell, &zero);
        }
        return;
    }
    int64_t within;
    Cell *cell = cell_at(analysis->program, object, offset, &within);
    if (cell)
        write_at(analysis, &(CellVec){&cell, 1, 1}, &address,
                 LLVMIsUndef(part) ? zero_for(cell) : initial_value(analysis, cell, part));
}

void initialize_memory(Analysis *analysis) {
    vec_each (object, analysis->program->objects) {
        bool matters = false;
        vec_each (cell, object->cells)
            matters |= cell->storage->loads.count > 0 || cell->storage->cells.count > 1 ||
                       cell->claims.count > 0 || cell->is_written;
        LLVMValueRef contents = object->global ? LLVMGetInitializer(object->global) : NULL;
        for (int round = 0; matters && contents && round < 2; round++)
            visit_constant(analysis->program, contents, 0, initialize_part,
                           &(Initializer){analysis, object, round == 0});
    }
}
