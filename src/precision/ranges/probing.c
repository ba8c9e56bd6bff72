/* Run a trip from a guess at the loop's variables, and see which it changes and how. */
#include "precision/ranges/induction.h"

static const void *slot_key(unsigned slot) {
    return (const void *)((uintptr_t)slot + 1); // NOLINT(performance-no-int-to-ptr)
}

Variable *add_variable(Induction *induction, Value entry, bool is_real) {
    Variable *variable = NEW(induction->arena, Variable);
    *variable = (Variable){.entry = entry, .head = entry, .latch = entry, .is_real = is_real};
    variable->origin = fresh_symbol(induction->analysis) & ~UNORDERED_ORIGIN;
    vec_push(induction->arena, &induction->variables, variable);
    return variable;
}

static void blur(Induction *induction, Cell *cell) {
    if (map_get(&induction->is_blurred, cell))
        return;
    map_put(induction->arena, &induction->is_blurred, cell, cell);
    vec_push(induction->arena, &induction->blurred, cell);
    induction->has_changed = true;
}

bool is_in_use(const Induction *induction, const Variable *variable) {
    Cell *cell;
    SlotKind kind =
        variable->phi ? SLOT_ALL : slot_kind(induction->analysis, variable->slot, &cell);
    if (kind == SLOT_ELEMENT || kind == SLOT_OTHERS)
        return !map_get(&induction->is_blurred, cell);
    return !variable->is_dropped;
}

Slots arrive(Induction *induction, bool starts_origins) {
    Analysis *analysis = induction->analysis;
    Path *head = &analysis->arrivals[induction->loop->header->id];
    *head = induction->entry;
    head->memory = slots_fork(&analysis->pool, &induction->entry.memory);
    vec_each (variable, induction->variables) {
        Value value = variable->head;
        value.symbol = fresh_symbol(analysis);
        value.linear = variable->linear;
        if (starts_origins)
            start_origin(&value, variable->origin);
        if (variable->phi)
            analysis->incoming[variable->phi->id] = value;
        else if (variable->is_dropped)
            slot_set(&analysis->pool, &head->memory, variable->slot, &value, 0);
        else if (is_in_use(induction, variable))
            set_slot_value(analysis, &head->memory, variable->slot, &value);
    }
    vec_each (cell, induction->blurred)
        forget_elements(analysis, &head->memory, cell);
    analysis->steps += induction->variables.count;
    analysis->writes++;
    return slots_fork(&analysis->pool, &head->memory);
}

static void find_written_slots(Induction *induction, const Slots *before, const Slots *after) {
    Analysis *analysis = induction->analysis;
    analysis->differences.count = 0;
    slots_differences(&analysis->pool, before, after, &analysis->differences);
    vec_each (slot, analysis->differences) {
        Cell *cell;
        SlotKind kind = slot_kind(analysis, slot, &cell);
        if (epoch_of(before, cell) != epoch_of(after, cell) || induction->rounds > PATIENT_ROUNDS)
            blur(induction, cell);
        Variable *variable = map_get(&induction->variable_of_slot, slot_key(slot));
        bool is_void = kind == SLOT_LATEST
                           ? !slot_tag(before, slot)
                           : kind != SLOT_ALL && map_get(&induction->is_blurred, cell);
        if (is_void)
            continue;
        if (!variable) {
            Value entry = slot_value(analysis, &induction->entry.memory, slot);
            variable = add_variable(induction, entry, is_real_type(cell->type));
            variable->slot = slot;
            map_put(induction->arena, &induction->variable_of_slot, slot_key(slot), variable);
            induction->has_changed = true;
        }
        if (kind == SLOT_LATEST && slot_tag(before, slot) != slot_tag(after, slot))
            variable->is_dropped = induction->has_changed = true;
    }
}

bool probe(Induction *induction) {
    Analysis *analysis = induction->analysis;
    const Loop *was_probed = analysis->probed;
    bool was_recording = analysis->is_recording;
    Slots before = arrive(induction, true);
    analysis->probed = induction->loop;
    analysis->is_recording = false;
    induction->run_trip(analysis, induction->loop);
    analysis->probed = was_probed;
    analysis->is_recording = was_recording;

    Path *latch = &analysis->arrivals[induction->loop->header->id], *entry = &induction->entry;
    if (!latch->is_live)
        return false;
    if (latch->has_diverged &&
        (!entry->has_diverged || (entry->rejoin && entry->rejoin != latch->rejoin))) {
        entry->rejoin = entry->has_diverged ? NULL : latch->rejoin;
        entry->diverged_in = latch->diverged_in;
        entry->has_diverged = induction->has_changed = true;
    }
    find_written_slots(induction, &before, &latch->memory);
    vec_each (variable, induction->variables)
        variable->latch = variable->phi ? analysis->incoming[variable->phi->id]
                                        : slot_value(analysis, &latch->memory, variable->slot);
    return effort(analysis) < MAX_EFFORT;
}
