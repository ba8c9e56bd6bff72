/* What each loop has lost or gained between two builds. */
#include "viewer/match.h"
#include "viewer/views.h"

/* Lesser optimizations, each with the remarks that stand for it. */
static const struct {
    const char *name;
    RemarkId remark, alternative;
} optimizations[] = {
    {"unrolled", REMARK_UNROLLED, REMARK_UNROLLED_WITH_REMAINDER},
    {"unrolled and jammed", REMARK_JAMMED, REMARK_JAMMED},
    {"interleaved", REMARK_ONLY_INTERLEAVED, REMARK_ONLY_INTERLEAVED},
    {"unswitched", REMARK_FROM_UNSWITCHING, REMARK_UNSWITCHED_EXIT},
    {"interchanged", REMARK_INTERCHANGED, REMARK_INTERCHANGED},
    {"distributed", REMARK_DISTRIBUTED, REMARK_DISTRIBUTED},
    {"using an idiom", REMARK_IDIOM, REMARK_IDIOM},
    {"keeping memory in a register", REMARK_PROMOTED, REMARK_PROMOTED},
};

static const Remark *find_remark(const SourceLoop *loop, RemarkId id) {
    vec_each (copy, loop->copies) {
        RemarkVec list =
            remark_table[id].kind == REMARK_IS_ORIGIN ? copy.block->origins : copy.block->remarks;
        for (unsigned i = 0; !copy.is_spare && i < list.count; i++)
            if (list.items[i].number == remark_table[id].number)
                return &list.items[i];
    }
    return NULL;
}

static bool has_optimization(const SourceLoop *loop, unsigned index) {
    return find_remark(loop, optimizations[index].remark) ||
           find_remark(loop, optimizations[index].alternative);
}

/* An optimization that `a` has and `b` has not; or null. */
static const char *optimization_only_in(const SourceLoop *a, const SourceLoop *b) {
    for (unsigned i = 0; i < COUNT_OF(optimizations); i++)
        if (has_optimization(a, i) && !has_optimization(b, i))
            return optimizations[i].name;
    return NULL;
}

/* Being gone, being vectorized and running in another loop's lanes are all as good as a loop gets.
 * A loop around another is worth nothing in itself: the inner one answers for that. */
static unsigned worth(Outcome outcome) {
    return outcome >= OUTCOME_WITHIN ? 2 : outcome == OUTCOME_PARTLY;
}

typedef enum { LOST, GAINED, CHANGED, SAME } Change;

static const char *width_of(const SourceLoop *loop) {
    const Remark *length = find_remark(loop, REMARK_VECTOR_LENGTH);
    return length && length->arguments.count > 0 ? length->arguments.items[0] : "";
}

static Change compare_loops(Text *what, const SourceLoop *old, const SourceLoop *new) {
    unsigned was = worth(old->outcome), is = worth(new->outcome);
    if (was != is || (is > 0 && old->outcome != new->outcome)) {
        text_printf(what, "was %s, is now %s", outcome_names[old->outcome],
                    outcome_names[new->outcome]);
        /* The loop that had the lanes, or has them now, tells of that. */
        if (was == is || old->outcome == OUTCOME_WITHIN || new->outcome == OUTCOME_WITHIN)
            return CHANGED;
        return is < was ? LOST : GAINED;
    }
    if (is > 0) {
        text_printf(what, "vector length was %s, is now %s", width_of(old), width_of(new));
        return string_equals(width_of(old), width_of(new)) ? SAME : CHANGED;
    }
    const char *lost = optimization_only_in(old, new), *gained = optimization_only_in(new, old);
    text_printf(what, lost ? "is no longer %s" : "is now %s", lost ?: gained ?: "");
    return lost ? LOST : gained ? GAINED : SAME;
}

static void append_change(Text *out, const char *label, const SourceLoop *loop, const char *what) {
    append_loop_place(out, loop);
    text_printf(out, ": %s: loop in ", label);
    text_append_printable(out, loop->function);
    text_append(out, " ");
    text_append_printable(out, what);
    text_append(out, "\n");
}

static unsigned count_unmatched(const Project *project, const Map *pairs) {
    unsigned count = 0;
    vec_each (file, project->files)
        vec_each (loop, file->loops)
            count += !map_get(pairs, loop);
    return count;
}

unsigned view_diff(Text *out, const Project *old, const Project *new) {
    static const char *const labels[] = {"lost", "gained", "changed"};
    Map pairs = match_loops(out->arena, old, new);
    unsigned counts[SAME + 1] = {0};
    vec_each (file, new->files) {
        vec_each (loop, file->loops) {
            const SourceLoop *before = map_get(&pairs, loop);
            if (!before)
                continue;
            Text what = text_new(out->arena);
            Change change = compare_loops(&what, before, loop);
            counts[change]++;
            if (change == SAME)
                continue;
            if (before->line != loop->line)
                text_printf(&what, " (was at line %u)", before->line);
            append_change(out, labels[change], loop, text_string(&what));
            if (change == LOST && loop_refusal(loop)) {
                text_printf(out, "    remark #%u: ", loop_refusal(loop)->number);
                text_append_printable(out, loop_refusal(loop)->text);
                text_append(out, "\n");
            }
        }
    }
    text_printf(out, "%u lost, %u gained, %u changed, %u the same, %u new, %u removed\n",
                counts[LOST], counts[GAINED], counts[CHANGED], counts[SAME],
                count_unmatched(new, &pairs), count_unmatched(old, &pairs));
    return counts[LOST];
}
