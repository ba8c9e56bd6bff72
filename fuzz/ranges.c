/* A range file. The input is its text. */
#include "fuzz.h"
#include "precision/profile/range_file.h"

#include <math.h>
#include <string.h>

void fuzz(Arena *arena, const Text *input) {
    RangeFile file = range_file_parse(arena, text_string(input), input->length);
    if (file.error) {
        assert(file.error_line >= 1 && file.error_line <= input->length + 1);
        return;
    }
    vec_each (section, file.sections) {
        assert(*section->name && !strchr(section->name, '/'));
        vec_each (entry, section->entries) {
            assert(entry.kind < RANGE_KIND_COUNT && *entry.name && entry.line > section->line);
            assert(entry.lo <= entry.hi);
            assert(entry.least >= 0 && entry.least <= fmax(fabs(entry.lo), fabs(entry.hi)));
        }
    }
}
