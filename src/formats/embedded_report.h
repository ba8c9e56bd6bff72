/* The report that travels in a program. docs/report-embedded.md describes it, and
 * report/machine_code.c writes it. */
#pragma once

#include "formats/report.h"

/* Tools take it for debug information: they strip it, split it off, compress it, and know that it
 * keeps no code alive. */
#define EMBEDDED_SECTION ".debug_weft_report"
#define EMBEDDED_MAGIC "WEFTRPT"
enum { EMBEDDED_VERSION = 1 };

typedef struct {
    const char *bytes;
    size_t length;
    unsigned address_size;
    bool is_big_endian;
} EmbeddedSection;

/* Instructions that belong to one loop, or to a function and none of its loops. */
typedef struct {
    uint64_t start, end;
    Code *code;
    bool is_in_loop;
    const char *callee; /* if they call a function of another module by name */
} CodeRange;
typedef VEC(CodeRange) CodeRangeVec;

/* Appends the section's units, and the ranges of code that the linker kept. Returns null, or what
 * is wrong with it. */
const char *embedded_report_parse(Arena *arena, EmbeddedSection section, ReportUnitVec *units,
                                  CodeRangeVec *ranges);
