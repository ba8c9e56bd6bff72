#include "viewer/timing.h"

#include <stdlib.h>

double percent_of_run(const Project *project, unsigned samples) {
    return project->profile.samples > 0 ? 100.0 * samples / project->profile.samples : 0;
}

static int compare_heat(const void *a, const void *b) {
    const SourceLoop *first = *(SourceLoop *const *)a, *second = *(SourceLoop *const *)b;
    return (first->samples < second->samples) - (first->samples > second->samples)
               ?: compare_places((SourcePlace){first->file->title, first->line, first->column},
                                 (SourcePlace){second->file->title, second->line, second->column});
}

SourceLoopVec hot_loops(const Project *project) {
    SourceLoopVec loops = {0};
    vec_each (file, project->files)
        vec_each (loop, file->loops)
            if (loop->samples > 0)
                vec_push(project->arena, &loops, loop);
    if (loops.count > 0)
        qsort((void *)loops.items, loops.count, sizeof(SourceLoop *), compare_heat);
    return loops;
}

const LoopCopy *leading_copy(const SourceLoop *loop) {
    const LoopCopy *leader = NULL;
    for (const LoopCopy *copy = loop->copies.items; copy < loop->copies.items + loop->copies.count;
         copy++)
        if (!copy->is_spare && (!leader || (leader->block->is_gone && !copy->block->is_gone)))
            leader = copy;
    return leader ?: loop->copies.items;
}

const char *outcome_words(const SourceLoop *loop) {
    bool is_unrolled = loop->outcome == OUTCOME_GONE && loop->samples > 0 &&
                       remarks_have(leading_copy(loop)->block->remarks, REMARK_FULLY_UNROLLED);
    return is_unrolled ? "unrolled completely" : outcome_names[loop->outcome];
}

const char *loop_lanes(const SourceLoop *loop) {
    const Remark *length = remarks_find(leading_copy(loop)->block->remarks, REMARK_VECTOR_LENGTH);
    return length && length->arguments.count > 0 ? length->arguments.items[0] : NULL;
}

unsigned spare_samples(const SourceLoop *loop) {
    unsigned samples = 0;
    vec_each (copy, loop->copies)
        samples += copy.is_spare ? code_samples(&copy.block->code) : 0;
    return samples;
}

TallyVec loop_calls(Arena *arena, const SourceLoop *loop) {
    TallyVec calls = {0};
    vec_each (copy, loop->copies)
        vec_each (call, copy.block->code.calls)
            tally_add(arena, &calls, call.name, call.samples);
    tallies_sort(calls);
    return calls;
}

static unsigned nest_samples(const ReportBlock *block) {
    unsigned samples = code_samples(&block->code);
    vec_each (child, block->children)
        samples += nest_samples(child);
    return samples;
}

/* The speedup is the remark's last argument. */
static double speedup_of(const Remark *advice) {
    return advice->arguments.count > 0 ? strtod(vec_last(advice->arguments), NULL) : 0;
}

/* By Amdahl's law, over all the copies that the advice was given on. */
static Advice own_advice(const Project *project, const SourceLoop *loop) {
    Advice advice = {.loop = loop};
    double saved = 0;
    vec_each (copy, loop->copies) {
        const Remark *remark = remarks_find(copy.block->remarks, REMARK_CHECKED_ADVICE)
                                   ?: remarks_find(copy.block->remarks, REMARK_ADVICE);
        if (!remark || copy.is_spare || !(speedup_of(remark) > 1))
            continue;
        advice.remark = advice.remark ?: remark;
        saved += nest_samples(copy.block) * (1 - 1 / speedup_of(remark));
    }
    if (saved > 0 && saved < project->profile.samples)
        advice.gain = 1 / (1 - saved / project->profile.samples);
    return advice;
}

Advice best_advice(const Project *project, const SourceLoop *loop) {
    Advice best = own_advice(project, loop);
    const ReportBlock *block = leading_copy(loop)->block;
    for (const ReportBlock *outer = block; (outer = map_get(&project->parent_of, outer));) {
        const SourceLoop *around = map_get(&project->loop_of, outer);
        Advice other = around ? own_advice(project, around) : (Advice){0};
        best = other.gain > best.gain ? other : best;
    }
    best.remark = best.remark ?: remarks_find(block->remarks, REMARK_ADVICE);
    return best;
}
