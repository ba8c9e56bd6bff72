#include "formats/report.h"

#include "support/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int compare_numbers(unsigned a, unsigned b) {
    return (a > b) - (a < b);
}

int compare_places(SourcePlace a, SourcePlace b) {
    return strcmp(a.file ?: "", b.file ?: "")
               ?: compare_numbers(a.line, b.line) ?: compare_numbers(a.column, b.column);
}

const Remark *remarks_find(RemarkVec remarks, RemarkId id) {
    for (unsigned i = 0; i < remarks.count; i++)
        if (remarks.items[i].number == remark_table[id].number)
            return &remarks.items[i];
    return NULL;
}

bool remarks_have(RemarkVec remarks, RemarkId id) {
    return remarks_find(remarks, id);
}

void tally_add(Arena *arena, TallyVec *tallies, const char *name, unsigned samples) {
    unsigned i = 0;
    while (i < tallies->count && !string_equals(tallies->items[i].name, name))
        i++;
    if (i == tallies->count)
        vec_push(arena, tallies, (Tally){arena_strdup(arena, name), 0});
    tallies->items[i].samples += samples;
}

static int compare_tallies(const void *a, const void *b) {
    const Tally *first = a, *second = b;
    return compare_numbers(second->samples, first->samples) ?: strcmp(first->name, second->name);
}

void tallies_sort(TallyVec tallies) {
    if (tallies.count > 0)
        qsort(tallies.items, tallies.count, sizeof(Tally), compare_tallies);
}

unsigned code_samples(const Code *code) {
    unsigned samples = code->samples;
    vec_each (call, code->calls)
        samples += call.samples;
    return samples;
}

bool is_spare_block(const ReportBlock *block) {
    return remarks_have(block->origins, REMARK_FROM_VECTOR_REMAINDER) ||
           remarks_have(block->origins, REMARK_FROM_UNROLL_REMAINDER) ||
           remarks_have(block->origins, REMARK_FROM_TINY_SIZES) ||
           remarks_have(block->remarks, REMARK_FALLBACK);
}

const char *source_fingerprint(Arena *arena, const char *contents) {
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (const char *at = skip_byte_order_mark(contents); *at; at++)
        if (*at != '\r')
            hash = (hash ^ (unsigned char)*at) * 0x100000001b3;
    return arena_format(arena, "%016" PRIx64, hash);
}

const char *newer_version_problem(Arena *arena, unsigned version, unsigned known) {
    return arena_format(
        arena, "it has version %u, newer than the version %u that this Weft reads; upgrade Weft",
        version, known);
}
