/* The flags that choose what a report shows. */
#include "formats/report.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *parse_phases(Arena *arena, Selection *selection, const char *phases) {
    StringVec names = string_split(arena, phases ?: "all", ',');
    vec_each (name, names) {
        /* Classic Intel compilers have two more, about which Weft has nothing to say. */
        bool is_known = string_equals(name, "par") || string_equals(name, "tcollect");
        for (Phase phase = 0; phase < PHASE_COUNT; phase++)
            if (string_equals(name, phase_names[phase]) || string_equals(name, "all"))
                is_known = selection->phases[phase] = true;
        if (!is_known)
            return arena_format(arena,
                                "unknown phase '%s' in '-qopt-report-phase=%s': expected cg, ipo, "
                                "loop, openmp, pgo, vec, precision or all",
                                name, phases);
    }
    return NULL;
}

static const char *parse_show(Arena *arena, Selection *selection, const char *show) {
    StringVec names = string_split(arena, show, ',');
    vec_each (name, names) {
        if (string_equals(name, "all"))
            selection->shows_system = selection->shows_copies = selection->shows_instances = true;
        else if (string_equals(name, "system"))
            selection->shows_system = true;
        else if (string_equals(name, "copies"))
            selection->shows_copies = true;
        else if (string_equals(name, "instances"))
            selection->shows_instances = true;
        else
            return arena_format(arena,
                                "unknown word '%s' in '-qopt-report-show=%s': expected system, "
                                "copies, instances or all",
                                name, show);
    }
    return NULL;
}

static bool parse_line(const char **at, unsigned *line) {
    char *end;
    unsigned long number = strtoul(*at, &end, 10);
    bool is_number = isdigit((unsigned char)**at) && number <= INT_MAX;
    *at = end;
    *line = (unsigned)number;
    return is_number;
}

/* LINE or FIRST-LAST */
static bool parse_range(const char *at, LineRange *range) {
    if (!parse_line(&at, &range->first))
        return false;
    range->last = range->first;
    const char *rest = string_after(at, "-");
    if (rest)
        return parse_line(&rest, &range->last) && !*rest && range->first <= range->last;
    return !*at;
}

/* file[,'routine'][,range]... The shell may have taken the quotes, and the file may be left out. */
static bool parse_filter(Arena *arena, SourceFilter *filter, const char *text) {
    StringVec pieces = string_split(arena, text, ',');
    vec_each (piece, pieces) {
        size_t length = strlen(piece);
        bool is_quoted = length >= 2 && piece[0] == '\'' && piece[length - 1] == '\'';
        LineRange range;
        if (parse_range(piece, &range))
            vec_push(arena, &filter->ranges, range);
        else if (piece_index == 0 && !is_quoted)
            filter->file = length > 0 ? piece : NULL;
        else if (length == 0 || isdigit((unsigned char)piece[0]) || filter->routine)
            return false;
        else
            filter->routine = is_quoted ? arena_strndup(arena, piece + 1, length - 2) : piece;
    }
    return true;
}

const char *selection_parse(Arena *arena, Selection *selection, const char *phases,
                            const char *routines, const char *filter, const char *show) {
    *selection = (Selection){.routines = string_split(arena, routines, ',')};
    StringVec texts = string_split(arena, filter, ';');
    vec_each (text, texts) {
        SourceFilter parsed = {0};
        if (!parse_filter(arena, &parsed, text))
            return arena_format(arena,
                                "invalid value '%s' in '-qopt-report-filter=%s': expected "
                                "FILE[,'ROUTINE'][,FIRST-LAST]...",
                                text, filter);
        if (*text)
            vec_push(arena, &selection->filters, parsed);
    }
    return parse_phases(arena, selection, phases) ?: parse_show(arena, selection, show);
}

static bool is_named(const ReportFunction *function, const char *part) {
    return strstr(function->name, part) || strstr(function->symbol, part);
}

bool selection_has_routine(const Selection *selection, const ReportFunction *function) {
    vec_each (part, selection->routines)
        if (*part && is_named(function, part))
            return true;
    return selection->routines.count == 0;
}

static bool ends_with_path(const char *path, const char *tail) {
    tail = string_after(tail, "./") ?: tail;
    size_t length = strlen(path), wanted = strlen(tail);
    return length >= wanted && string_equals(path + length - wanted, tail) &&
           (length == wanted || path[length - wanted - 1] == '/');
}

static bool passes(const SourceFilter *filter, const ReportFunction *function, SourcePlace place) {
    const char *file = place.file ?: "";
    if (filter->file && !ends_with_path(file, filter->file) && !ends_with_path(filter->file, file))
        return false;
    if (filter->routine && !is_named(function, filter->routine))
        return false;
    vec_each (range, filter->ranges)
        if (range.first <= place.line && place.line <= range.last)
            return true;
    return filter->ranges.count == 0;
}

bool selection_has_place(const Selection *selection, const ReportFunction *function,
                         SourcePlace place) {
    vec_each (filter, selection->filters)
        if (passes(&filter, function, place))
            return true;
    return selection->filters.count == 0;
}
