#include "viewer/project.h"

#include "support/file.h"

#include <ar.h>
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPORT_SUFFIX ".optrpt.json"

const char *const outcome_names[OUTCOME_COUNT] = {
    "scalar",         "partly vectorized", "around a vector loop", "within a vector loop",
    "optimized away", "vectorized"};

static bool is_vector_block(const ReportBlock *block) {
    return remarks_have(block->remarks, REMARK_VECTORIZED) ||
           remarks_have(block->remarks, REMARK_REMAINDER_VECTORIZED) ||
           remarks_have(block->remarks, REMARK_REMAINDER_MASKED);
}

static bool holds_vector_loop(const ReportBlock *block) {
    vec_each (child, block->children)
        if (is_vector_block(child) || holds_vector_loop(child))
            return true;
    return false;
}

Outcome block_outcome(const ReportBlock *block) {
    if (is_vector_block(block))
        return OUTCOME_VECTORIZED;
    if (block->is_gone)
        return remarks_have(block->remarks, REMARK_IRREDUCIBLE) ? OUTCOME_SCALAR : OUTCOME_GONE;
    if (remarks_have(block->remarks, REMARK_RUNS_IN_LANES))
        return OUTCOME_WITHIN;
    return holds_vector_loop(block) ? OUTCOME_AROUND : OUTCOME_SCALAR;
}

/* A copy that is gone costs nothing, so the living ones decide. */
static Outcome loop_outcome(const SourceLoop *loop) {
    bool has[OUTCOME_COUNT] = {false};
    vec_each (copy, loop->copies)
        has[block_outcome(copy.block)] |= !copy.is_spare;
    if (has[OUTCOME_SCALAR])
        return has[OUTCOME_VECTORIZED] ? OUTCOME_PARTLY : OUTCOME_SCALAR;
    if (has[OUTCOME_VECTORIZED])
        return OUTCOME_VECTORIZED;
    for (Outcome outcome = OUTCOME_AROUND; outcome <= OUTCOME_GONE; outcome++)
        if (has[outcome])
            return outcome;
    return block_outcome(loop->copies.items[0].block);
}

const Remark *loop_refusal(const SourceLoop *loop) {
    vec_each (copy, loop->copies)
        for (unsigned i = 0; !copy.is_spare && i < copy.block->remarks.count; i++)
            if (copy.block->remarks.items[i].kind == REMARK_IS_REFUSAL)
                return &copy.block->remarks.items[i];
    return NULL;
}

/* Reading */

static void add_program(Project *project, Program *program) {
    vec_push(project->arena, &project->programs, program);
    vec_each (unit, program->units)
        vec_push(project->arena, &project->units, unit);
}

static const char *load_program(Project *project, const char *path) {
    Program *program = NEW(project->arena, Program);
    const char *problem = program_read(project->arena, path, program);
    if (!problem && program->units.count == 0)
        return "it has no embedded report; compile and link it with -qopt-report-embed, and do not "
               "strip it";
    add_program(project, program);
    return problem;
}

static const char *load_json(Project *project, const char *path) {
    Arena *scratch = arena_new();
    Text json = text_new(scratch);
    const char *problem =
        !file_read(path, &json) ? strerror(errno)
        : strstr(text_string(&json), "\nLOOP BEGIN")
            ? "it is a text report; compile with -qopt-report-format=json"
        : string_after(text_string(&json), ARMAG)
            ? "it is an archive; give a program that is linked with it"
        : string_after(text_string(&json), "PERFILE")
            ? "it is a file of perf's; `weft profile -i` reads those"
            : profile_parse_json(project->arena, &json, &project->units, &project->profile);
    arena_free(scratch);
    return problem;
}

static const char *load_file(Project *project, const char *path) {
    const char *problem = (is_elf_file(path) ? load_program : load_json)(project, path);
    return problem ? arena_format(project->arena, "cannot read '%s': %s", path, problem) : NULL;
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_report_name(const char *name) {
    size_t length = strlen(name), suffix = strlen(REPORT_SUFFIX);
    return length >= suffix && string_equals(name + length - suffix, REPORT_SUFFIX);
}

static const char *load_folder(Project *project, const char *folder) {
    char *roots[] = {arena_strdup(project->arena, folder), NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries);
    const char *problem = NULL;
    bool has_any = false;
    for (FTSENT *entry; walk && !problem && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DNR)
            problem = arena_format(project->arena, "cannot read '%s': %s", entry->fts_path,
                                   strerror(entry->fts_errno));
        if (is_report_name(entry->fts_name) && is_regular_file(entry->fts_path)) {
            problem = load_file(project, entry->fts_path);
            has_any = true;
        }
    }
    if (walk)
        fts_close(walk);
    if (problem || has_any)
        return problem;
    return arena_format(
        project->arena,
        "there is no *" REPORT_SUFFIX " in '%s'; compile with -qopt-report-format=json", folder);
}

/* Arranging */

typedef struct {
    SourceView *file;
    LoopCopy copy;
    unsigned position;
} Sighting;

typedef struct {
    Project *project;
    const ReportUnit *unit;
    VEC(Sighting) sightings;
    const char *last_name; /* most places repeat the file before */
    SourceView *last_file;
} Arranger;

static const char *title_of(const char *path) {
    char folder[PATH_MAX];
    const char *rest = getcwd(folder, sizeof folder) ? string_after(path, folder) : NULL;
    return rest && *rest == '/' ? rest + 1 : path;
}

