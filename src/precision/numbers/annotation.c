/* A recursive-descent parser. After the first error every step fails, so callers need not check. */
#include "precision/numbers/annotation.h"

#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *text, *at;
    AnnotationError error;
} Parser;

static void fail_at(Parser *parser, const char *place, const char *message) {
    if (!parser->error.message)
        parser->error = (AnnotationError){message, (unsigned)(place - parser->text)};
}

static bool is_blank(char c) {
    return c && ((unsigned char)c <= ' ' || c == '\x7f');
}

static const char *next_token(Parser *parser) {
    while (is_blank(*parser->at))
        parser->at++;
    return parser->at;
}

static void fail(Parser *parser, const char *message) {
    fail_at(parser, next_token(parser), message);
}

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool accept(Parser *parser, const char *token) {
    const char *rest = string_after(next_token(parser), token);
    if (parser->error.message || !rest || (is_word_character(*token) && is_word_character(*rest)))
        return false;
    parser->at = rest;
    return true;
}

static void expect(Parser *parser, const char *token) {
    if (!accept(parser, token))
        fail(parser, arena_format(parser->arena, "expected '%s'", token));
}

static const char *skip_sign(const char *at) {
    return at + (*at == '+' || *at == '-');
}

static bool number_is_next(Parser *parser) {
    const char *digits = skip_sign(next_token(parser));
    return isdigit((unsigned char)digits[*digits == '.']);
}

static long parse_integer(Parser *parser) {
    char *end;
    long value = strtol(next_token(parser), &end, 0);
    if (!isdigit((unsigned char)*skip_sign(parser->at)) || is_word_character(*end) || *end == '.')
        fail(parser, "expected an integer");
    parser->at = end;
    return value;
}

static double parse_real(Parser *parser) {
    const char *start = next_token(parser);
    size_t length = strspn(start, "+-.0123456789eE");
    const char *digits = arena_strndup(parser->arena, start, length);
    char *end;
    double value = strtod(digits, &end);
    if (!number_is_next(parser))
        fail(parser, "expected a number");
    else if (!isfinite(value))
        fail(parser, "this number is too large");
    parser->at += end - digits;
    if (is_word_character(*parser->at))
        fail(parser, "a number is decimal, and takes no suffix");
    return value;
}

static const char *parse_name(Parser *parser) {
    expect(parser, "(");
    const char *start = next_token(parser);
    expect(parser, "'");
    Text name = text_new(parser->arena);
    while (!parser->error.message && *parser->at != '\'') {
        parser->at += parser->at[0] == '@' && (parser->at[1] == '\'' || parser->at[1] == '@');
        if (*parser->at)
            text_append_bytes(&name, parser->at++, 1);
        else
            fail_at(parser, start, "this string has no closing quote");
    }
    expect(parser, "'");
    expect(parser, ")");
    return text_string(&name);
}

static void parse_bounds(Parser *parser, Scalar *scalar, bool has_comma) {
    const char *start = next_token(parser);
    scalar->has_range = true;
    scalar->lo = parse_real(parser);
    if (has_comma)
        expect(parser, ",");
    scalar->hi = parse_real(parser);
    if (scalar->lo > scalar->hi)
        fail_at(parser, start, "the range is reversed: its least value comes first");
}

static double parse_error(Parser *parser) {
    const char *start = next_token(parser);
    double error = parse_real(parser);
    if (error < 0)
        fail_at(parser, start, "an error cannot be negative");
    return error;
}

static Format parse_type(Parser *parser) {
    bool is_unsigned = !accept(parser, "signed") && accept(parser, "unsigned");
    const char *start = next_token(parser);
    long width = parse_integer(parser);
    if (width < 1 || width > 64)
        fail_at(parser, start, "a type has from 1 to 64 bits");
    start = next_token(parser);
    long fraction = parse_integer(parser);
    if (fraction < -MAX_FRACTION || fraction > MAX_FRACTION)
        fail_at(parser, start,
                arena_format(parser->arena, "a type has at most %d fraction bits", MAX_FRACTION));
    return (Format){(int)width, (int)fraction, is_unsigned};
}

static void parse_scalar_item(Parser *parser, Scalar *scalar) {
    if (accept(parser, "final")) {
        scalar->is_final = true;
    } else if (accept(parser, "disabled")) {
        scalar->is_disabled = true;
    } else if (accept(parser, "range")) {
        expect(parser, "(");
        parse_bounds(parser, scalar, true);
        expect(parser, ")");
    } else if (accept(parser, "type")) {
        expect(parser, "(");
        scalar->type = parse_type(parser);
        expect(parser, ")");
    } else if (accept(parser, "error")) {
        expect(parser, "(");
        scalar->error = parse_error(parser);
        expect(parser, ")");
    } else {
        fail(parser, "expected range, type, error, disabled, final or ')'");
    }
}

