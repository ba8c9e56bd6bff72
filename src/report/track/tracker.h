/* The tracker follows loops through LLVM's passes, which know nothing of reports. Other passes do
 * not use this header.
 *
 * It remembers each function's loops. After a pass that may have changed them, it takes a census:
 * it finds the loops that are there now, and tells by the marks on their blocks and by their source
 * locations which old loop each one is, or is a copy of. The pass's name and remarks then say why.
 * That is in report/llvm/. */
#pragma once

#include "bridge/machine.h"
#include "bridge/watch.h"
#include "report/locations.h"
#include "report/metadata.h"
#include "report/sources.h"

typedef struct {
    Report *report, *parent;  /* the parent of an outermost loop is the function */
    LLVMBasicBlockRef header; /* only to compare with: the block may be gone */
} KnownLoop;

typedef struct {
    MachineRun run;
    Report *loop; /* the innermost around it, or null */
} PlacedRun;

typedef struct {
    LLVMValueRef function;
    Report *report;
    VEC(KnownLoop) loops;  /* outer before inner, and in program order */
    uint64_t control_flow; /* a hash of it at some earlier census */
    unsigned recounted;    /* loops, over all that may_recount has allowed */
    bool is_behind;        /* some change to its loops has not been followed */
    VEC(PlacedRun) runs;   /* its machine code, if the `mir` emitter has seen that */
} KnownFunction;

/* A remark of LLVM's, kept until its pass has finished. */
typedef struct {
    Report *report;
    const char *name, *message;
    const char *expression; /* the access at its location, or null */
    unsigned line, column;
    unsigned count, lanes, interleave;
} Heard;

/* The tracker's settings. The vectorizer is on a floor above, so the pipeline brings its adviser.
 */
typedef struct {
    void (*advise)(Analyses *analyses, IrLoop *loop, Report *report);
} TrackerSettings;

typedef struct PassHandler PassHandler;
typedef struct Vectorizing Vectorizing;

typedef struct {
    Sources sources; /* first, for sources_of */
    Arena *arena;
    Analyses *analyses;
    const TrackerSettings *settings;
    unsigned mark_kind;
    bool has_started, has_run_loop_pass, is_taking_census;
    bool wants_speed; /* the pipeline is that of -O2 or higher */
    ReportStage stage;
    Map functions; /* LLVMValueRef to KnownFunction */
    Map owners;    /* the Report of a function or of a living loop, to KnownFunction */

    /* The pass that is running. Only managers nest, and those are not followed. */
    Arena *pass_arena;
    const PassHandler *handler;
    bool is_on_loop;
    Report *current_loop;
    VEC(Heard) heard;
    Map noted; /* what the handler noted before the pass */
    Vectorizing *vectorizing;
} Tracker;

/* Null when the report is off. */
Tracker *tracker_of(LLVMContextRef context);

/* Takes a function in, if it is new. */
KnownFunction *tracker_function(Tracker *tracker, LLVMValueRef function);
void intake_function(Tracker *tracker, KnownFunction *known);

/* To follow a change to one loop or one call, the whole function is looked at again. Past a limit
 * that is not done, and only what passes over the whole function do is followed. */
bool may_recount(KnownFunction *known);
bool has_too_many_changes(const KnownFunction *known);

/* A loop that is there now. */
typedef struct FoundLoop FoundLoop;
struct FoundLoop {
    IrLoop *loop;
    FoundLoop *parent;
    Report *report;
    Report *source;       /* the report that it had, or was copied from; null for a new loop */
    FoundLoop *original;  /* of a copy made within this function */
    FoundLoop *next_copy; /* chains an original and its copies */
    bool is_imported;     /* its source belongs to another function */
};

typedef struct {
    Report *report, *parent;
    bool is_replaced; /* another report tells its story */
} LostLoop;

typedef struct {
    Arena *arena;
    Tracker *tracker;
    KnownFunction *known;
    VEC(FoundLoop *) found; /* outer before inner, and in program order */
    VEC(LostLoop) lost;
    Map by_loop, by_report; /* to FoundLoop */
    Map old;                /* Report to KnownLoop, until the census is closed */
} Census;

/* Between these two, the IR's loops can be looked at, and the reports amended. Closing gives a
 * verdict to each lost loop that has none, and renews the marks. */
Census census_open(Tracker *tracker, KnownFunction *known);
void census_close(Census *census);

/* Says of each copy and each new loop that has no origin yet that `maker` made it. */
void census_credit(Census *census, const char *maker);

/* The report of the loop or function that held this loop before the pass. */
Report *old_parent(const Census *census, Report *report);

/* Whether this is the outermost loop of a nest that was copied. */
bool is_top_copy(const FoundLoop *found);

/* The innermost loop that holds the block, or null. */
static inline FoundLoop *loop_around(const Census *census, LLVMBasicBlockRef block) {
    IrLoop *loop = ir_loop_of_block(census->tracker->analyses, block);
    return loop ? map_get(&census->by_loop, loop) : NULL;
}

/* Whether a remark says why the loop no longer exists; and one for each lost loop that has none. */
bool has_ending(Report *report);
void give_endings(const Census *census);
