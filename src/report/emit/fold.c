/* Leave out of a function's report what the user did not ask for, and what only repeats. */
#include "report/emit/collect.h"

#include <stdlib.h>
#include <string.h>

static RemarkVec in_chosen_phases(const Collector *collector, RemarkVec remarks) {
    RemarkVec kept = {0};
    vec_each (remark, remarks)
        for (Phase phase = 0; phase < PHASE_COUNT; phase++)
            if (collector->selection.phases[phase] &&
                string_equals(remark.phase, phase_names[phase]))
                vec_push(collector->arena, &kept, remark);
    return kept;
}

static void add_remark(const Collector *collector, ReportBlock *block, RemarkId id) {
    vec_push(collector->arena, &block->remarks, remark_with(collector->arena, id, NULL));
}

static bool is_selected(const Collector *collector, const ReportFunction *function,
                        const ReportBlock *block) {
    vec_each (call, block->inlined_into)
        if (selection_has_place(&collector->selection, function, call))
            return true;
    return selection_has_place(&collector->selection, function, block->place);
}

/* A loop outside the filter stays if it leads to one inside. A hidden one hands up its children. */
static ReportBlockVec select_blocks(const Collector *collector, const ReportFunction *function,
                                    ReportBlockVec blocks) {
    ReportBlockVec kept = {0};
    vec_each (block, blocks) {
        block->children = select_blocks(collector, function, block->children);
        bool is_scaffolding = remarks_have(block->origins, REMARK_FROM_LEGS) ||
                              remarks_have(block->origins, REMARK_FROM_TIE);
        if (!collector->selection.shows_system &&
            (is_scaffolding || map_get(&collector->system_blocks, block))) {
            vec_each (child, block->children)
                vec_push(collector->arena, &kept, child);
        } else if (block->children.count > 0 || is_selected(collector, function, block)) {
            vec_push(collector->arena, &kept, block);
        }
    }
    return kept;
}

static void word_blocks(const Collector *collector, ReportBlockVec blocks) {
    vec_each (block, blocks) {
        if (collector->unit->stage == STAGE_PRELINK && !block->is_gone && !block->title)
            add_remark(collector, block, REMARK_AWAITS_LINK);
        if (block->remarks.count == 0 && block->origins.count == 0)
            add_remark(collector, block, REMARK_UNTOUCHED);
        block->remarks = in_chosen_phases(collector, block->remarks);
        word_blocks(collector, block->children);
    }
}

/* Whether the block is a copy that was thrown away, with nothing in it that does any work. */
static bool is_idle(const ReportBlock *block) {
    static const RemarkId endings[] = {REMARK_DELETED, REMARK_NEVER_REPEATS, REMARK_PRUNED,
                                       REMARK_MERGED};
    bool was_dropped = false;
    for (unsigned i = 0; block->is_gone && i < COUNT_OF(endings); i++)
        was_dropped |= remarks_have(block->remarks, endings[i]);
    vec_each (child, block->children)
        was_dropped = was_dropped && is_idle(child);
    return was_dropped && !remarks_have(block->remarks, REMARK_VECTORIZED);
}

/* The source loops that have a block, chained by line. */
typedef struct Shown {
    SourcePlace place;
    struct Shown *next;
} Shown;

/* Returns whether the place was new. */
static bool show_place(Arena *arena, Map *shown, SourcePlace place) {
    const void *key =
        (const void *)((uintptr_t)place.line + 1); // NOLINT(performance-no-int-to-ptr)
    for (const Shown *each = map_get(shown, key); each; each = each->next)
        if (compare_places(each->place, place) == 0)
            return false;
    Shown *added = NEW(arena, Shown);
    *added = (Shown){place, map_get(shown, key)};
    map_put(arena, shown, key, added);
    return true;
}

/* Some insides only repeat what another copy tells: that of a nest which became a library call,
 * and, short of the highest level, that of a remainder, a fallback or a tiled product. */
static bool has_dull_inside(const ReportBlock *block) {
    if (block->is_gone && remarks_have(block->remarks, REMARK_IDIOM))
        return true;
    return report_level() < 3 &&
           (is_spare_block(block) || remarks_have(block->origins, REMARK_FROM_NEST_KERNEL));
}

