#include "search/replay.h"

#include "bridge/memory.h"

/* Whether a value of an iteration can be computed afresh from its number, with no branch. If
 * `trails` is not null, counters may serve only in addresses, and it gets how far back each stream
 * is read. */
static bool can_replay(const Search *search, LLVMValueRef value, unsigned lag, unsigned *trails,
                       unsigned *budget) {
    if (!is_in(search->loop, value))
        return true;
    if (!spend(budget))
        return false;
    if (map_get(&search->counters, value))
        return !trails;
    if (LLVMIsAPHINode(value))
        return is_header_phi(search->loop, value) && lag < MAX_LAG &&
               can_replay(search, value_at_latch(search->loop, value), lag + 1, trails, budget);
    const Element *element = trails ? element_of(search, value) : NULL;
    if (element && element->behind + lag * search->spacing > trails[element->stream])
        trails[element->stream] = element->behind + lag * search->spacing;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!can_replay(search, LLVMGetOperand(value, i), lag, element ? NULL : trails, budget))
            return false;
    return true;
}

bool can_replay_store(const Search *search, LLVMValueRef store) {
    for (unsigned i = 0; i < 2; i++)
        if (!can_replay(search, LLVMGetOperand(store, i), 0, NULL, &(unsigned){EXPRESSION_BUDGET}))
            return false;
    return true;
}

static bool is_from_counters(const Search *search, LLVMValueRef value, unsigned *budget) {
    if (!is_in(search->loop, value) || map_get(&search->counters, value))
        return true;
    if (LLVMIsAPHINode(value) || ir_reads_memory(value) || !spend(budget))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_from_counters(search, LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

bool follows_from_counters(const Search *search, LLVMValueRef value) {
    return is_from_counters(search, value, &(unsigned){EXPRESSION_BUDGET});
}

bool take_echo(Search *search, LLVMValueRef phi) {
    unsigned trails[MAX_SEARCHED] = {0};
    if (!can_replay(search, phi, 0, trails, &(unsigned){EXPRESSION_BUDGET}))
        return false;
    vec_each (stream, search->streams)
        if (trails[stream_index] > stream.trail)
            search->streams.items[stream_index].trail = trails[stream_index];
    return true;
}
