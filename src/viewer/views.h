/* What `weft report` makes of a project. */
#pragma once

#include "viewer/project.h"

typedef struct {
    const char *source_root; /* may be null */
    bool has_color;
} ViewSettings;

typedef void View(Text *out, const Project *project, const ViewSettings *settings);
View view_summary, view_source, view_html, view_sarif;
View view_hot; /* needs a profile */

/* Returns the number of loops that have lost an optimization. */
unsigned view_diff(Text *out, const Project *old, const Project *new);

/* "file:line:column" */
void append_loop_place(Text *out, const SourceLoop *loop);
