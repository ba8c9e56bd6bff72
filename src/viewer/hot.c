/* Where the time went: the hottest loops, each with what became of it and what to try. */
#include "viewer/timing.h"
#include "viewer/views.h"

#define INDENT "        "

/* In percent of the run. */
static const double WORTH_LISTING = 1;

static void append_line(Text *out, const char *start, const char *text) {
    text_append(out, start);
    text_append_printable(out, text);
    text_append(out, "\n");
}

static void append_calls(Text *out, const Project *project, TallyVec calls) {
    vec_each (call, calls) {
        double percent = percent_of_run(project, call.samples);
        if (percent >= WORTH_LISTING)
            append_line(out, arena_format(out->arena, INDENT "%.1f%% of the run is in ", percent),
                        call.name);
    }
}

/* The lanes could have gone to the loop around it instead. */
static void append_outer_obstacle(Text *out, const Project *project, const ReportBlock *block) {
    const ReportBlock *outer = map_get(&project->parent_of, block);
    const SourceLoop *around = outer ? map_get(&project->loop_of, outer) : NULL;
    const Remark *refusal = around ? loop_refusal(around) : NULL;
    const char *reason = refusal ? string_after(refusal->text, "loop was not vectorized: ") : NULL;
    if (reason && refusal->number != remark_table[REMARK_HAS_INNER_LOOP].number)
        append_line(out,
                    arena_format(out->arena,
                                 INDENT "nor was the loop around it, at line %u: ", around->line),
                    reason);
}

static void append_advice(Text *out, const Project *project, const SourceLoop *loop) {
    Advice advice = best_advice(project, loop);
    if (!advice.remark)
        return;
    text_append(out, INDENT);
    if (advice.loop != loop)
        text_printf(out, "on the loop around it, at line %u, ", advice.loop->line);
    append_line(out, "", advice.remark->text);
    if (advice.gain > 0)
        text_printf(out, INDENT "the whole program would then run about %.2f times as fast\n",
                    advice.gain);
}

static const char *outcome_of(Arena *arena, const SourceLoop *loop) {
    const char *lanes = loop_lanes(loop);
    const char *name = outcome_words(loop);
    return lanes ? arena_format(arena, "%s, %s lanes", name, lanes) : name;
}

/* What is left of a loop that is gone fares as the loop that it is now a part of. */
static const SourceLoop *host_of(const Project *project, const SourceLoop *loop) {
    const ReportBlock *block = leading_copy(loop)->block;
    while (loop->outcome == OUTCOME_GONE && block && block->is_gone)
        block = map_get(&project->parent_of, block);
    return (block ? map_get(&project->loop_of, block) : NULL) ?: loop;
}

static void append_loop(Text *out, const Project *project, const SourceLoop *loop) {
    Arena *arena = out->arena;
    const SourceLoop *host = host_of(project, loop);
    const ReportBlock *leader = leading_copy(host)->block;
    text_printf(out, "\n%5.1f%%  ", percent_of_run(project, loop->samples));
    append_line(out, "",
                arena_format(arena, "%s:%u in %s: %s", loop->file->title, loop->line,
                             loop->function, outcome_of(arena, loop)));
    if (host != loop)
        append_line(out, INDENT,
                    arena_format(arena, "it is part of the loop at %s:%u: %s", host->file->title,
                                 host->line, outcome_of(arena, host)));
    double spare = 100.0 * spare_samples(loop) / loop->samples;
    if (spare >= 1)
        text_printf(out, INDENT "%.0f%% of its time is in remainders and fallbacks\n", spare);
    append_calls(out, project, loop_calls(arena, loop));
    if (block_outcome(leader) == OUTCOME_SCALAR && loop_refusal(host)) {
        append_line(out, INDENT, loop_refusal(host)->text);
        append_outer_obstacle(out, project, leader);
    }
    const Remark *calls = remarks_find(leader->remarks, REMARK_SCALAR_CALLS);
    if (calls)
        append_line(out, INDENT, calls->text);
    append_advice(out, project, loop);
}

static void append_rest(Text *out, const Project *project, const char *heading, TallyVec tallies) {
    unsigned total = 0;
    vec_each (tally, tallies)
        total += tally.samples;
    if (percent_of_run(project, total) < WORTH_LISTING)
        return;
    text_printf(out, "\n%5.1f%%  %s\n", percent_of_run(project, total), heading);
    tallies_sort(tallies);
    append_calls(out, project, tallies);
}

static TallyVec time_outside_loops(const Project *project) {
    Arena *arena = project->arena;
    TallyVec tallies = {0};
    vec_each (unit, project->units) {
        vec_each (function, unit->functions) {
            if (function->code.samples > 0)
                tally_add(arena, &tallies, function->name, function->code.samples);
            vec_each (call, function->code.calls)
                tally_add(arena, &tallies,
                          arena_format(arena, "%s, called by %s", call.name, function->name),
                          call.samples);
        }
    }
    return tallies;
}

void view_hot(Text *out, const Project *project, const ViewSettings *settings) {
    (void)settings;
    const RunProfile *profile = &project->profile;
    text_printf(out, "%u samples", profile->samples);
    if (profile->seconds > 0)
        text_printf(out, " in %.2f s of CPU time", profile->seconds);
    append_line(out, ", by ", profile->event);

    unsigned lesser_loops = 0, lesser_samples = 0;
    SourceLoopVec loops = hot_loops(project);
    vec_each (loop, loops) {
        if (percent_of_run(project, loop->samples) >= WORTH_LISTING) {
            append_loop(out, project, loop);
        } else {
            lesser_loops++;
            lesser_samples += loop->samples;
        }
    }
    if (lesser_loops > 0)
        text_printf(out, "\n%5.1f%%  %u more %s\n", percent_of_run(project, lesser_samples),
                    lesser_loops, lesser_loops == 1 ? "loop" : "loops");
    append_rest(out, project, "outside loops", time_outside_loops(project));
    append_rest(out, project, "in code with no report, and no known caller that has one",
                profile->elsewhere);
}
