/* Just enough of Fortran's syntax to find directives and the extent of loops. Blanks mean nothing
 * in fixed form, so keywords are matched without them. */
#include "driver/steps/fortran_statements.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz_$" DIGITS

/* `#line "file" 7`, or `#line 7`. */
static void read_line_marker(Arena *arena, const char *marker, Statement *next) {
    const char *open = strchr(marker, '"'), *close = strrchr(marker, '"');
    if (open && close > open)
        next->file = arena_strndup(arena, open + 1, (size_t)(close - open - 1));
    next->line = (unsigned)strtoul(close ? close + 1 : marker, NULL, 10);
}

/* Returns whether the next line continues it. */
static bool append_line(Text *text, const char *line) {
    line += strspn(line, BLANKS);
    line = string_after(line, "!$omp") ?: string_after(line, "!$") ?: line;
    line += *line == '&';
    size_t length = strlen(line);
    bool goes_on = length > 0 && line[length - 1] == '&';
    for (size_t i = 0; i < length - goes_on; i++)
        text_printf(text, "%c", tolower((unsigned char)line[i]));
    return goes_on;
}

Statements read_statements(Arena *arena, StringVec lines) {
    Statements statements = {0};
    Statement next = {.file = "", .line = 1}, open = next;
    Text text = text_new(arena);
    bool goes_on = false;
    vec_each (printed, lines) {
        const char *marker = string_after(printed, "#line");
        if (marker) {
            read_line_marker(arena, marker, &next);
            continue;
        }
        const char *line = printed;
        if (strncasecmp(line, "!$omp", strlen("!$omp")) == 0)
            line = arena_format(arena, "!$omp%s", line + strlen("!$omp"));
        if (!goes_on) {
            open =
                (Statement){NULL, string_after(line, "!$omp"), next.file, next.line, printed_index};
            text = text_new(arena);
        }
        next.line++;
        if ((goes_on = append_line(&text, line)))
            continue;
        StringVec parts = string_split(arena, text_string(&text), ';');
        vec_each (part, parts) {
            open.text = part + strspn(part, BLANKS);
            if (*open.text && *open.text != '!')
                vec_push(arena, &statements, open);
        }
    }
    return statements;
}

bool mentions(const char *text, const char *name) {
    while (*text) {
        size_t length = strspn(text, NAME_LETTERS);
        if (length == strlen(name) && string_after(text, name))
            return true;
        text += length ?: 1;
    }
    return false;
}

/* With no blanks, label or construct name. */
static const char *bare(Arena *arena, const Statement *statement) {
    Text text = text_new(arena);
    for (const char *at = statement->text + strspn(statement->text, DIGITS); *at; at++)
        text_append_bytes(&text, at, !strchr(BLANKS, *at));
    const char *start = text_string(&text), *end = start + strspn(start, NAME_LETTERS);
    return end[0] == ':' && end[1] != ':' ? end + 1 : start;
}

static bool has_outside_parentheses(const char *text, char wanted) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        if (depth == 0 && *text == wanted)
            return true;
    }
    return false;
}

typedef struct {
    bool is_loop;
    unsigned long label;  /* of its last statement, or 0 */
    const char *variable; /* or null */
} Do;

static Do read_do(Arena *arena, const Statement *statement) {
    const char *rest = statement->is_directive ? NULL : string_after(bare(arena, statement), "do");
    if (!rest)
        return (Do){0};
    Do loop = {.label = strtoul(rest, NULL, 10)};
    rest += strspn(rest, DIGITS ",");
    size_t length = strspn(rest, NAME_LETTERS);
    if (rest[length] == '=' && has_outside_parentheses(rest, ','))
        loop.variable = arena_strndup(arena, rest, length);
    loop.is_loop = loop.variable || (!has_outside_parentheses(rest, '=') &&
                                     (!*rest || is_one_of(rest, "while(* concurrent(*")));
    return loop;
}

const char *do_variable(Arena *arena, const Statement *statement) {
    return read_do(arena, statement).variable;
}

static bool is_like(Arena *arena, const Statement *statement, const char *pattern) {
    const char *text = bare(arena, statement);
    return !statement->is_directive && !has_outside_parentheses(text, '=') &&
           fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

/* The nearest end of a procedure that is no interface body, going by `step`. */
static int find_end_of_procedure(Arena *arena, Statements statements, int at, int step) {
    for (int interfaces = 0; at >= 0 && at < (int)statements.count; at += step) {
        const Statement *statement = &statements.items[at];
        interfaces += is_like(arena, statement, "?(abstract)interface*") -
                      is_like(arena, statement, "endinterface*");
        if (interfaces == 0 &&
            is_like(arena, statement, "end?(subroutine*|function*|program*|procedure*|module*)"))
            break;
        /* What precedes `contains` is a host. What follows can see the variable. */
        if (is_like(arena, statement, "contains"))
            return step < 0 ? at : (int)statements.count;
    }
    return at;
}

bool may_use_do_variable(Arena *arena, Statements statements, unsigned loop) {
    const char *name = do_variable(arena, &statements.items[loop]);
    int start = find_end_of_procedure(arena, statements, (int)loop, -1);
    int end = find_end_of_procedure(arena, statements, (int)loop, 1);
    bool is_declared = false, may_be_foreign = false;
    for (int at = 0; at <= start; at++)
        may_be_foreign |= is_like(arena, &statements.items[at], "contains");
    VEC(Do) open = {0};
    for (int at = start + 1; at < end; at++) {
        const Statement *statement = &statements.items[at];
        bool is_counting = false;
        vec_each (around, open)
            is_counting |= around.variable && string_equals(around.variable, name);
        Do inner = read_do(arena, statement);
        const char *text = inner.variable ? strchr(statement->text, '=') : statement->text;
        if (!is_counting && !statement->is_directive && mentions(text, name)) {
            if (!is_like(arena, statement, "integer!(*function*)"))
                return true;
            is_declared = true;
        }
        may_be_foreign |= is_like(arena, statement, "use*");

        unsigned long label = strtoul(statement->text, NULL, 10);
        if (inner.is_loop)
            vec_push(arena, &open, inner);
        else if (open.count > 0 && !vec_last(open).label && is_like(arena, statement, "enddo*"))
            open.count--;
        while (label && open.count > 0 && vec_last(open).label == label)
            open.count--;
    }
    return !is_declared && may_be_foreign;
}
