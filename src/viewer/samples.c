/* A sample is an event and a frame on one line, or an event and then its stack, a frame to a line:
 *
 *     PERF_RECORD_MMAP2 7/7: [0x55d0c1000(0x2000) @ 0x1000 fe:00 11 0]: r-xp /home/app
 *     cycles:u:       55d0c1234 main (/home/app)
 *     cycles:u:
 *                6f38d __ieee754_pow_fma (/usr/lib/libm.so.6)
 *                 119c main (/home/app)
 *
 * It is charged to the innermost frame that a report covers: as its own time if that is the first,
 * and else as a call. */
#include "viewer/samples.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t address, size, offset;
} Mapping;

typedef struct {
    const char *path;
    VEC(Mapping) mappings; /* in any process */
    bool is_read;
    Program program;
} MappedFile;

typedef struct {
    uint64_t address;
    const char *symbol; /* null if perf knows none */
    MappedFile *file;
} Frame;

struct Sampler {
    Arena *arena;
    RunProfile *profile;
    VEC(MappedFile *) files;
    const char *problem;

    bool is_open;                       /* the present sample has not been charged yet */
    MappedFile *first_file, *last_file; /* of its frames so far */
    Text first_symbol, last_symbol;
};

bool is_time_event(const char *name) {
    name = string_after(name, "cpu_core/") ?: string_after(name, "cpu_atom/") ?: name;
    size_t length = strcspn(name, ":/");
    static const char *const events[] = {"cycles", "cpu-cycles", "ref-cycles", "cpu-clock",
                                         "task-clock"};
    for (unsigned i = 0; i < COUNT_OF(events); i++)
        if (string_after(name, events[i]) == name + length)
            return true;
    return false;
}

Sampler *sampler_new(Arena *arena, RunProfile *profile) {
    Sampler *sampler = NEW(arena, Sampler);
    *sampler = (Sampler){.arena = arena,
                         .profile = profile,
                         .first_symbol = text_new(arena),
                         .last_symbol = text_new(arena)};
    return sampler;
}

static MappedFile *file_at(Sampler *sampler, const char *path) {
    vec_each (file, sampler->files)
        if (string_equals(file->path, path))
            return file;
    MappedFile *file = NEW(sampler->arena, MappedFile);
    file->path = arena_strdup(sampler->arena, path);
    vec_push(sampler->arena, &sampler->files, file);
    return file;
}

static void read_mapping(Sampler *sampler, const char *line) {
    const char *address = strchr(line, '['), *size = strchr(line, '('), *offset = strchr(line, '@');
    const char *rights = strstr(line, "]: ");
    const char *path = rights ? strchr(rights + strlen("]: "), ' ') : NULL;
    if (!address || !size || !offset || !path || !memchr(rights, 'x', (size_t)(path - rights)))
        return;
    Mapping mapping = {strtoull(address + 1, NULL, 16), strtoull(size + 1, NULL, 16),
                       strtoull(offset + 1, NULL, 16)};
    MappedFile *file = file_at(sampler, path + 1);
    vec_push(sampler->arena, &file->mappings, mapping);
}

/* Both the symbol and the path may hold blanks and brackets. */
static bool parse_frame(Sampler *sampler, char *text, Frame *frame) {
    char *symbol;
    frame->address = strtoull(text, &symbol, 16);
    char *path = strstr(symbol, " (/") ?: strstr(symbol, " ([") ?: strstr(symbol, " (");
    char *end = path ? strrchr(path, ')') : NULL;
    if (symbol == text || !end)
        return false;
    *path = *end = '\0';
    symbol[strcspn(symbol, "@")] = '\0';
    symbol += strspn(symbol, " ");
    frame->symbol = *symbol && !string_equals(symbol, "[unknown]") ? symbol : NULL;
    frame->file = file_at(sampler, path + strlen(" ("));
    return true;
}

