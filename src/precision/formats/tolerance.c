/* Pick the cheapest formats in which every target is proved to stay within its tolerance.
 *
 * Words come first, and longer ones if they are not enough. Then savings are tried, all at once
 * and, where that fails, by halves, the most valuable first. Each trial settles the formats anew,
 * so what is kept in the end has the same proof as any tuned program. */
#include "options/options.h"
#include "precision/formats/formats.h"
#include "precision/formats/savings.h"
#include "precision/program/flow.h"

/* For each kind of saving. A trial analyses the whole program three times or more. */
enum { MAX_TRIALS = 8 };

typedef struct {
    Program *program;
    Node *nodes; /* these three are copies, from before any format was chosen */
    Use **uses;
    Storage *storages;
    SavingVec savings;
    const bool *is_free;   /* by node */
    VEC(const Mark *) met; /* the targets that are within their tolerances in words */
    unsigned fixed_count, trials_left;
    bool is_current; /* the program has the formats of the savings that are taken */
} Search;

static void take_snapshot(Search *search) {
    const Program *program = search->program;
    search->nodes = NEW_ARRAY(program->arena, Node, program->flow.count);
    search->uses = NEW_ARRAY(program->arena, Use *, program->flow.count);
    search->storages = NEW_ARRAY(program->arena, Storage, program->storages.count);
    vec_each (node, program->flow) {
        search->nodes[node->id] = *node;
        search->uses[node->id] = NEW_ARRAY(program->arena, Use, node->use_count);
        for (unsigned i = 0; i < node->use_count; i++)
            search->uses[node->id][i] = node->uses[i];
    }
    vec_each (storage, program->storages)
        search->storages[storage_index] = *storage;
}

static bool settle_anew(Search *search) {
    Program *program = search->program;
    vec_each (node, program->flow) {
        *node = search->nodes[node->id];
        for (unsigned i = 0; i < node->use_count; i++)
            node->uses[i] = search->uses[node->id][i];
    }
    vec_each (storage, program->storages)
        *storage = search->storages[storage_index];
    vec_each (object, program->objects)
        object->packing = 0;
    program->is_narrowed = false;
    vec_each (saving, search->savings) {
        if (saving->is_taken)
            apply_saving(program, saving);
        program->is_narrowed |= saving->is_taken;
    }
    vec_each (node, program->nodes)
        node->has_room = program->is_narrowed && search->is_free[node->id];
    return settle_formats(program);
}

/* Whoever reads the value may see it as a float again. */
static double error_of(Bounds seen, unsigned bits) {
    return seen.error + times(bits == 32 ? 0x1p-24 : 0x1p-53, magnitude(seen));
}

static double error_of_target(const Mark *mark) {
    double error = 0;
    vec_each (pin, mark->pins)
        if (pin->is_real)
            error = greater(error, error_of(pin->seen, pin->bits));
    vec_each (cell, mark->cells)
        if (is_real_type(cell->type))
            error = greater(error, error_of(cell->seen, cell->storage->contents->bits));
    return error;
}

static bool is_met(const Program *program, const Mark *mark) {
    /* The report rounds a bound up to three digits. */
    return 1.01 * error_of_target(mark) <= tolerance_of(program, mark);
}

static unsigned count_fixed(const Program *program) {
    unsigned count = 0;
    vec_each (node, program->nodes)
        count += is_fixed(node->format);
    return count;
}

static bool is_acceptable(const Search *search) {
    const Program *program = search->program;
    bool is = count_fixed(program) >= search->fixed_count;
    vec_each (mark, search->met)
        is &= is_met(program, mark);
    vec_each (storage, program->storages)
        is &= !storage->is_short || storage->format.width == SHORT_BITS;
    return is;
}

static void try_savings(Search *search, Saving **savings, unsigned count) {
    if (count == 0 || search->trials_left == 0)
        return;
    search->trials_left--;
    for (unsigned i = 0; i < count; i++)
        savings[i]->is_taken = true;
    search->is_current = settle_anew(search) && is_acceptable(search);
    if (search->is_current)
        return;
    for (unsigned i = 0; i < count; i++)
        savings[i]->is_taken = false;
    if (count > 1) {
        try_savings(search, savings, count / 2);
        try_savings(search, savings + count / 2, count - count / 2);
    }
}

/* Stable, so that the order does not depend on the C library. */
static void sort_by_worth(Saving **savings, unsigned count) {
    for (unsigned i = 1; i < count; i++) {
        Saving *saving = savings[i];
        unsigned at = i;
        for (; at > 0 && savings[at - 1]->worth < saving->worth; at--)
            savings[at] = savings[at - 1];
        savings[at] = saving;
    }
}

static void flag_target(const Mark *mark, bool *flags) {
    vec_each (pin, mark->pins)
        flags[pin->id] = true;
    vec_each (cell, mark->cells)
        flags[cell->storage->contents->id] = true;
}

/* Whether its value shows other than through the reals that are computed from it. */
static bool is_observed(const Node *node) {
    if (node->op == OP_COMPARE) {
        vec_each (user, node->users)
            if (user->op != OP_SELECT || !user->is_real)
                return true;
        return false;
    }
    bool is = node->op == OP_TO_INTEGER || (is_contents(node) && comes_from_outside(node));
    vec_each (user, node->users)
        is |= node->is_real && (user->op == OP_OPAQUE || user->op == OP_INERT);
    return is;
}

