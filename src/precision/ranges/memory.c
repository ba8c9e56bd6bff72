/* What range analysis knows about memory. */
#include "precision/ranges/memory.h"

#include "precision/program/layout.h"

enum { SLOTS_PER_CELL = SLOT_ELEMENT };

static unsigned cell_slot(const Cell *cell, SlotKind kind) {
    return cell->id * SLOTS_PER_CELL + kind;
}

SlotKind slot_kind(const Analysis *analysis, unsigned index, Cell **cell) {
    unsigned first_element = analysis->program->cells.count * SLOTS_PER_CELL;
    *cell = index < first_element ? analysis->program->cells.items[index / SLOTS_PER_CELL]
                                  : analysis->cell_of_slot.items[index - first_element];
    return index < first_element ? index % SLOTS_PER_CELL : SLOT_ELEMENT;
}

Symbol slot_tag(const Slots *memory, unsigned index) {
    const Slot *slot = slot_get(memory, index);
    return slot ? slot->tag : 0;
}

Symbol epoch_of(const Slots *memory, const Cell *cell) {
    return slot_tag(memory, cell_slot(cell, SLOT_ALL));
}

static Value stored_in(const Slots *memory, unsigned index) {
    const Slot *slot = slot_get(memory, index);
    return slot ? slot->value : value_within(NO_VALUES);
}

Value all_elements(const Analysis *analysis, const Cell *cell) {
    return stored_in(&analysis->path.memory, cell_slot(cell, SLOT_ALL));
}

Value slot_value(const Analysis *analysis, const Slots *memory, unsigned index) {
    Cell *cell;
    if (slot_kind(analysis, index, &cell) != SLOT_ELEMENT)
        return stored_in(memory, index);
    const Slot *slot = slot_get(memory, index);
    if (slot && slot->tag == epoch_of(memory, cell))
        return slot->value;
    Value value = stored_in(memory, cell_slot(cell, SLOT_OTHERS));
    value.symbol = mix(value.symbol, index);
    return value;
}

void set_slot_value(Analysis *analysis, Slots *memory, unsigned index, const Value *value) {
    Cell *cell;
    bool is_element = slot_kind(analysis, index, &cell) == SLOT_ELEMENT;
    slot_set(&analysis->pool, memory, index, value,
             is_element ? epoch_of(memory, cell) : slot_tag(memory, index));
}

static void set_all_elements(Analysis *analysis, Slots *memory, const Cell *cell, Value all) {
    all.symbol = fresh_symbol(analysis);
    slot_set(&analysis->pool, memory, cell_slot(cell, SLOT_ALL), &all, fresh_symbol(analysis));
    slot_set(&analysis->pool, memory, cell_slot(cell, SLOT_OTHERS), &all, 0);
}

void forget_elements(Analysis *analysis, Slots *memory, const Cell *cell) {
    set_all_elements(analysis, memory, cell, stored_in(memory, cell_slot(cell, SLOT_ALL)));
}

static void forget_latest(Analysis *analysis, Slots *memory, const Cell *cell) {
    unsigned index = cell_slot(cell, SLOT_LATEST);
    if (slot_tag(memory, index))
        slot_set(&analysis->pool, memory, index, &(Value){.bounds = NO_VALUES}, 0);
}

void join_memory(Analysis *analysis, Slots *memory, Slots *other) {
    IndexVec *indices = &analysis->differences;
    indices->count = 0;
    slots_differences(&analysis->pool, memory, other, indices);
    analysis->steps += indices->count;
    /* Elements first, since they are read through their cells' slots. */
    vec_each_reversed (index, *indices) {
        Cell *cell;
        SlotKind kind = slot_kind(analysis, index, &cell);
        bool is_one_epoch = epoch_of(memory, cell) == epoch_of(other, cell);
        if (kind == SLOT_LATEST && slot_tag(memory, index) != slot_tag(other, index)) {
            forget_latest(analysis, memory, cell);
        } else if (is_one_epoch || kind == SLOT_ALL || kind == SLOT_LATEST) {
            Value ours = slot_value(analysis, memory, index);
            Value theirs = slot_value(analysis, other, index);
            Value both = named(analysis, value_join(&ours, &theirs));
            if (is_one_epoch || kind == SLOT_LATEST)
                set_slot_value(analysis, memory, index, &both);
            else
                set_all_elements(analysis, memory, cell, both);
        }
    }
}

unsigned element_slot(Analysis *analysis, const Value *address, Cell **cell) {
    Object *object = address->object;
    Bounds at = address->bounds;
    if (!object || object->is_many || !object->type || !is_single(at) || at.error > 0 ||
        at.lo < 0 || at.lo >= MAX_EXACT_OFFSET)
        return 0;
    Map *slots = &analysis->slot_of_offset[object->id];
    const void *key = (const void *)((uintptr_t)at.lo + 1); // NOLINT(performance-no-int-to-ptr)
    unsigned *index = map_get(slots, key);
    if (!index) {
        int64_t within;
        Cell *found = cell_at(analysis->program, object, (int64_t)at.lo, &within);
        unsigned next =
            analysis->program->cells.count * SLOTS_PER_CELL + analysis->cell_of_slot.count;
        index = NEW(analysis->pool.arena, unsigned);
        if (found && within == 0 && !found->escape && next < MAX_SLOTS) {
            *index = next;
            vec_push(analysis->pool.arena, &analysis->cell_of_slot, found);
        }
        map_put(analysis->pool.arena, slots, key, index);
    }
    if (*index)
        slot_kind(analysis, *index, cell);
    return *index;
}

