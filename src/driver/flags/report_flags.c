/* The -qopt-report family. Any one of them turns the report on, and all but -qopt-report-embed
 * ask for it as a file. */
#include "driver/flags/flags.h"
#include "formats/report.h"
#include "options/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *level_named(const char *word, const char *value) {
    /* Classic Intel compilers go up to 5, and old makefiles still ask for that. */
    static const char *const spellings[][6] = {
        {"none", "0"}, {"low", "1", "min"}, {"medium", "2", "med"}, {"high", "3", "max", "4", "5"}};
    for (unsigned level = 0; level < COUNT_OF(spellings); level++)
        for (const char *const *spelling = spellings[level]; *spelling; spelling++)
            if (string_equals(value, *spelling))
                return spellings[level][0];
    driver_fail("invalid value '%s' in '%s': expected 0 to 3, low, medium or high", value, word);
}

static _Noreturn void list_phases(void) {
    puts("Phases for -qopt-report-phase=, besides `all`:");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        printf("  %s\n", phase_names[phase]);
    exit(0);
}

bool take_report_flag(Invocation *invocation, const char *word) {
    const char *rest = string_after(word, "-qopt-report");
    if (!rest || string_equals(rest, "-embed"))
        return false;
    invocation->report_level = invocation->report_level ?: "medium";
    if (*rest != '-') {
        invocation->report_level = *rest ? level_named(word, rest + (*rest == '=')) : "medium";
    } else if (string_equals(rest, "-stdout")) {
        set_option(invocation, "weft-report-file", "stdout");
    } else if (string_equals(rest, "-phase")) {
        set_option(invocation, "weft-report-phase", "all");
    } else if (string_equals(rest, "-help")) {
        list_phases();
    } else if (string_after(rest, "-annotate")) {
        driver_warn("'%s' is ignored; use -qopt-report-format=json, then `weft report source` or "
                    "`weft report html`",
                    word);
    } else if (!string_equals(rest, "-per-object")) {
        const char *value;
        if (!option_for_flag(word, &value))
            driver_fail("unknown flag '%s'; --help lists the report's flags", word);
        if (!*value)
            driver_fail("'%s' needs a value", word);
        return false;
    }
    return true;
}

/* Only the machine emitter knows about spills, but it prints nothing unless code is generated. */
static const char *emitter_for(const Job *job, const Selection *selection) {
    bool wants_machine_facts =
        options()->report_embeds || (options()->report_level == 3 && selection->phases[PHASE_CG]);
    return wants_machine_facts && !job->writes_ir ? "mir" : "ir";
}

/* A link's report is written in parts, so the parts from the last link have to go first. */
static void forget_last_link(Arena *arena, const char *output) {
    ReportFormat format = options()->report_format;
    const char *path = options()->report_file;
    path = path ?: report_path_in_folder_of(arena, output, LINK_REPORT_NAME, format);
    if (!report_file_forget(arena, path, format, output))
        driver_fail("cannot write the report '%s': %s", path, strerror(errno));
}

void finish_report_flags(Invocation *invocation) {
    Arena *arena = invocation->arena;
    const Job *job = &invocation->job;
    const Options *chosen = options();
    if (!invocation->report_level && !chosen->report_embeds)
        return;
    Selection selection;
    const char *problem =
        selection_parse(arena, &selection, chosen->report_phases, chosen->report_routines,
                        chosen->report_filter, chosen->report_show);
    if (problem)
        driver_fail("%s", problem);
    set_option(invocation, "intel-opt-report", invocation->report_level ?: "medium");
    if (chosen->report_level == 0)
        return;

    set_option(invocation, "intel-opt-report-emitter", emitter_for(job, &selection));
    Text folders = text_new(arena);
    vec_each (folder, job->system_folders)
        text_printf(&folders, "%s:", folder);
    if (folders.length > 0)
        set_option(invocation, "weft-report-system", text_string(&folders));
    if (!invocation->report_level)
        return;

    const char *output = job->output ?: job_links(job) ? "a.out" : "-";
    set_option(invocation, "weft-report-output", output);
    set_option(invocation, "weft-report-links", job_links(job) ? "true" : "false");
    if (job_links(job) && !job->is_dry_run)
        forget_last_link(arena, output);
}
