/* The grammar and meaning of Intel's and GCC's loop pragmas. */
#include "directive/front/request.h"
#include "formats/loop_properties.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 64, MAX_LANES = 1024 };

const PragmaName front_pragmas[] = {
    {"", "ivdep"},       {"GCC", "ivdep"},     {"", "novector"},
    {"GCC", "novector"}, {"", "vector"},       {"", "simd"},
    {"", "loop_count"},  {"", "nofusion"},     {"", "distribute_point"},
    {"", "block_loop"},  {"", "noblock_loop"}, {NULL, NULL},
};
const char *const front_pragmas_with_macros[] = {"vector", "simd", "loop_count", "block_loop"};

typedef struct {
    Arena *arena;
    const PragmaToken *next;
    Request request;
    PragmaProblem problem;
    unsigned nesting;
} Parser;

static bool is_done(const Parser *parser) {
    return !*parser->next->text || parser->problem.message;
}

static void expected(Parser *parser, const char *what) {
    if (parser->problem.message)
        return;
    const char *text = parser->next->text;
    parser->problem.location = parser->next->location;
    parser->problem.message = *text
                                  ? arena_format(parser->arena, "expected %s, not '%s'", what, text)
                                  : arena_format(parser->arena, "expected %s", what);
}

static bool accept(Parser *parser, const char *text) {
    if (is_done(parser) || !string_equals(parser->next->text, text))
        return false;
    parser->next++;
    return true;
}

static void expect(Parser *parser, const char *text) {
    if (!accept(parser, text))
        expected(parser, arena_format(parser->arena, "'%s'", text));
}

/* Numbers. Macros often expand to a little arithmetic, so that is allowed. Values saturate at the
 * range of int32_t, which keeps every step within int64_t. */

static int64_t saturated(int64_t value) {
    return value > INT32_MAX ? INT32_MAX : value < -INT32_MAX ? -INT32_MAX : value;
}

static int64_t parse_shift(Parser *parser);

static int64_t parse_primary(Parser *parser) {
    if (parser->nesting < MAX_NESTING && accept(parser, "(")) {
        parser->nesting++;
        int64_t value = parse_shift(parser);
        parser->nesting--;
        expect(parser, ")");
        return value;
    }
    char *end;
    int64_t value = strtoll(parser->next->text, &end, 0);
    if (is_done(parser) || !isdigit((unsigned char)*parser->next->text) ||
        end[strspn(end, "uUlL")]) {
        expected(parser, "an integer");
        return 1;
    }
    parser->next++;
    return saturated(value);
}

static int64_t parse_product(Parser *parser) {
    for (int64_t value = parse_primary(parser);;) {
        if (accept(parser, "*")) {
            value = saturated(value * parse_primary(parser));
        } else if (accept(parser, "/")) {
            int64_t divisor = parse_primary(parser);
            value = divisor ? value / divisor : -1;
        } else {
            return value;
        }
    }
}

static int64_t parse_sum(Parser *parser) {
    for (int64_t value = parse_product(parser);;) {
        if (accept(parser, "+"))
            value = saturated(value + parse_product(parser));
        else if (accept(parser, "-"))
            value = saturated(value - parse_product(parser));
        else
            return value;
    }
}

static int64_t parse_shift(Parser *parser) {
    int64_t value = parse_sum(parser);
    while (accept(parser, "<<")) {
        int64_t bits = parse_sum(parser);
        value = bits < 0 ? -1 : saturated(value * (INT64_C(1) << (bits < 31 ? bits : 31)));
    }
    return value;
}

static int32_t parse_number(Parser *parser, int32_t least, int32_t most) {
    AstLocation start = parser->next->location;
    int64_t value = parse_shift(parser);
    if (value >= least && value <= most)
        return (int32_t)value;
    if (!parser->problem.message)
        parser->problem = (PragmaProblem){
            arena_format(parser->arena, "expected a number from %d to %d", least, most), start};
    return least;
}

typedef struct {
    int64_t count, sum;
    int32_t largest;
} Numbers;

