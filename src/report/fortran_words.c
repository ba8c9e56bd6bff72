#include "report/fortran_words.h"

#include "bridge/alias.h"
#include "bridge/metadata.h"
#include "report/locations.h"

#include <ctype.h>
#include <string.h>

#define REMEMBERED "weft.report.reference"

enum { MAX_LINES = 20, MAX_LENGTH = 80 };

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static const char *skip_name(const char *at) {
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return at;
}

static const char *skip_brackets(const char *at) {
    int depth = 0;
    while (*at) {
        depth += (*at == '(') - (*at == ')');
        at++;
        if (depth <= 0)
            break;
    }
    return at;
}

/* The end of a reference such as `a(i)%b(j)`. */
static const char *skip_reference(const char *at) {
    at = skip_name(at);
    for (const char *next; *(next = skip_blanks(at)) == '(' || *next == '%';)
        at = *next == '(' ? skip_brackets(next) : skip_name(skip_blanks(next + 1));
    return at;
}

/* From the location on, with its continuation lines; of an `if`, only the condition. */
static const char *statement_at(Arena *arena, Sources *sources, LLVMMetadataRef location) {
    enum { FIXED_MARGIN = 5 };
    const SourceFile *file = source_of_node(sources, location_file(location));
    const char *line = source_line(file, location_line(location));
    line += strnlen(line, location_column(location) - 1);
    Text text = text_new(arena);
    for (unsigned i = 1; i <= MAX_LINES; i++) {
        size_t length = strcspn(line, "&!;");
        const char *next = source_line(file, location_line(location) + i);
        text_append_bytes(&text, line, length);
        if (line[length] == '&')
            line = skip_blanks(next) + (*skip_blanks(next) == '&');
        else if (line[length] != ';' && strspn(next, " ") == FIXED_MARGIN && next[FIXED_MARGIN] &&
                 strchr("123456789&+*$.", next[FIXED_MARGIN]))
            line = next + FIXED_MARGIN + 1;
        else
            break;
    }
    const char *start = text_string(&text);
    if (skip_name(start) != start + 2 || strncasecmp(start, "if", 2) != 0)
        return start;
    start = skip_blanks(start + 2);
    return arena_strndup(arena, start, (size_t)(skip_brackets(start) - start));
}

/* The end of what the statement assigns to, or null. */
static const char *end_of_target(const char *statement) {
    const char *end = skip_reference(statement), *sign = skip_blanks(end);
    return end > statement && sign[0] == '=' && sign[1] != '=' ? end : NULL;
}

/* As they are evaluated: subscripts before their array. */
static void list_references(Arena *arena, const char *at, const char *end, StringVec *found) {
    while (at < end) {
        if (!isalpha((unsigned char)*at)) {
            bool is_part = isdigit((unsigned char)*at) || *at == '.' || *at == '%';
            at = is_part ? skip_name(at + 1) : at + 1;
            at += is_part && *at == '.';
            continue;
        }
        const char *next = skip_reference(at);
        list_references(arena, skip_name(at), next, found);
        vec_push(arena, found, arena_strndup(arena, at, (size_t)(next - at)));
        at = next;
    }
}

static const char *alias_tag(LLVMValueRef inst) {
    LLVMMetadataRef type = md_operand(ir_type_tag(inst), 1);
    return md_text(md_operand(type, 0)) ?: "";
}

/* "dummy arg data/_QFsolveEa" is `a`. Pointers and targets have no name there. */
static const char *variable_of(LLVMValueRef inst) {
    const char *symbol = strstr(alias_tag(inst), "/_Q"),
               *name = symbol ? strrchr(symbol, 'E') : NULL;
    return name ? name + 1 : NULL;
}

static bool refers_to(const char *reference, const char *variable) {
    size_t length = strlen(variable);
    return skip_name(reference) == reference + length &&
           strncasecmp(reference, variable, length) == 0;
}

typedef VEC(LLVMValueRef) LoadVec;

