/* Being run by ccache or distcc. Both take a compiler for one file, which turns a preprocessed
 * source into one object. */
#pragma once

#include "driver/core/driver.h"

typedef enum { LAUNCHER_NONE, LAUNCHER_CCACHE, LAUNCHER_DISTCC, LAUNCHER_DISTCCD } Launcher;

/* Ccache shows only when it runs the preprocessor to look for a hit. */
Launcher find_launcher(const Job *job);

bool is_stream(const char *path); /* a name for standard output or error */
bool writes_other_files(void);    /* than the object and the report */
bool writes_more_than_code(void); /* those, or a report */

void prepare_for_distcc(Invocation *invocation, Launcher launcher);

int preprocess_for_ccache(const Invocation *invocation, const char *const *command);

/* A short text that changes with anything, besides flags and sources, that can change an object. */
const char *compiler_identity(const Invocation *invocation, const char *compiler);