/* Null if no pattern starts here. */
static Pattern *parse_pattern(Parser *parser, unsigned depth) {
    Pattern *pattern = NEW(parser->arena, Pattern);
    pattern->position = (unsigned)(next_token(parser) - parser->text);
    if (depth > MAX_PATTERN_DEPTH)
        fail(parser,
             arena_format(parser->arena, "structs nest at most %d deep", MAX_PATTERN_DEPTH));

    if (accept(parser, "scalar")) {
        pattern->kind = PATTERN_SCALAR;
        expect(parser, "(");
        while (!parser->error.message && !accept(parser, ")"))
            parse_scalar_item(parser, &pattern->scalar);
    } else if (accept(parser, "struct")) {
        pattern->kind = PATTERN_STRUCT;
        expect(parser, "[");
        do {
            const Pattern *member = parse_pattern(parser, depth + 1);
            if (!member)
                fail(parser, "expected scalar, struct or void");
            vec_push(parser->arena, &pattern->members, member);
        } while (accept(parser, ","));
        if (!accept(parser, "]"))
            fail(parser, "expected ',' or ']'");
    } else if (depth == 0 || !accept(parser, "void")) {
        return NULL;
    }
    return pattern;
}

static unsigned parse_backtracking(Parser *parser) {
    if (!accept(parser, "("))
        return UNLIMITED_BACKTRACKING;
    long depth = 0;
    if (accept(parser, "true") || accept(parser, "yes"))
        depth = UNLIMITED_BACKTRACKING;
    else if (number_is_next(parser))
        depth = parse_integer(parser);
    else if (!accept(parser, "false") && !accept(parser, "no"))
        fail(parser, "expected true, false or a depth");
    expect(parser, ")");
    return depth < 0 || depth > UNLIMITED_BACKTRACKING ? UNLIMITED_BACKTRACKING : (unsigned)depth;
}

static void parse_item(Parser *parser, Annotation *annotation) {
    const char *start = next_token(parser);
    if (accept(parser, "target") || accept(parser, "errtarget")) {
        annotation->target = parse_name(parser);
    } else if (accept(parser, "tolerance")) {
        expect(parser, "(");
        annotation->tolerance = parse_real(parser);
        if (!(annotation->tolerance > 0))
            fail_at(parser, start, "a tolerance must be above zero");
        expect(parser, ")");
    } else if (accept(parser, "bufferid")) {
        annotation->buffer = parse_name(parser);
    } else if (accept(parser, "backtracking")) {
        annotation->backtracking = parse_backtracking(parser);
    } else {
        const Pattern *pattern = parse_pattern(parser, 0);
        if (!pattern)
            fail(parser,
                 "expected scalar, struct, target, errtarget, tolerance, bufferid or backtracking");
        else if (annotation->pattern)
            fail_at(parser, start, "an annotation has only one scalar or struct");
        annotation->pattern = pattern;
    }
}

/* The form of TAFFO's early releases: [target:NAME] [no_float|force_no_float] range MIN MAX
 * [ERROR]. Returns false, having read nothing, if the text is not of that form. */
static bool parse_early_form(Parser *parser, Annotation *annotation) {
    Parser early = *parser;
    Annotation result = {0};
    const char *name = string_after(next_token(&early), "target:");
    if (name) {
        early.at = name + strcspn(name, " \t");
        result.target = arena_strndup(early.arena, name, (size_t)(early.at - name));
    }
    bool backtracks = accept(&early, "force_no_float");
    bool is_marked = backtracks || accept(&early, "no_float");
    bool has_range = accept(&early, "range") && number_is_next(&early);
    if (!is_marked && !has_range)
        return false;

    Pattern *pattern = NEW(early.arena, Pattern);
    pattern->kind = PATTERN_SCALAR;
    if (has_range)
        parse_bounds(&early, &pattern->scalar, false);
    if (has_range && *next_token(&early))
        pattern->scalar.error = parse_error(&early);
    if (*next_token(&early))
        fail(&early, "expected the end of the annotation");
    result.pattern = pattern;
    result.backtracking = backtracks ? UNLIMITED_BACKTRACKING : 0;
    *annotation = result;
    *parser = early;
    return true;
}

/* Whether a keyword, and then `opening`, stand here. */
static bool starts(Parser parser, const char *keyword, const char *opening) {
    return accept(&parser, keyword) && accept(&parser, opening);
}

/* A string is ours if it holds a pattern, or starts with something that only we would say. */
bool is_precision_annotation(const char *text) {
    Parser parser = {.arena = arena_new(), .text = text, .at = text};
    Parser first = parser;
    bool is_ours = parse_early_form(&first, &(Annotation){0}) || starts(parser, "errtarget", "(") ||
                   starts(parser, "bufferid", "(");
    first = parser;
    is_ours |= accept(&first, "target") && accept(&first, "(") && accept(&first, "'");
    for (; !is_ours && *next_token(&parser); parser.at++) {
        bool starts_word = parser.at == text || is_blank(parser.at[-1]) || parser.at[-1] == ')';
        is_ours = starts_word && (starts(parser, "scalar", "(") || starts(parser, "struct", "["));
    }
    arena_free(parser.arena);
    return is_ours;
}

AnnotationError annotation_parse(Arena *arena, const char *text, Annotation *annotation) {
    Parser parser = {.arena = arena, .text = text, .at = text};
    *annotation = (Annotation){0};
    if (parse_early_form(&parser, annotation))
        return parser.error;
    while (!parser.error.message && *next_token(&parser))
        parse_item(&parser, annotation);
    if (!annotation->pattern)
        fail(&parser, "expected scalar(...) or struct[...]");
    if (annotation->tolerance > 0 && !annotation->target)
        fail(&parser, "a tolerance needs a target('NAME')");
    return parser.error;
}
