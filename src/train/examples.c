#include "train/examples.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Examples *all;
    json_t *profiles, *modules; /* of the dump being read: a number for each name */
    StringVec profile_names;
    unsigned rows;
} Intake;

static unsigned number_for(json_t *numbers, const char *name) {
    if (!json_object_get(numbers, name))
        json_object_set_new_nocheck(numbers, name,
                                    json_integer((json_int_t)json_object_size(numbers)));
    return (unsigned)json_integer_value(json_object_get(numbers, name));
}

static void take_row(void *context, const DumpRow *row) {
    Intake *intake = context;
    Examples *all = intake->all;
    intake->rows++;
    if (row->count == 0)
        return;
    unsigned profile = number_for(intake->profiles, row->profile);
    if (profile == intake->profile_names.count)
        vec_push(intake->arena, &intake->profile_names, arena_strdup(intake->arena, row->profile));
    vec_push(intake->arena, &all->features, row->features);
    vec_push(intake->arena, &all->examples,
             (Example){(double)row->count, row->measured, row->llvm, all->programs.count + profile,
                       all->module_count + number_for(intake->modules, row->module)});
}

const char *examples_read(Arena *arena, StringVec paths, Examples *all) {
    vec_each (path, paths) {
        Intake intake = {arena, all, json_object(), .modules = json_object()};
        const char *problem = dump_read(arena, path, take_row, &intake);
        all->module_count += json_object_size(intake.modules);
        json_decref(intake.profiles);
        json_decref(intake.modules);
        if (problem)
            return problem;
        if (intake.rows == 0)
            return arena_format(arena, "%s: the dump has no rows", path);
        if (intake.profile_names.count == 0)
            return arena_format(arena,
                                "%s: no branch in the dump ever ran; name a profile in "
                                "INTEL_MLPGO_USE when dumping",
                                path);
        vec_each (profile, intake.profile_names)
            vec_push(arena, &all->programs,
                     intake.profile_names.count == 1 ? basename(path) : profile);
    }
    return NULL;
}

enum { BY_LLVM, BY_MODEL, AT_BEST, GUESS_COUNT };

typedef struct {
    double runs, misses[GUESS_COUNT];
} Score;

/* A guess of one half is half missed. */
static double miss_rate(double guess, double measured) {
    return guess > 0.5 ? 1 - measured : guess < 0.5 ? measured : 0.5;
}

static void print_row(Arena *arena, const char *name, Score score, double ratio) {
    printf("%-32s", string_printable(arena, name));
    for (unsigned guess = 0; guess < GUESS_COUNT; guess++)
        printf(" %6.1f%%", 100 * score.misses[guess] / score.runs);
    printf(isfinite(ratio) ? " %11.3f\n" : "           -\n", ratio);
}

void print_miss_rates(Arena *arena, const Examples *all, const float *chances) {
    Score *scores = NEW_ARRAY(arena, Score, all->programs.count);
    vec_each (example, all->examples) {
        if (all->features.items[example_index].cases > 0)
            continue;
        const double guesses[] = {example.llvm, chances[example_index], example.measured};
        Score *score = &scores[example.program];
        score->runs += example.count;
        for (unsigned guess = 0; guess < GUESS_COUNT; guess++)
            score->misses[guess] += example.count * miss_rate(guesses[guess], example.measured);
    }

    printf("%-32s %7s %7s %7s %11s\n", "miss rate", "LLVM", "model", "best", "model/LLVM");
    Score mean = {0};
    double ratio_sum = 0;
    unsigned ratios = 0, losses = 0;
    vec_each (name, all->programs) {
        Score score = scores[name_index];
        if (score.runs == 0)
            continue;
        double ratio = score.misses[BY_MODEL] / score.misses[BY_LLVM];
        print_row(arena, name, score, ratio);
        mean.runs++;
        for (unsigned guess = 0; guess < GUESS_COUNT; guess++)
            mean.misses[guess] += score.misses[guess] / score.runs;
        ratio_sum += isfinite(ratio) ? ratio : 0;
        ratios += isfinite(ratio) ? 1 : 0;
        losses += score.misses[BY_MODEL] > score.misses[BY_LLVM];
    }
    if (mean.runs == 0) {
        puts("No two-way branch ran.");
        return;
    }
    print_row(arena, "mean", mean, ratio_sum / ratios);
    printf("The model is worse than LLVM's heuristics on %u of %.0f.\n", losses, mean.runs);
}