/* By node: it feeds a target that has room, and serves nothing else but through such a target. */
static bool *find_free_values(const Search *search) {
    const Program *program = search->program;
    bool *is_covered = NEW_ARRAY(program->arena, bool, program->flow.count);
    bool *is_exposed = NEW_ARRAY(program->arena, bool, program->flow.count);
    bool *is_free = NEW_ARRAY(program->arena, bool, program->flow.count);
    vec_each (mark, program->marks)
        if (mark->annotation.target)
            flag_target(mark, is_met(program, mark) && tolerance_of(program, mark) > 0
                                  ? is_covered
                                  : is_exposed);
    Worklist list = worklist_new(program);
    vec_each (node, program->flow) {
        is_free[node->id] = is_covered[node->id];
        is_exposed[node->id] |= is_observed(node) && !is_covered[node->id];
        if (is_exposed[node->id])
            worklist_add(&list, node);
    }
    flood_sources(program, is_free);
    for (Node *node; (node = worklist_next(&list));) {
        is_free[node->id] = false;
        vec_each (source, node->sources) {
            if (!is_exposed[source->id] && !is_covered[source->id]) {
                is_exposed[source->id] = true;
                worklist_add(&list, source);
            }
        }
    }
    return is_free;
}

static bool save_where_possible(Search *search) {
    static SavingFinder *const finders[] = {find_short_memory, find_short_products,
                                            find_needless_shifts};
    Program *program = search->program;
    vec_each (mark, program->marks)
        if (tolerance_of(program, mark) > 0 && is_met(program, mark))
            vec_push(program->arena, &search->met, mark);
    search->is_free = find_free_values(search);
    search->fixed_count = count_fixed(program);
    search->is_current = true;
    for (unsigned i = 0; i < COUNT_OF(finders); i++) {
        unsigned first = search->savings.count;
        finders[i](program, search->is_free, &search->savings);
        if (search->savings.count == first)
            continue;
        sort_by_worth(&search->savings.items[first], search->savings.count - first);
        search->trials_left = MAX_TRIALS;
        try_savings(search, &search->savings.items[first], search->savings.count - first);
        if (!search->is_current && !settle_anew(search))
            return false;
        search->is_current = true;
    }
    return true;
}

/* Of the targets that have a bound. */
static unsigned count_misses(const Program *program) {
    unsigned count = 0;
    vec_each (mark, program->marks)
        count += tolerance_of(program, mark) > 0 && !is_met(program, mark) &&
                 error_of_target(mark) < INFINITY;
    return count;
}

static unsigned count_met(const Program *program) {
    unsigned count = 0;
    vec_each (mark, program->marks)
        count += tolerance_of(program, mark) > 0 && is_met(program, mark);
    return count;
}

static bool lengthen_if_needed(Search *search) {
    Program *program = search->program;
    int word = program->word, longest = (int)options()->precision_max_bits;
    unsigned met = count_met(program);
    if (count_misses(program) == 0 || word >= longest)
        return true;
    program->word = longest;
    if (settle_anew(search) && count_met(program) > met)
        return true;
    program->word = word;
    return settle_anew(search);
}

static void warn_of_miss(const Program *program, Mark *mark) {
    vec_each (other, program->marks)
        if (other->is_diagnosed && other->place.line == mark->place.line &&
            string_equals(other->text, mark->text))
            return;
    mark->is_diagnosed = true;
    double error = error_of_target(mark);
    warn_at(program->module, mark->place, WARNING_PRECISION,
            "target '%s' is not proved to be within its tolerance of %g: %s; test it with "
            "-fprecision-compare",
            mark->annotation.target, tolerance_of(program, mark),
            error < INFINITY ? arena_format(program->arena, "the bound is %.3g", error)
                             : "its error has no bound");
}

static bool note_tolerances(const Program *program) {
    bool has_any = false;
    vec_each (mark, program->marks) {
        double tolerance = tolerance_of(program, mark);
        has_any |= tolerance > 0;
        vec_each (pin, mark->pins)
            pin->tolerance = tolerance;
        vec_each (cell, mark->cells)
            vec_each (store, cell->storage->stores)
                if (tolerance > 0 && store->cells.count == 1 && store->cells.items[0] == cell)
                    store->tolerance = tolerance;
    }
    return has_any;
}

bool settle_within_tolerances(Program *program) {
    if (!note_tolerances(program)) {
        if (program->tolerance > 0 && options()->precision_whole_program)
            warn_at(program->module, source_place(program->module, NULL), WARNING_PRECISION,
                    "-fprecision-tolerance does nothing, since no value is a target");
        return settle_formats(program);
    }
    Search search = {.program = program};
    take_snapshot(&search);
    if (!settle_formats(program) || !lengthen_if_needed(&search) || !save_where_possible(&search))
        return false;
    vec_each (mark, program->marks)
        if (tolerance_of(program, mark) > 0 && !is_met(program, mark))
            warn_of_miss(program, mark);
    return true;
}
