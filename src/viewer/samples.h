/* From what `perf script` prints to the loops that the time went to. */
#pragma once

#include "viewer/program.h"

/* The lines must have been printed with these words. */
#define PERF_SCRIPT_WORDS                                                                          \
    "--fields=event,ip,sym,dso", "--show-mmap-events", "--no-inline", "--max-stack=32"

typedef struct Sampler Sampler;

/* Only the samples of the events that measure time count. */
bool is_time_event(const char *name);

Sampler *sampler_new(Arena *arena, RunProfile *profile);
void sampler_read_line(void *state, char *line); /* the state is a Sampler */

/* Gives the programs with a report that were running, their loops charged with the samples. Returns
 * null, or what is wrong with one of them. */
const char *sampler_finish(Sampler *sampler, ProgramVec *programs);
