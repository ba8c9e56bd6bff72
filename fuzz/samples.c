/* What `perf script` prints. */
#include "viewer/samples.h"
#include "fuzz.h"
#include "viewer/views.h"

void fuzz(Arena *arena, const Text *input) {
    RunProfile profile = {.event = "cycles"};
    Sampler *sampler = sampler_new(arena, &profile);
    StringVec lines = string_lines(arena, text_string(input));
    vec_each (line, lines)
        sampler_read_line(sampler, arena_strdup(arena, line));
    ProgramVec programs = {0};
    sampler_finish(sampler, &programs);

    unsigned charged = 0;
    vec_each (tally, profile.elsewhere)
        charged += tally.samples;
    assert(charged == profile.samples || programs.count > 0);
    Project project = project_of_run(arena, programs, profile);
    Text out = text_new(arena);
    view_hot(&out, &project, &(ViewSettings){0});
    assert(is_printable(text_string(&out)));
}