bool may_reach(const Value *address, const Cell *cell) {
    return !address->object || address->object == cell->object;
}

void record_contents(const Analysis *analysis, Cell *cell, Bounds bounds) {
    if (!analysis->is_recording)
        return;
    cell->seen = hull(cell->seen, bounds);
    cell->storage->seen = hull(cell->storage->seen, bounds);
}

static Value read_cell(Analysis *analysis, const Cell *cell, const Value *address) {
    const Slots *memory = &analysis->path.memory;
    const Slot *latest = slot_get(memory, cell_slot(cell, SLOT_LATEST));
    if (latest && latest->tag && latest->tag == address->symbol)
        return latest->value;
    Value value = stored_in(memory, cell_slot(cell, SLOT_ALL));
    value.symbol = mix(value.symbol, address->symbol);
    return value;
}

Value read_at(Analysis *analysis, const CellVec *cells, const Value *address) {
    Cell *exact;
    unsigned index = element_slot(analysis, address, &exact);
    if (index)
        return slot_value(analysis, &analysis->path.memory, index);
    Value all = value_within(NO_VALUES);
    vec_each (cell, *cells) {
        if (may_reach(address, cell)) {
            Value value = read_cell(analysis, cell, address);
            all = value_join(&all, &value);
        }
    }
    return all;
}

void write_element(Analysis *analysis, unsigned index, Cell *cell, const Value *value) {
    Slots *memory = &analysis->path.memory;
    Value before = stored_in(memory, cell_slot(cell, SLOT_ALL));
    Value all = value_join(&before, value);
    all.symbol = fresh_symbol(analysis);
    set_slot_value(analysis, memory, cell_slot(cell, SLOT_ALL), &all);
    set_slot_value(analysis, memory, index, value);
    forget_latest(analysis, memory, cell);
    record_contents(analysis, cell, value->bounds);
}

void write_cell(Analysis *analysis, Cell *cell, const Value *value) {
    Slots *memory = &analysis->path.memory;
    Value before = stored_in(memory, cell_slot(cell, SLOT_ALL));
    set_all_elements(analysis, memory, cell, value_join(&before, value));
    forget_latest(analysis, memory, cell);
    record_contents(analysis, cell, value->bounds);
}

Value as_written(Analysis *analysis, Value value, const Value *address) {
    if (analysis->path.has_diverged || address->bounds.error > 0)
        value_add_error(&value, INFINITY);
    analysis->writes++;
    return named(analysis, value);
}

void write_at(Analysis *analysis, const CellVec *cells, const Value *address, Value value) {
    value = as_written(analysis, value, address);
    Cell *exact;
    unsigned index = element_slot(analysis, address, &exact);
    if (index) {
        write_element(analysis, index, exact, &value);
        return;
    }
    vec_each (cell, *cells) {
        if (!may_reach(address, cell))
            continue;
        write_cell(analysis, cell, &value);
        if (!cell->escape)
            slot_set(&analysis->pool, &analysis->path.memory, cell_slot(cell, SLOT_LATEST), &value,
                     address->symbol);
    }
}

void reset_object(Analysis *analysis, const Object *object) {
    vec_each (cell, object->cells) {
        set_all_elements(analysis, &analysis->path.memory, cell, value_within(NO_VALUES));
        forget_latest(analysis, &analysis->path.memory, cell);
    }
}

void start_sweep(Analysis *analysis, const Loop *loop) {
    LoopState *state = &analysis->loops[loop->id];
    const Slots *memory = &analysis->arrivals[loop->header->id].memory;
    if (!state->swept && loop->swept.count > 0)
        state->swept = NEW_ARRAY(analysis->pool.arena, SweptCell, loop->swept.count);
    vec_each (cell, loop->swept) {
        state->swept[cell_index].before_loop = stored_in(memory, cell_slot(cell, SLOT_ALL));
        state->swept[cell_index].epoch = epoch_of(memory, cell);
    }
}

void hide_earlier_trips(Analysis *analysis, const Loop *loop) {
    Slots *memory = &analysis->arrivals[loop->header->id].memory;
    vec_each (cell, loop->swept) {
        SweptCell *swept = &analysis->loops[loop->id].swept[cell_index];
        swept->before_trip = stored_in(memory, cell_slot(cell, SLOT_ALL));
        set_slot_value(analysis, memory, cell_slot(cell, SLOT_ALL), &swept->before_loop);
        if (epoch_of(memory, cell) != swept->epoch)
            set_slot_value(analysis, memory, cell_slot(cell, SLOT_OTHERS), &swept->before_loop);
    }
}

void restore_earlier_trips(Analysis *analysis, const Loop *loop) {
    Slots *memory = &analysis->path.memory;
    vec_each (cell, loop->swept) {
        const SweptCell *swept = &analysis->loops[loop->id].swept[cell_index];
        Value now = all_elements(analysis, cell), all = value_join(&swept->before_trip, &now);
        all.symbol = fresh_symbol(analysis);
        set_slot_value(analysis, memory, cell_slot(cell, SLOT_ALL), &all);
        if (epoch_of(memory, cell) != swept->epoch)
            forget_elements(analysis, memory, cell);
    }
}
