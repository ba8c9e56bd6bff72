#include "formats/report.h"

#include "support/file.h"

#include <inttypes.h>
#include <string.h>

static int compare_numbers(unsigned a, unsigned b) {
    return (a > b) - (a < b);
}

int compare_places(SourcePlace a, SourcePlace b) {
    return strcmp(a.file ?: "", b.file ?: "")
               ?: compare_numbers(a.line, b.line) ?: compare_numbers(a.column, b.column);
}

bool remarks_have(RemarkVec remarks, RemarkId id) {
    vec_each (remark, remarks)
        if (remark.number == remark_table[id].number)
            return true;
    return false;
}

bool is_spare_block(const ReportBlock *block) {
    return remarks_have(block->origins, REMARK_FROM_VECTOR_REMAINDER) ||
           remarks_have(block->origins, REMARK_FROM_UNROLL_REMAINDER) ||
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