/* The same goes for what is left over from unrolling a remainder, and a copy for tiny sizes. */
static bool is_dull(const ReportBlock *block) {
    return report_level() < 3 && (remarks_have(block->origins, REMARK_FROM_TINY_SIZES) ||
                                  (remarks_have(block->origins, REMARK_FROM_UNROLL_REMAINDER) &&
                                   remarks_have(block->origins, REMARK_FROM_VECTOR_REMAINDER)));
}

static void show_working(Arena *arena, Map *shown, ReportBlockVec blocks) {
    vec_each (block, blocks) {
        if (!is_idle(block))
            show_place(arena, shown, block->place);
        if (!has_dull_inside(block))
            show_working(arena, shown, block->children);
    }
}

static const char *rendering(Arena *arena, ReportBlock *block) {
    Text text = text_new(arena);
    unsigned copies = block->copies;
    block->copies = 1;
    report_append_block(&text, block, 0);
    block->copies = copies;
    return text_string(&text);
}

static bool is_same_block(ReportBlock *a, ReportBlock *b) {
    if (compare_places(a->place, b->place) != 0 || a->is_gone != b->is_gone)
        return false;
    Arena *arena = arena_new();
    bool is_same = string_equals(rendering(arena, a), rendering(arena, b));
    arena_free(arena);
    return is_same;
}

typedef struct Context {
    RemarkVec origins;
    const struct Context *outer;
} Context;

static bool is_said(const Context *context, Remark origin) {
    for (; context; context = context->outer)
        vec_each (said, context->origins)
            if (string_equals(said.text, origin.text))
                return true;
    return false;
}

/* A loop's conditions go on one line, less those that a loop around it has stated. */
static void join_conditions(Arena *arena, ReportBlockVec blocks, const Context *outer) {
    const RemarkInfo *unswitched = &remark_table[REMARK_FROM_UNSWITCHING];
    vec_each (block, blocks) {
        Context context = {block->origins, outer};
        block->origins = (RemarkVec){0};
        vec_each (origin, context.origins) {
            bool is_condition = origin.number == unswitched->number && origin.arguments.count == 1;
            if (is_condition && is_said(outer, origin))
                continue;
            Remark *last = block->origins.count ? &vec_last(block->origins) : NULL;
            if (!is_condition || !last || last->number != origin.number ||
                last->arguments.count != 1) {
                vec_push(arena, &block->origins, origin);
                continue;
            }
            const char *both = arena_format(arena, "%s, and %s", last->arguments.items[0],
                                            origin.arguments.items[0]);
            *last = remark_with(arena, REMARK_FROM_UNSWITCHING, both);
        }
        join_conditions(arena, block->children, &context);
    }
}

static bool holds_code(const ReportBlock *block) {
    vec_each (child, block->children)
        if (holds_code(child))
            return true;
    return !block->is_gone;
}

/* An idle or dull copy stays only where it is the one verdict on its source loop. */
static ReportBlockVec fold_copies(const Collector *collector, Map *shown, ReportBlockVec blocks,
                                  bool are_dull) {
    enum { MAX_LOOK_BACK = 8 };
    Arena *arena = collector->arena;
    ReportBlockVec kept = {0};
    vec_each (block, blocks) {
        bool is_pinned = collector->keeps_code && holds_code(block);
        bool is_needed =
            !(are_dull || is_dull(block) || is_idle(block)) ||
            show_place(arena, shown, block->place) || is_pinned ||
            (collector->keeps_code && remarks_have(block->remarks, REMARK_FULLY_UNROLLED));
        block->children =
            fold_copies(collector, shown, block->children, are_dull || has_dull_inside(block));
        if (!is_needed && block->children.count == 0)
            continue;
        ReportBlock *twin = NULL;
        for (unsigned back = 1; !twin && back <= kept.count && back <= MAX_LOOK_BACK; back++)
            if (!is_pinned && block->place.file &&
                is_same_block(kept.items[kept.count - back], block))
                twin = kept.items[kept.count - back];
        if (twin)
            twin->copies++;
        else
            vec_push(arena, &kept, block);
    }
    return kept;
}

