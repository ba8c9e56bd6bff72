/* Intel's and GCC's loop pragmas. Each line of the input is one, without `#pragma`. */
#include "directive/front/request.h"
#include "fuzz.h"

#include <ctype.h>
#include <string.h>

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.' || (unsigned char)c >= 0x80;
}

/* Roughly as the preprocessor would. */
static const PragmaToken *tokens_of(Arena *arena, const char *line) {
    VEC(PragmaToken) tokens = {0};
    for (const char *at = line; *(at += strspn(at, " \t"));) {
        const char *start = at++;
        while (is_in_word(*start) ? is_in_word(*at) : *at == *start && strchr("<>&|:", *at))
            at++;
        vec_push(arena, &tokens,
                 (PragmaToken){arena_strndup(arena, start, (size_t)(at - start)), tokens.count});
    }
    vec_push(arena, &tokens, (PragmaToken){"", tokens.count});
    /* With no room to spare, ASan sees a step past the last. */
    return memcpy(NEW_ARRAY(arena, PragmaToken, tokens.count), tokens.items,
                  tokens.count * sizeof(PragmaToken));
}

static void check_pragma(Arena *arena, const PragmaName *name, const char *rest, Request *request) {
    Request before = *request;
    PragmaProblem problem = parse_loop_pragma(arena, name, tokens_of(arena, rest), request);
    if (problem.message) {
        assert(problem.location <= strlen(rest));
        assert(request->flags == before.flags && request->safelen == before.safelen &&
               request->variables.count == before.variables.count);
    }
    assert(request->safelen >= 0 && request->simdlen >= 0 && request->typical_trips >= 0);
    vec_each (variable, request->variables)
        assert(*variable.name && variable.role < MARK_KEY_COUNT);
}

void fuzz(Arena *arena, const Text *input) {
    Request request = {0};
    StringVec lines = string_lines(arena, text_string(input));
    vec_each (line, lines) {
        for (const PragmaName *name = front_pragmas; name->name; name++) {
            const char *rest = string_after(line, name->name);
            if (rest && !*name->space)
                check_pragma(arena, name, rest, &request);
        }
    }
}
