/* The section that holds an embedded report, alone or within an ELF file. */
#include "fuzz.h"
#include "viewer/program.h"

static void check_section(Arena *arena, EmbeddedSection section) {
    ReportUnitVec units = {0};
    CodeRangeVec ranges = {0};
    const char *problem = embedded_report_parse(arena, section, &units, &ranges);
    assert(!problem || is_printable(problem));
    vec_each (range, ranges)
        assert(range.start < range.end && range.code->number > 0);
}

void fuzz(Arena *arena, const Text *input) {
    check_section(arena, (EmbeddedSection){input->bytes, input->length, 8, false});
    check_section(arena, (EmbeddedSection){input->bytes, input->length, 4, true});

    Program program;
    if (program_read(arena, scratch_file("input", input->bytes, input->length), &program))
        return;
    vec_each (range, program.ranges)
        assert(program_range(&program, range.end - 1) == &program.ranges.items[range_index]);
}