/* In a stack, today's perf prints offsets in the file. Older ones print addresses throughout. */
static uint64_t offset_of(Frame frame, bool is_in_stack) {
    vec_each_reversed (mapping, frame.file->mappings)
        if (is_in_stack && frame.address - mapping.offset < mapping.size)
            return frame.address;
    vec_each_reversed (mapping, frame.file->mappings)
        if (frame.address - mapping.address < mapping.size)
            return frame.address - mapping.address + mapping.offset;
    return UINT64_MAX;
}

static Program *program_of(Sampler *sampler, MappedFile *file) {
    if (!file->is_read && is_elf_file(file->path)) {
        const char *problem = program_read(sampler->arena, file->path, &file->program);
        if (problem && !sampler->problem)
            sampler->problem = arena_format(sampler->arena, "cannot read '%s': %s",
                                            string_printable(sampler->arena, file->path), problem);
    }
    file->is_read = true;
    return &file->program;
}

static bool is_kernel(const MappedFile *file) {
    return string_after(file->path, "[kernel");
}

/* Frames of the kernel's are many, and none of the user's business. */
static const char *name_of(const MappedFile *file, const Text *symbol) {
    return is_kernel(file)  ? "the kernel"
           : symbol->length ? text_string(symbol)
                            : basename(file->path);
}

static void charge_call(Sampler *sampler, const CodeRange *range) {
    const char *name = is_kernel(sampler->last_file) || !range->callee
                           ? name_of(sampler->last_file, &sampler->last_symbol)
                           : range->callee;
    tally_add(sampler->arena, &range->code->calls, name, 1);
}

static void charge_elsewhere(Sampler *sampler) {
    Arena *scratch = arena_new();
    const MappedFile *file = sampler->first_file;
    const char *name = !file ? "[unknown]" : name_of(file, &sampler->first_symbol);
    if (file && !is_kernel(file) && sampler->first_symbol.length > 0)
        name = arena_format(scratch, "%s (%s)", name, basename(file->path));
    tally_add(sampler->arena, &sampler->profile->elsewhere, name, 1);
    arena_free(scratch);
}

static void close_sample(Sampler *sampler) {
    if (sampler->is_open)
        charge_elsewhere(sampler);
    sampler->is_open = false;
}

static void set_text(Text *text, const char *string) {
    text->length = 0;
    text_append(text, string ?: "");
}

static void read_frame(Sampler *sampler, char *text, bool is_in_stack) {
    Frame frame;
    if (!sampler->is_open || !parse_frame(sampler, text, &frame))
        return;
    Program *program = program_of(sampler, frame.file);
    uint64_t address = program_address(program, offset_of(frame, is_in_stack));
    /* A caller's address may be that of the instruction after the call. */
    bool is_caller = sampler->first_file && !is_kernel(sampler->last_file);
    const CodeRange *range = address ? program_range(program, address - is_caller) : NULL;
    if (range && sampler->first_file) {
        charge_call(sampler, range);
    } else if (range) {
        range->code->samples++;
        program_count_sample(sampler->arena, program, address);
    } else if (!sampler->first_file) {
        sampler->first_file = frame.file;
        set_text(&sampler->first_symbol, frame.symbol);
    }
    sampler->is_open = !range;
    sampler->last_file = frame.file;
    set_text(&sampler->last_symbol, frame.symbol);
}

void sampler_read_line(void *state, char *line) {
    Sampler *sampler = state;
    if (*line == '\t') {
        read_frame(sampler, line, true);
        return;
    }
    close_sample(sampler);
    line += strspn(line, " ");
    if (string_after(line, "PERF_RECORD_MMAP")) {
        read_mapping(sampler, line);
    } else if (is_time_event(line)) {
        sampler->profile->samples++;
        sampler->is_open = true;
        sampler->first_file = NULL;
        read_frame(sampler, line + strcspn(line, " "), false);
    }
}

const char *sampler_finish(Sampler *sampler, ProgramVec *programs) {
    close_sample(sampler);
    vec_each (file, sampler->files)
        if (file->program.units.count > 0)
            vec_push(sampler->arena, programs, &file->program);
    return sampler->problem;
}