static SourceView *view_of(Project *project, ReportSource identity) {
    vec_each_reversed (file, project->files)
        if (string_equals(file->identity.path, identity.path) &&
            string_equals(file->identity.fingerprint ?: "", identity.fingerprint ?: ""))
            return file;
    SourceView *file = NEW(project->arena, SourceView);
    file->identity = identity;
    file->title = title_of(identity.path);
    vec_push(project->arena, &project->files, file);
    return file;
}

static SourceView *file_named(Arranger *arranger, const char *name) {
    name = name ?: arranger->unit->source;
    if (arranger->last_name && string_equals(name, arranger->last_name))
        return arranger->last_file;
    ReportSource identity = {name, name, NULL};
    vec_each (source, arranger->unit->sources)
        if (string_equals(source.name, name))
            identity = source;
    arranger->last_name = name;
    return arranger->last_file = view_of(arranger->project, identity);
}

static void sight_blocks(Arranger *arranger, const ReportFunction *function, ReportBlockVec blocks,
                         bool are_spare) {
    Project *project = arranger->project;
    vec_each (block, blocks) {
        SourceView *file = file_named(arranger, block->place.file);
        LoopCopy copy = {block, function, are_spare || is_spare_block(block)};
        map_put(project->arena, &project->file_of, block, file);
        if (!block->title)
            vec_push(project->arena, &arranger->sightings,
                     (Sighting){file, copy, arranger->sightings.count});
        vec_each (child, block->children)
            map_put(project->arena, &project->parent_of, child, block);
        sight_blocks(arranger, function, block->children, copy.is_spare);
    }
}

static int compare_titles(const void *a, const void *b) {
    const SourceView *first = *(SourceView *const *)a, *second = *(SourceView *const *)b;
    return strcmp(first->title, second->title)
               ?: strcmp(first->identity.fingerprint ?: "", second->identity.fingerprint ?: "");
}

static int compare_source_loops(const Sighting *a, const Sighting *b) {
    SourcePlace first = a->copy.block->place, second = b->copy.block->place;
    first.file = second.file = NULL;
    return (int)a->file->index - (int)b->file->index ?: compare_places(first, second);
}

static int compare_sightings(const void *a, const void *b) {
    const Sighting *first = a, *second = b;
    unsigned heat = code_samples(&first->copy.block->code),
             other = code_samples(&second->copy.block->code);
    return compare_source_loops(first, second) ?: (heat < other) - (heat > other) ?: (int)first->position - (int)second->position;
}

static void gather_loops(Project *project, Sighting *sightings, unsigned count) {
    if (count > 0)
        qsort(sightings, count, sizeof *sightings, compare_sightings);
    for (unsigned i = 0; i < count; i++) {
        SourceView *file = sightings[i].file;
        LoopCopy copy = sightings[i].copy;
        if (i == 0 || copy.block->place.line == 0 ||
            compare_source_loops(&sightings[i - 1], &sightings[i]) != 0) {
            SourceLoop *loop = NEW(project->arena, SourceLoop);
            *loop = (SourceLoop){.file = file,
                                 .line = copy.block->place.line,
                                 .column = copy.block->place.column,
                                 .function = copy.block->written_in ?: copy.function->name,
                                 .excerpt = copy.block->excerpt ?: ""};
            vec_push(project->arena, &file->loops, loop);
        }
        SourceLoop *loop = vec_last(file->loops);
        vec_push(project->arena, &loop->copies, copy);
        loop->samples += code_samples(&copy.block->code);
        map_put(project->arena, &project->loop_of, copy.block, loop);
    }
    vec_each (file, project->files)
        vec_each (loop, file->loops)
            loop->outcome = loop_outcome(loop);
}

/* Where a link has had the last word, what was said before it is out of date. */
static void arrange(Project *project) {
    bool has_link = false;
    vec_each (unit, project->units)
        has_link |= unit->stage == STAGE_LINK;

    Arranger arranger = {.project = project};
    vec_each (unit, project->units) {
        if (has_link && unit->stage == STAGE_PRELINK)
            continue;
        arranger.unit = unit;
        arranger.last_name = NULL;
        vec_each (function, unit->functions) {
            if (function->blocks.count == 0 && function->remarks.count == 0 &&
                code_samples(&function->code) == 0)
                continue;
            SourceView *file = file_named(&arranger, function->place.file);
            vec_push(project->arena, &file->functions, function);
            map_put(project->arena, &project->file_of, function, file);
            sight_blocks(&arranger, function, function->blocks, false);
        }
    }
    if (project->files.count > 0)
        qsort((void *)project->files.items, project->files.count, sizeof(SourceView *),
              compare_titles);
    vec_each (file, project->files)
        file->index = file_index;
    gather_loops(project, arranger.sightings.items, arranger.sightings.count);
}

const char *project_load(Arena *arena, StringVec paths, Project *project) {
    *project = (Project){.arena = arena};
    vec_each (path, paths) {
        struct stat status;
        bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
        const char *problem = is_folder ? load_folder(project, path) : load_file(project, path);
        if (problem)
            return problem;
    }
    arrange(project);
    return NULL;
}

Project project_of_run(Arena *arena, ProgramVec programs, RunProfile profile) {
    Project project = {.arena = arena, .profile = profile};
    vec_each (program, programs)
        add_program(&project, program);
    arrange(&project);
    return project;
}