/* (n, ...), =n, ... or n, ... */
static Numbers parse_numbers(Parser *parser, int32_t least, int32_t most) {
    Numbers numbers = {0};
    bool is_enclosed = !accept(parser, "=") && accept(parser, "(");
    do {
        int32_t number = parse_number(parser, least, most);
        numbers.count++;
        numbers.sum += number;
        numbers.largest = number > numbers.largest ? number : numbers.largest;
    } while (accept(parser, ","));
    if (is_enclosed)
        expect(parser, ")");
    return numbers;
}

/* Passes over what is left of a list in parentheses, up to one of the characters in `stops`. */
static void skip_until(Parser *parser, const char *stops) {
    for (int depth = 0; !is_done(parser); parser->next++) {
        const char *text = parser->next->text;
        if (depth == 0 && !text[1] && strchr(stops, *text))
            return;
        depth += (*text == '(') - (*text == ')');
    }
}

static void skip_arguments(Parser *parser) {
    if (accept(parser, "(")) {
        skip_until(parser, ")");
        expect(parser, ")");
    }
}

/* a, b[0:n], c:step) */
static void parse_variables(Parser *parser, MarkKey role) {
    do {
        const char *name = parser->next->text;
        if (is_done(parser) || isdigit((unsigned char)*name) ||
            (ispunct((unsigned char)*name) && *name != '_')) {
            expected(parser, "the name of a variable");
            return;
        }
        parser->next++;
        bool is_section = role == MARK_CARRIED && accept(parser, "[");
        vec_push(parser->arena, &parser->request.variables,
                 (NamedVariable){is_section ? MARK_POINTEE : role, NULL,
                                 arena_strdup(parser->arena, name)});
        if (is_section || accept(parser, ":"))
            skip_until(parser, ",)");
    } while (accept(parser, ","));
    expect(parser, ")");
}

/* Clauses that only steer choices which Weft makes by itself. */
static bool accept_hint(Parser *parser) {
    static const char *const hints[] = {
        "aligned",        "unaligned",        "dynamic_align",   "nodynamic_align",
        "temporal",       "noassert",         "vecremainder",    "novecremainder",
        "mask_readwrite", "nomask_readwrite", "vectorlengthfor",
    };
    for (unsigned i = 0; i < COUNT_OF(hints); i++) {
        if (accept(parser, hints[i])) {
            skip_arguments(parser);
            return true;
        }
    }
    return false;
}

static void parse_vector_clause(Parser *parser) {
    Request *request = &parser->request;
    if (accept(parser, "always")) {
        request->flags |= MARK_ALWAYS;
    } else if (accept(parser, "assert")) {
        request->flags |= MARK_INSIST;
    } else if (accept(parser, "vectorlength")) {
        request->simdlen = parse_numbers(parser, 1, MAX_LANES).largest;
    } else if (accept(parser, "nontemporal")) {
        if (accept(parser, "("))
            parse_variables(parser, MARK_STREAMED);
        else
            request->flags |= MARK_STREAM_ALL;
    } else if (!accept_hint(parser)) {
        expected(parser, "a clause such as 'always', 'aligned', 'nontemporal' or 'vectorlength'");
    }
}

static void parse_simd_clause(Parser *parser) {
    Request *request = &parser->request;
    if (accept(parser, "vectorlength")) {
        Numbers lanes = parse_numbers(parser, 1, MAX_LANES);
        request->safelen = lanes.largest;
        request->simdlen = lanes.count == 1 ? lanes.largest : 0;
    } else if (accept(parser, "reduction")) {
        expect(parser, "(");
        skip_until(parser, ":)");
        expect(parser, ":");
        parse_variables(parser, MARK_CARRIED);
        request->flags |= MARK_REORDER;
    } else if (accept(parser, "private") || accept(parser, "firstprivate") ||
               accept(parser, "lastprivate") || accept(parser, "linear")) {
        /* Unlike OpenMP's, all of these keep their value from before the loop, and after it. */
        expect(parser, "(");
        parse_variables(parser, MARK_CARRIED);
    } else if (accept(parser, "assert")) {
        request->flags |= MARK_INSIST;
    } else if (!accept_hint(parser)) {
        expected(parser, "a clause such as 'vectorlength', 'private', 'linear' or 'reduction'");
    }
}

