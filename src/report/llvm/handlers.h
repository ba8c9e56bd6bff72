/* What single passes of LLVM's mean by their copies, losses and remarks. */
#pragma once

#include "report/track/tracker.h"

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
