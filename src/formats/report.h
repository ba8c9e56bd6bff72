/* A finished optimization report: what the compiler writes, and `weft report` reads. */
#pragma once

#include "formats/remarks.h"

#include <stdint.h>

typedef struct {
    const char *file; /* null when unknown */
    unsigned line, column;
} SourcePlace;

typedef struct {
    unsigned number;
    const char *text;
    StringVec arguments;
    RemarkKind kind;
    const char *phase;
} Remark;
typedef VEC(Remark) RemarkVec;

typedef struct {
    const char *name;
    unsigned samples;
} Tally;
typedef VEC(Tally) TallyVec;

/* The instructions of a loop, less those of its inner loops; or of a function, less its loops. */
typedef struct {
    unsigned number;   /* in an embedded report's table of addresses; 0 if it is in none */
    unsigned samples;  /* of a profile */
    TallyVec calls;    /* further samples, in the functions without a report that it calls */
    TallyVec assembly; /* its instructions, if they have been listed */
} Code;

/* One generated loop, one that was optimized away, or one region. */
typedef struct ReportBlock ReportBlock;
typedef VEC(ReportBlock *) ReportBlockVec;
struct ReportBlock {
    const char *title; /* null for a loop */
    SourcePlace place;
    const char *written_in;        /* the function whose source holds the loop */
    const char *excerpt;           /* its first lines, unindented, if they could be read */
    VEC(SourcePlace) inlined_into; /* call sites, innermost first */
    bool is_gone;                  /* no such loop is left in the code */
    unsigned copies;               /* identical blocks that this one stands for, itself included */
    RemarkVec origins, remarks;
    ReportBlockVec children;
    Code code;
};

typedef struct {
    const char *name, *symbol;
    StringVec instances; /* the names of identical instances of a template, merged into this one */
    SourcePlace place;
    RemarkVec remarks;
    ReportBlockVec blocks;
    Code code;
} ReportFunction;

typedef struct {
    const char *name;        /* as in places */
    const char *path;        /* where it was read */
    const char *fingerprint; /* of its contents then; null if it could not be read */
} ReportSource;

typedef enum {
    STAGE_COMPILE,
    STAGE_PRELINK, /* compiled for LTO: the linker has the last word */
    STAGE_LINK,
    STAGE_COUNT
} ReportStage;

/* The report of one module. */
typedef struct {
    const char *source, *output;
    ReportStage stage;
    unsigned level;
    VEC(ReportSource) sources;
    VEC(ReportFunction *) functions;
    StringVec callees; /* those that an embedded report's table of addresses names */
} ReportUnit;
typedef VEC(ReportUnit *) ReportUnitVec;

/* What a profile holds besides the reports of the programs that ran. */
typedef struct {
    const char *event; /* what the samples went by; null for no profile */
    unsigned samples;
    double seconds;     /* of CPU time; 0 if unknown */
    TallyVec elsewhere; /* samples that no report accounts for */
} RunProfile;

int compare_places(SourcePlace a, SourcePlace b);
bool remarks_have(RemarkVec remarks, RemarkId id);
const Remark *remarks_find(RemarkVec remarks, RemarkId id); /* or null */

void tally_add(Arena *arena, TallyVec *tallies, const char *name, unsigned samples);
void tallies_sort(TallyVec tallies);     /* the most samples first */
unsigned code_samples(const Code *code); /* with its calls */

/* A remainder or a fallback, which says nothing of how its source loop fared. */
bool is_spare_block(const ReportBlock *block);

/* Ignores a byte order mark and carriage returns, which change no line or column. */
const char *source_fingerprint(Arena *arena, const char *contents);

/* What to say of a file that a later release wrote. */
const char *newer_version_problem(Arena *arena, unsigned version, unsigned known);

/* Text: report_text.c */

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_VS } ReportFormat;

#define FUNCTION_HEADING "Begin optimization report for: "
#define EMITTER_HEADING "Global optimization report for : "

void report_append_block(Text *out, const ReportBlock *block, unsigned depth);
void report_append_function(Text *out, const ReportFunction *function, const char *heading);

/* One line for each remark, as Visual Studio reads them. */
void report_append_lines(Text *out, const ReportFunction *function);

/* JSON: report_json.c */

enum { REPORT_JSON_VERSION = 1, PROFILE_JSON_VERSION = 1 };

void report_append_json(Text *out, ReportUnitVec units);
void profile_append_json(Text *out, const RunProfile *profile, ReportUnitVec units);

/* Appends the units of a JSON report. Returns null, or what is wrong with it. */
const char *report_parse_json(Arena *arena, const Text *json, ReportUnitVec *units);

/* The same for a report or a saved profile. There may be only one profile in all. */
const char *profile_parse_json(Arena *arena, const Text *json, ReportUnitVec *units,
                               RunProfile *profile);

/* Files: report_file.c. On failure, errno says why. */

#define LINK_REPORT_NAME "ipo_out"

/* The report's file for the source or object `name`, in the folder that holds `output`. */
const char *report_path_in_folder_of(Arena *arena, const char *output, const char *name,
                                     ReportFormat format);

/* `path` may also be "stdout" or "stderr". A shared file keeps the units of other sources and
 * outputs, however many processes write to it at once. */
bool report_file_write(Arena *arena, const char *path, ReportFormat format, ReportUnit *unit,
                       bool is_shared);

/* Removes from a shared file the units that were written for this output. */
bool report_file_forget(Arena *arena, const char *path, ReportFormat format, const char *output);

/* What the user asked to see: report_selection.c */

typedef struct {
    unsigned first, last;
} LineRange;

typedef struct {
    const char *file, *routine; /* either may be null */
    VEC(LineRange) ranges;
} SourceFilter;

typedef struct {
    bool phases[PHASE_COUNT];
    StringVec routines;
    VEC(SourceFilter) filters;
    bool shows_system, shows_copies, shows_instances;
} Selection;

/* Takes the values of the four flags, each of which may be null. Returns null, or what is wrong. */
const char *selection_parse(Arena *arena, Selection *selection, const char *phases,
                            const char *routines, const char *filter, const char *show);
bool selection_has_routine(const Selection *selection, const ReportFunction *function);
bool selection_has_place(const Selection *selection, const ReportFunction *function,
                         SourcePlace place);
