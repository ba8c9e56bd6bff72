/* The tracker follows loops through LLVM's passes, which know nothing of reports. Only report/ uses
 * this header.
 *
 * It remembers each function's loops. After a pass that may have changed them, it takes a census:
 * it finds the loops that are there now, and tells by the marks on their blocks and by their source
 * locations which old loop each one is, or is a copy of. The pass's name and remarks then say why.
 *
 *     tracker.c          when a census is due
 *     intake.c           the first look at a function
 *     census.c           which loop is which
 *     endings.c          why a loop is gone, if no pass has said
 *     llvm_passes.c      what each of LLVM's passes means by its copies and losses
 *     llvm_vectorizer.c  the same for LLVM's vectorizer
 *     inlining.c         reports that follow their loops into callers */
#pragma once

#include "report/emit.h"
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

typedef struct PassHandler PassHandler;
typedef struct Vectorizing Vectorizing;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    const TrackerSettings *settings;
    Sources sources;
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
FoundLoop *loop_around(const Census *census, LLVMBasicBlockRef block);

/* Whether a remark says why the loop no longer exists; and one for each lost loop that has none. */
bool has_ending(Report *report);
void give_endings(const Census *census);

struct PassHandler {
    const char *pass;
    bool keeps_loops; /* it never adds or removes one, so that no census is needed */
    void (*before)(Tracker *tracker, const PassRun *run);
    void (*hear)(Tracker *tracker, const LlvmRemark *remark);
    void (*after)(Tracker *tracker, const PassRun *run, bool has_changed);
    void (*explain)(Census *census);
};

/* Null for a pass of which the tracker knows nothing special. */
const PassHandler *handler_for(const char *pass);
extern const PassHandler vectorizer_handler;
void hear_inlining(Tracker *tracker, const LlvmRemark *remark);

/* Adds the remark to `tracker->heard`. */
void keep_remark(Tracker *tracker, const LlvmRemark *remark);
const char *remark_argument(const LlvmRemark *remark, const char *key); /* "" if absent */
