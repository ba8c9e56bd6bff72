#include "formats/embedded_report.h"

#include "support/map.h"

#include <string.h>

typedef struct {
    Arena *arena, *scratch;
    EmbeddedSection rest;
    bool is_cut_short;
    Map owners; /* a number of the present record, to a CodeRange with no addresses */
} Reader;

/* Null past the end. */
static const char *take(Reader *reader, size_t length) {
    reader->is_cut_short |= length > reader->rest.length;
    if (reader->is_cut_short)
        return NULL;
    reader->rest.bytes += length;
    reader->rest.length -= length;
    return reader->rest.bytes - length;
}

static uint64_t take_integer(Reader *reader, unsigned size) {
    const unsigned char *bytes = (const unsigned char *)take(reader, size);
    uint64_t value = 0;
    for (unsigned i = 0; bytes && i < size; i++)
        value = value << 8 | bytes[reader->rest.is_big_endian ? i : size - 1 - i];
    return value;
}

static unsigned take_number(Reader *reader) {
    return (unsigned)take_integer(reader, sizeof(uint32_t));
}

static const void *key_of(unsigned number) {
    return (const void *)((uintptr_t)number + 1); // NOLINT(performance-no-int-to-ptr)
}

static void note_owner(Reader *reader, Code *code, bool is_loop) {
    CodeRange *owner = NEW(reader->scratch, CodeRange);
    *owner = (CodeRange){.code = code, .is_in_loop = is_loop};
    if (code->number)
        map_put(reader->scratch, &reader->owners, key_of(code->number), owner);
}

static void note_loops(Reader *reader, ReportBlockVec blocks) {
    vec_each (block, blocks) {
        note_owner(reader, &block->code, true);
        note_loops(reader, block->children);
    }
}

static const char *read_stretch(Reader *reader, const ReportUnit *unit, CodeRangeVec *ranges) {
    uint64_t address = take_integer(reader, reader->rest.address_size);
    for (unsigned rows = take_number(reader), start = 0; rows > 0; rows--) {
        unsigned end = take_number(reader), code = take_number(reader);
        unsigned callee = take_number(reader);
        const CodeRange *owner = map_get(&reader->owners, key_of(code));
        if (reader->is_cut_short)
            break;
        if (!owner || end < start || callee > unit->callees.count)
            return "its table of addresses is damaged";
        /* Linkers give code that they have dropped the address 0. */
        if (address != 0 && address + end > address + start)
            vec_push(reader->arena, ranges,
                     (CodeRange){address + start, address + end, owner->code, owner->is_in_loop,
                                 callee ? unit->callees.items[callee - 1] : NULL});
        start = end;
    }
    return NULL;
}

static const char *read_record(Reader *reader, ReportUnitVec *units, CodeRangeVec *ranges) {
    const char *magic = take(reader, sizeof EMBEDDED_MAGIC);
    if (magic && memcmp(magic, EMBEDDED_MAGIC, sizeof EMBEDDED_MAGIC) != 0)
        return "its section " EMBEDDED_SECTION " holds something else than a report";
    unsigned version = take_number(reader);
    if (version > EMBEDDED_VERSION)
        return newer_version_problem(reader->arena, version, EMBEDDED_VERSION);
    size_t length = take_number(reader);
    const char *bytes = take(reader, length);
    if (!bytes)
        return NULL;

    Text json = text_new(reader->scratch);
    text_append_bytes(&json, bytes, length);
    const char *problem = report_parse_json(reader->arena, &json, units);
    if (problem || units->count == 0)
        return problem ?: "its embedded report is empty";
    const ReportUnit *unit = vec_last(*units);
    vec_each (function, unit->functions) {
        note_owner(reader, &function->code, false);
        note_loops(reader, function->blocks);
    }
    for (unsigned left = take_number(reader); left > 0 && !reader->is_cut_short && !problem; left--)
        problem = read_stretch(reader, unit, ranges);
    return problem;
}

const char *embedded_report_parse(Arena *arena, EmbeddedSection section, ReportUnitVec *units,
                                  CodeRangeVec *ranges) {
    while (section.length > 0) {
        Reader reader = {.arena = arena, .scratch = arena_new(), .rest = section};
        const char *problem = read_record(&reader, units, ranges);
        arena_free(reader.scratch);
        if (problem || reader.is_cut_short)
            return problem ?: "its embedded report is truncated";
        section = reader.rest;
    }
    return NULL;
}
