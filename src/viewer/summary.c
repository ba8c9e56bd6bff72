/* The first page: how the loops fared, and what stands in the way most often. */
#include "viewer/views.h"

#include <stdlib.h>

void append_loop_place(Text *out, const SourceLoop *loop) {
    text_append_printable(out, loop->file->title);
    text_printf(out, ":%u:%u", loop->line, loop->column);
}

typedef struct {
    unsigned number;
    SourceLoopVec loops;
} Obstacle;

static int compare_obstacles(const void *a, const void *b) {
    const Obstacle *first = a, *second = b;
    return (int)second->loops.count - (int)first->loops.count
               ?: (int)first->number - (int)second->number;
}

static void append_obstacle(Text *out, Obstacle obstacle) {
    enum { MAX_EXAMPLES = 5 };
    text_printf(out, "\n  remark #%u, on %u %s\n", obstacle.number, obstacle.loops.count,
                obstacle.loops.count == 1 ? "loop" : "loops");
    vec_each (loop, obstacle.loops) {
        if (loop_index == MAX_EXAMPLES) {
            text_printf(out, "    and %u more\n", obstacle.loops.count - MAX_EXAMPLES);
            break;
        }
        const char *text = loop_refusal(loop)->text;
        text_append(out, "    ");
        append_loop_place(out, loop);
        text_append(out, ": ");
        text_append_printable(out, string_after(text, "loop was not vectorized: ") ?: text);
        text_append(out, "\n");
    }
}

static void append_obstacles(Text *out, const Project *project) {
    VEC(Obstacle) obstacles = {0};
    vec_each (file, project->files) {
        vec_each (loop, file->loops) {
            const Remark *refusal = loop->outcome <= OUTCOME_PARTLY ? loop_refusal(loop) : NULL;
            if (!refusal)
                continue;
            unsigned i = 0;
            while (i < obstacles.count && obstacles.items[i].number != refusal->number)
                i++;
            if (i == obstacles.count)
                vec_push(out->arena, &obstacles, (Obstacle){.number = refusal->number});
            vec_push(out->arena, &obstacles.items[i].loops, loop);
        }
    }
    if (obstacles.count == 0)
        return;
    qsort(obstacles.items, obstacles.count, sizeof(Obstacle), compare_obstacles);
    text_append(out, "\nWhy loops stay scalar (`weft explain NUMBER` says more):\n");
    vec_each (obstacle, obstacles)
        append_obstacle(out, obstacle);
}

static unsigned count_outcome(const SourceView *file, Outcome outcome) {
    unsigned count = 0;
    vec_each (loop, file->loops)
        count += loop->outcome == outcome;
    return count;
}

void view_summary(Text *out, const Project *project, const ViewSettings *settings) {
    if (project->profile.event) {
        view_hot(out, project, settings);
        text_append(out, "\n");
    }
    unsigned loops = 0, files = 0;
    vec_each (file, project->files) {
        loops += file->loops.count;
        files += file->loops.count > 0;
    }
    text_printf(out, "%u source %s in %u %s\n", loops, loops == 1 ? "loop" : "loops", files,
                files == 1 ? "file" : "files");
    for (Outcome outcome = OUTCOME_COUNT; outcome-- > 0;) {
        unsigned count = 0;
        vec_each (file, project->files)
            count += count_outcome(file, outcome);
        if (count > 0)
            text_printf(out, "%7u  %s\n", count, outcome_names[outcome]);
    }

    if (loops > 0)
        text_append(out, "\n  loops  vectorized  scalar  file\n");
    vec_each (file, project->files) {
        if (file->loops.count == 0)
            continue;
        text_printf(out, "%7u %11u %7u  ", file->loops.count,
                    count_outcome(file, OUTCOME_VECTORIZED),
                    count_outcome(file, OUTCOME_SCALAR) + count_outcome(file, OUTCOME_PARTLY));
        text_append_printable(out, file->title);
        const char *notice = source_text(out->arena, file, settings->source_root).notice;
        if (notice)
            text_printf(out, " (%s)", string_printable(out->arena, notice));
        text_append(out, "\n");
    }
    append_obstacles(out, project);
}