static bool has_loop_at(const ReportBlock *nest, SourcePlace place) {
    vec_each (child, nest->children)
        if (has_loop_at(child, place))
            return true;
    return !nest->is_gone && compare_places(nest->place, place) == 0;
}

static bool has_loop_beyond(const ReportBlock *nest, const ReportBlock *other) {
    vec_each (child, nest->children)
        if (has_loop_beyond(child, other))
            return true;
    return !nest->is_gone && nest->place.line > 0 &&
           !remarks_have(nest->origins, REMARK_FROM_LANES) && !has_loop_at(other, nest->place);
}

/* Unswitching makes a copy of a nest for when an inner loop does not run. */
static bool has_fuller_vectorized_twin(ReportBlockVec blocks, const ReportBlock *block) {
    vec_each (other, blocks)
        if (compare_places(other->place, block->place) == 0 &&
            remarks_have(other->remarks, REMARK_VECTORIZED) && has_loop_beyond(other, block))
            return true;
    return false;
}

/* A copy for the odd case is not worth a change to a loop that is vectorized in the usual one. */
static void drop_needless_advice(ReportBlockVec blocks, bool are_odd) {
    vec_each (block, blocks) {
        bool is_odd = are_odd || is_spare_block(block) ||
                      (remarks_have(block->origins, REMARK_FROM_UNSWITCHING) &&
                       has_fuller_vectorized_twin(blocks, block));
        unsigned count = 0;
        vec_each (remark, block->remarks)
            if (!is_odd || (remark.number != remark_table[REMARK_CHECKED_ADVICE].number &&
                            remark.number != remark_table[REMARK_ADVICE].number))
                block->remarks.items[count++] = remark;
        block->remarks.count = count;
        drop_needless_advice(block->children, is_odd);
    }
}

bool fold_function(Collector *collector, ReportFunction *function, bool is_foreign) {
    const Selection *selection = &collector->selection;
    if (!selection_has_routine(selection, function))
        return false;
    function->blocks = select_blocks(collector, function, function->blocks);
    drop_needless_advice(function->blocks, false);
    if (!selection->shows_copies) {
        Map shown = {0};
        join_conditions(collector->arena, function->blocks, NULL);
        show_working(collector->arena, &shown, function->blocks);
        function->blocks = fold_copies(collector, &shown, function->blocks, false);
    }
    word_blocks(collector, function->blocks);
    function->remarks = in_chosen_phases(collector, function->remarks);

    bool is_hidden = is_foreign && !selection->shows_system;
    return function->blocks.count > 0 ||
           (!is_hidden && selection_has_place(selection, function, function->place));
}

static const char *body_of(Arena *arena, const ReportFunction *function) {
    ReportFunction body = {.name = "", .remarks = function->remarks, .blocks = function->blocks};
    Text text = text_new(arena);
    text_printf(&text, "%s:%u", function->place.file, function->place.line);
    report_append_function(&text, &body, "");
    return source_fingerprint(arena, text_string(&text));
}

typedef struct {
    const char *body;
    unsigned position;
} Instance;

static int compare_instances(const void *a, const void *b) {
    const Instance *first = a, *second = b;
    return strcmp(first->body, second->body) ?: (int)first->position - (int)second->position;
}

void merge_instances(Collector *collector) {
    Arena *arena = collector->arena;
    ReportUnit *unit = collector->unit;
    VEC(Instance) instances = {0};
    vec_each (function, unit->functions)
        if (function->place.file && string_after(function->symbol, "_Z"))
            vec_push(arena, &instances, (Instance){body_of(arena, function), function_index});
    if (collector->selection.shows_instances || instances.count == 0)
        return;

    qsort(instances.items, instances.count, sizeof(Instance), compare_instances);
    Instance first = instances.items[0];
    for (unsigned i = 1; i < instances.count; i++) {
        Instance next = instances.items[i];
        if (!string_equals(next.body, first.body)) {
            first = next;
            continue;
        }
        ReportFunction *kept = unit->functions.items[first.position];
        vec_push(arena, &kept->instances, unit->functions.items[next.position]->name);
        unit->functions.items[next.position] = NULL;
    }
    unsigned count = 0;
    vec_each (function, unit->functions)
        if (function)
            unit->functions.items[count++] = function;
    unit->functions.count = count;
}
