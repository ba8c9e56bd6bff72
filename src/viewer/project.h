/* The reports of a whole build, arranged by source file and source loop. */
#pragma once

#include "viewer/program.h"

/* From worst to best. */
typedef enum {
    OUTCOME_SCALAR,
    OUTCOME_PARTLY, /* some copies of a source loop are vectorized, and some are scalar */
    OUTCOME_AROUND, /* it holds a vectorized loop */
    OUTCOME_WITHIN, /* it runs in the lanes of a loop around it */
    OUTCOME_GONE,   /* unrolled, replaced or deleted */
    OUTCOME_VECTORIZED,
    OUTCOME_COUNT
} Outcome;

extern const char *const outcome_names[OUTCOME_COUNT];

/* Never OUTCOME_PARTLY. */
Outcome block_outcome(const ReportBlock *block);

typedef struct {
    const ReportBlock *block;
    const ReportFunction *function;
    bool is_spare; /* itself, or by a loop around it */
} LoopCopy;

typedef struct SourceView SourceView;

typedef struct {
    const SourceView *file;
    unsigned line, column;
    const char *function, *excerpt; /* neither is null */
    Outcome outcome;
    unsigned samples;     /* of a profile: its own and those of its calls, but not of inner loops */
    VEC(LoopCopy) copies; /* the hottest first */
} SourceLoop;
typedef VEC(SourceLoop *) SourceLoopVec;

struct SourceView {
    ReportSource identity;
    const char *title; /* its path, from the current folder if it is below that */
    unsigned index;
    SourceLoopVec loops; /* in order */
    VEC(const ReportFunction *) functions;
};

typedef struct {
    Arena *arena;
    ReportUnitVec units;
    VEC(SourceView *) files; /* by title */
    Map file_of;             /* ReportBlock or ReportFunction to SourceView */
    Map parent_of, loop_of;  /* ReportBlock to the one around it, and to its SourceLoop */
    ProgramVec programs;
    RunProfile profile;
} Project;

/* Reads JSON reports, all of those in folders, those embedded in programs, and a saved profile.
 * Returns null, or what is wrong. */
const char *project_load(Arena *arena, StringVec paths, Project *project);

Project project_of_run(Arena *arena, ProgramVec programs, RunProfile profile);

/* The first refusal of any copy that counts, or null. */
const Remark *loop_refusal(const SourceLoop *loop);

/* The source that a report was made from. `lines` is empty if that is not to be had, and `notice`
 * tells of a file that has moved or changed. */
typedef struct {
    StringVec lines;
    const char *notice;
} SourceText;

/* `root` is another folder to look in, or null. */
SourceText source_text(Arena *arena, const SourceView *file, const char *root);