static LoadVec loads_of_statement(Arena *arena, LLVMValueRef load) {
    LLVMMetadataRef location = location_of(load);
    LLVMValueRef inst = load;
    while (location_of(LLVMGetPreviousInstruction(inst)) == location)
        inst = LLVMGetPreviousInstruction(inst);
    LoadVec loads = {0};
    for (; location_of(inst) == location; inst = LLVMGetNextInstruction(inst))
        if (LLVMIsALoadInst(inst))
            vec_push(arena, &loads, inst);
    return loads;
}

/* What neither a load's tag nor the language accounts for may be a pointer or a target. */
static bool is_nameless(const char *reference, LoadVec loads) {
    static const char intrinsics[] = "abs sqrt exp log sin cos min max mod real dble int sign";
    vec_each (load, loads)
        if (variable_of(load) && refers_to(reference, variable_of(load)))
            return false;
    char name[MAX_LENGTH] = "";
    for (size_t i = 0; i + 1 < sizeof name && reference + i < skip_name(reference); i++)
        name[i] = (char)tolower((unsigned char)reference[i]);
    return !is_one_of(name, intrinsics);
}

/* The different references of the statement that the load may stand for. */
static StringVec candidates(Arena *arena, Sources *sources, LLVMValueRef load, LoadVec neighbours) {
    const char *statement = statement_at(arena, sources, location_of(load));
    const char *target = end_of_target(statement), *variable = variable_of(load);
    StringVec all = {0}, found = {0};
    list_references(arena, target ?: statement, strchr(statement, '\0'), &all);
    if (target)
        list_references(arena, skip_name(statement), target, &all);
    vec_each (reference, all) {
        bool is_new =
            variable ? refers_to(reference, variable) : is_nameless(reference, neighbours);
        vec_each (known, found)
            is_new &= strcasecmp(known, reference) != 0;
        if (is_new)
            vec_push(arena, &found, reference);
    }
    return found;
}

static unsigned remembered_kind(LLVMValueRef inst) {
    return md_kind(ir_context(inst), REMEMBERED);
}

void remember_fortran_load(Sources *sources, LLVMValueRef load) {
    const char *tag = alias_tag(load);
    if (!location_column(location_of(load)) ||
        (!variable_of(load) && !string_after(tag, "target data")))
        return;
    Arena *arena = arena_new();
    LoadVec neighbours = loads_of_statement(arena, load);
    StringVec references = candidates(arena, sources, load, neighbours);
    unsigned alike = 0, place = 0;
    vec_each (other, neighbours) {
        place = other == load ? alike : place;
        alike += string_equals(alias_tag(other), tag);
    }
    if (alike == references.count && (alike > 1 || !variable_of(load))) {
        const char *reference = references.items[place];
        LLVMMetadataRef text =
            LLVMMDStringInContext2(ir_context(load), reference, strlen(reference));
        md_attach(load, remembered_kind(load), LLVMMDNodeInContext2(ir_context(load), &text, 1));
    }
    arena_free(arena);
}

static const char *source_of_load(Arena *arena, Sources *sources, LLVMValueRef load) {
    const char *remembered = md_text(md_operand(md_attached(load, remembered_kind(load)), 0));
    const char *variable = variable_of(load);
    if (remembered || !variable || !location_column(location_of(load)))
        return remembered ?: variable;
    StringVec references = candidates(arena, sources, load, (LoadVec){0});
    return references.count == 1 ? references.items[0] : variable;
}

static const char *source_of_store(Arena *arena, Sources *sources, LLVMValueRef store) {
    if (!location_column(location_of(store)))
        return variable_of(store);
    const char *statement = statement_at(arena, sources, location_of(store));
    const char *end = end_of_target(statement);
    return end ? arena_strndup(arena, statement, (size_t)(end - statement)) : variable_of(store);
}

const char *source_of_fortran_access(Arena *arena, Sources *sources, LLVMValueRef access) {
    const char *source = LLVMIsALoadInst(access) ? source_of_load(arena, sources, access)
                                                 : source_of_store(arena, sources, access);
    return source && strlen(source) <= MAX_LENGTH ? source : variable_of(access);
}
