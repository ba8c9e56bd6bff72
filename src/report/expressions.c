#include "report/expressions.h"

#include <ctype.h>
#include <string.h>

/* Anything longer is no help in a message. */
enum { MAX_LENGTH = 80 };

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static bool is_in(char c, const char *set) {
    return c && strchr(set, c);
}

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static const char *back_over_blanks(const char *line, const char *at) {
    while (at > line && is_in(at[-1], " \t"))
        at--;
    return at;
}

static const char *skip_name(const char *at) {
    while (is_name_character(*at))
        at++;
    return at;
}

static const char *skip_brackets(const char *at) {
    int depth = 0;
    do {
        if (!*at)
            return NULL;
        depth += is_in(*at, "([") - is_in(*at, ")]");
        at++;
    } while (depth > 0);
    return at;
}

static const char *back_over_brackets(const char *line, const char *at) {
    int depth = 0;
    do {
        if (at == line)
            return NULL;
        at--;
        depth += is_in(*at, ")]") - is_in(*at, "([");
    } while (depth > 0);
    return at;
}

/* The length of the member selector that starts here. Fortran's % could be C's remainder. */
static size_t selector_length(const char *at) {
    return string_after(at, "->") || string_after(at, "::") ? 2 : *at == '.';
}

/* The end of a chain such as `*a.b[i]->c`. */
static const char *chain_end(const char *at) {
    at += strspn(at, "*");
    at = skip_name(at);
    while (at && (is_in(*at, "([") || selector_length(at)))
        at = is_in(*at, "([") ? skip_brackets(at) : skip_name(at + selector_length(at));
    return at;
}

/* The start of the chain that ends here. */
static const char *chain_start(const char *line, const char *at) {
    while (at && at > line) {
        /* Before a name, a bracket closes a cast or a statement's head. */
        if (is_in(at[-1], ")]") && !is_name_character(*at))
            at = back_over_brackets(line, at);
        else if (at - line >= 2 && selector_length(at - 2) == 2)
            at -= 2;
        else if (is_name_character(at[-1]) || at[-1] == '.')
            at--;
        else
            break;
    }
    return at;
}

static const char *cut(Arena *arena, const char *start, const char *end) {
    if (!start || !end || end <= start || end - start > MAX_LENGTH ||
        isdigit((unsigned char)*start))
        return NULL;
    return arena_strndup(arena, start, (size_t)(end - start));
}

static const char *operand_before(Arena *arena, const char *line, const char *sign) {
    const char *end = back_over_blanks(line, sign);
    if (end - line >= 2 && (string_after(end - 2, "++") || string_after(end - 2, "--")))
        sign = end - 2;
    const char *start = chain_start(line, back_over_blanks(line, sign));
    if (start && start > line && start[-1] == '*') {
        /* In `float *p = ...` the star is part of a type. */
        const char *before = back_over_blanks(line, start - 1);
        start -= before == line || !is_name_character(before[-1]);
    }
    return cut(arena, start, end);
}

static bool is_step(const char *at) {
    return string_after(at, "++") || string_after(at, "--");
}

static const char *position(const char *line, unsigned column) {
    return column >= 1 && column <= strnlen(line, column) ? line + column - 1 : NULL;
}

const char *accessed_expression(Arena *arena, const char *line, unsigned column) {
    const char *at = position(line, column);
    if (!at)
        return NULL;
    if (is_step(at) && (is_name_character(at[2]) || is_in(at[2], "*(")))
        return cut(arena, at + 2, chain_end(at + 2));
    if (is_step(at) || at[strspn(at, "+-*/%&|^<>")] == '=')
        return operand_before(arena, line, at);
    if (*at == '*' || *at == '(')
        return cut(arena, at, chain_end(at));
    if (!is_name_character(*at))
        return NULL;
    /* Two names in a row are a declaration, where OpenMP locates the loads of a loop's bounds. */
    const char *next = skip_blanks(skip_name(at));
    if (is_name_character(*next))
        return NULL;
    bool is_member = at > line && is_in(at[-1], ".>:");
    return cut(arena, is_member ? chain_start(line, at) : at, chain_end(at));
}

