/* What a profile says of a source loop. Without one, all counts are zero. */
#pragma once

#include "viewer/project.h"

double percent_of_run(const Project *project, unsigned samples);

/* The loops with any samples, hottest first. */
SourceLoopVec hot_loops(const Project *project);

/* The copy that speaks for the loop: the hottest that is no remainder or fallback. */
const LoopCopy *leading_copy(const SourceLoop *loop);

/* The lanes of that copy, or null. */
const char *loop_lanes(const SourceLoop *loop);

unsigned spare_samples(const SourceLoop *loop);

/* The functions without a report that the loop calls, hottest first. */
TallyVec loop_calls(Arena *arena, const SourceLoop *loop);

typedef struct {
    const Remark *remark;   /* null if there is no advice */
    const SourceLoop *loop; /* that it was given on: the loop itself, or one around it */
    double gain;            /* how many times as fast the whole run would be; 0 if unknown */
} Advice;

Advice best_advice(const Project *project, const SourceLoop *loop);

/* The name of its outcome; but a loop that is gone and still takes time is said to be unrolled. */
const char *outcome_words(const SourceLoop *loop);
