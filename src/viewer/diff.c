/* What each loop has lost or gained between two builds. */
#include "viewer/match.h"
#include "viewer/timing.h"
#include "viewer/views.h"

#include <math.h>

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
        if (!copy.is_spare && remarks_have(list, id))
            return remarks_find(list, id);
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

static double seconds_of(const Project *project, const SourceLoop *loop) {
    return percent_of_run(project, loop->samples) / 100 * project->profile.seconds;
}

/* A count of n samples is off by about its root. Only a change of well over that is told, and only
 * if it is felt in the whole run. */
static bool has_other_time(const Project *old, const SourceLoop *before, const Project *new,
                           const SourceLoop *after) {
    double old_step = old->profile.seconds / old->profile.samples;
    double new_step = new->profile.seconds / new->profile.samples;
    double noise =
        sqrt(before->samples * old_step * old_step + after->samples * new_step * new_step);
    double change = fabs(seconds_of(new, after) - seconds_of(old, before));
    return change > 3 * noise && change >= old->profile.seconds / 100;
}

static void append_times(Text *out, const Project *old, const Project *new, const Map *pairs) {
    vec_each (file, new->files) {
        vec_each (loop, file->loops) {
            const SourceLoop *before = map_get(pairs, loop);
            if (!before || !has_other_time(old, before, new, loop))
                continue;
            double was = seconds_of(old, before), is = seconds_of(new, loop);
            append_change(out, is < was ? "faster" : "slower", loop,
                          arena_format(out->arena, "took %.2f s, takes %.2f s", was, is));
        }
    }
    text_printf(out, "the run took %.2f s of CPU time, and takes %.2f s\n", old->profile.seconds,
                new->profile.seconds);
}

static bool is_timed(const Project *project) {
    return project->profile.seconds > 0 && project->profile.samples > 0;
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
    if (is_timed(old) && is_timed(new))
        append_times(out, old, new, &pairs);
    text_printf(out, "%u lost, %u gained, %u changed, %u the same, %u new, %u removed\n",
                counts[LOST], counts[GAINED], counts[CHANGED], counts[SAME],
                count_unmatched(new, &pairs), count_unmatched(old, &pairs));
    return counts[LOST];
}