static void parse_clauses(Parser *parser, void (*parse_clause)(Parser *)) {
    while (!is_done(parser)) {
        parse_clause(parser);
        accept(parser, ",");
    }
}

static void parse_loop_count(Parser *parser) {
    static const char *const words[] = {"avg", "max", "min"}; /* the most telling first */
    unsigned best = COUNT_OF(words);
    if (!isalpha((unsigned char)*parser->next->text)) {
        Numbers counts = parse_numbers(parser, 0, INT32_MAX);
        parser->request.typical_trips = (int32_t)(counts.sum / counts.count);
        return;
    }
    while (!is_done(parser)) {
        unsigned word = 0;
        while (word < COUNT_OF(words) && !accept(parser, words[word]))
            word++;
        if (word == COUNT_OF(words))
            expected(parser, "an integer, 'min', 'max' or 'avg'");
        accept(parser, "=");
        int32_t count = parse_number(parser, 0, INT32_MAX);
        if (word < best) {
            best = word;
            parser->request.typical_trips = count;
        }
        accept(parser, ",");
    }
}

/* (1, 3:4), as bits */
static unsigned parse_levels(Parser *parser) {
    unsigned levels = 0;
    expect(parser, "(");
    do {
        int32_t first = parse_number(parser, 1, MARK_BLOCK_LEVELS);
        int32_t last = accept(parser, ":") ? parse_number(parser, first, MARK_BLOCK_LEVELS) : first;
        levels |= (1U << last) - (1U << (first - 1));
    } while (accept(parser, ","));
    expect(parser, ")");
    return levels;
}

static void parse_block_loop(Parser *parser) {
    int32_t factor = MARK_ANY_FACTOR;
    unsigned levels = ~0U;
    for (; !is_done(parser); accept(parser, ",")) {
        if (accept(parser, "factor"))
            factor = parse_number(parser, 0, INT32_MAX) ?: 1; /* 0 too means no blocks */
        else if (accept(parser, "level"))
            levels = parse_levels(parser);
        else
            expected(parser, "'factor' or 'level'");
    }
    for (unsigned level = 0; level < MARK_BLOCK_LEVELS; level++)
        if (levels >> level & 1)
            parser->request.block_factors[level] = factor;
}

bool steers_nests(const PragmaName *name) {
    return string_equals(name->name, "nofusion") || string_equals(name->name, "distribute_point") ||
           string_equals(name->name, "block_loop") || string_equals(name->name, "noblock_loop");
}

PragmaProblem parse_loop_pragma(Arena *arena, const PragmaName *name, const PragmaToken *tokens,
                                Request *request) {
    Parser parser = {.arena = arena, .next = tokens, .request = *request};
    if (string_equals(name->name, "ivdep")) {
        parser.request.flags |= MARK_IVDEP;
    } else if (string_equals(name->name, "novector")) {
        parser.request.flags |= MARK_NEVER;
    } else if (string_equals(name->name, "loop_count")) {
        parse_loop_count(&parser);
    } else if (string_equals(name->name, "nofusion")) {
        parser.request.flags |= MARK_NO_FUSION;
    } else if (string_equals(name->name, "distribute_point")) {
        parser.request.flags |= MARK_DISTRIBUTE;
    } else if (string_equals(name->name, "block_loop")) {
        parse_block_loop(&parser);
    } else if (string_equals(name->name, "noblock_loop")) {
        for (unsigned level = 0; level < MARK_BLOCK_LEVELS; level++)
            parser.request.block_factors[level] = 1;
    } else if (string_equals(name->name, "vector")) {
        parser.request.flags |= is_done(&parser) ? MARK_ALWAYS : 0;
        parse_clauses(&parser, parse_vector_clause);
    } else {
        parser.request.safelen = SAFELEN_UNBOUNDED;
        parse_clauses(&parser, parse_simd_clause);
    }
    if (!is_done(&parser))
        expected(&parser, "the end of the line");
    if (!parser.problem.message)
        *request = parser.request;
    return parser.problem;
}