const char *loaded_pointer(Arena *arena, const char *line, unsigned column, bool is_variable,
                           unsigned later_subscripts) {
    const char *at = position(line, column), *whole = accessed_expression(arena, line, column);
    if (!whole || !is_name_character(*at))
        return whole;
    const char *end = skip_name(at);
    if (at > line && is_in(at[-1], ".>:"))
        return cut(arena, chain_start(line, at), end);
    while (!is_variable && selector_length(end))
        end = skip_name(end + selector_length(end));
    while (!is_variable && end && is_in(*end, "(["))
        end = skip_brackets(end);
    for (; end && later_subscripts > 0 && end[-1] == ']'; later_subscripts--)
        end = back_over_brackets(line, end);
    return cut(arena, at, end);
}

static bool is_assignment_sign(const char *line, const char *at) {
    if (*at != '=' || at[1] == '=' || at == line)
        return false;
    bool is_shift = at - line >= 2 && at[-1] == at[-2] && is_in(at[-1], "<>");
    return is_shift || !is_in(at[-1], "=!<>");
}

const char *assigned_expression(Arena *arena, const char *line, unsigned column) {
    const char *at = position(line, column);
    if (!at)
        return NULL;
    if (is_step(at) || at[strspn(at, "+-*/%&|^")] == '=')
        return at[1] == '=' && *at == '=' ? NULL : accessed_expression(arena, line, column);
    /* Flang places arithmetic at the start of its statement. */
    const char *end = is_name_character(*at) ? chain_end(at) : NULL;
    if (end && is_assignment_sign(line, skip_blanks(end)))
        return cut(arena, at, end);
    for (; at > line && !is_in(*at, ";{}"); at--) {
        if (!is_assignment_sign(line, at))
            continue;
        while (at > line && is_in(at[-1], "+-*/%&|^<>") && !is_step(at - 1 - (at - 1 > line)))
            at--;
        return operand_before(arena, line, at);
    }
    return NULL;
}

const char *name_at(Arena *arena, const char *line, unsigned column) {
    const char *at = position(line, column);
    return at && *skip_blanks(skip_name(at)) != '(' ? cut(arena, at, skip_name(at)) : NULL;
}

/* What follows the keyword, or null. */
static const char *after_keyword(const char *at, const char *keyword) {
    size_t length = strlen(keyword);
    bool is_there = at && skip_name(at) == at + length && strncasecmp(at, keyword, length) == 0;
    return is_there ? skip_blanks(at + length) : NULL;
}

bool starts_loop(const char *line, unsigned column) {
    const char *at = position(line, column);
    return after_keyword(at, "for") || after_keyword(at, "while") || after_keyword(at, "do");
}

/* Either `for (x : range)`, or three parts: one assignment, one comparison and one step. */
bool starts_counted_for(const char *line, unsigned column) {
    const char *at = after_keyword(position(line, column), "for");
    const char *end = at && *at == '(' ? skip_brackets(at) : NULL;
    static const char *const signs[] = {"=", "<>!", "+-"};
    bool has_sign[COUNT_OF(signs)] = {false};
    unsigned part = 0;
    for (at = end ? at + 1 : NULL; end && at < end - 1;
         at = is_in(*at, "([") ? skip_brackets(at) : at + 1) {
        part += *at == ';';
        if (*at == ',' || string_after(at, "&&") || string_after(at, "||") ||
            part == COUNT_OF(signs))
            return false;
        has_sign[part] |= is_in(*at, signs[part]);
    }
    return end && (part == 0 || (has_sign[0] && has_sign[1] && has_sign[2]));
}

bool starts_counted_do(const char *line, unsigned column) {
    const char *at = after_keyword(position(line, column), "do");
    return at && *skip_blanks(skip_name(at + strspn(at, "0123456789, \t"))) == '=';
}

const char *first_name_assigned(Arena *arena, const char *line, unsigned column) {
    const char *from = position(line, column), *end = from ? strchr(from, '=') : NULL;
    while (end && end > from && is_in(end[-1], " \t"))
        end--;
    const char *start = end;
    while (start && start > from && skip_name(start - 1) >= end)
        start--;
    return start != end ? cut(arena, start, end) : NULL;
}

const char *assigned_under_if(Arena *arena, const char *text) {
    const char *at = after_keyword(skip_blanks(text), "if");
    at = at && *at == '(' ? skip_brackets(at) : NULL;
    const char *start = at ? skip_blanks(at) : NULL, *end = start ? chain_end(start) : NULL;
    const char *sign = end ? skip_blanks(end) : NULL, *last = sign ? strchr(sign, ';') : NULL;
    if (!last || after_keyword(skip_blanks(last + 1), "else"))
        return NULL;
    return is_step(sign) || sign[strspn(sign, "+-*/&|^")] == '=' ? cut(arena, start, end) : NULL;
}
