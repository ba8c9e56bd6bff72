/* An ELF program, library or object, and the report that is embedded in it. */
#pragma once

#include "formats/embedded_report.h"
#include "support/map.h"

typedef struct {
    uint64_t offset, size, address;
} Segment;

typedef struct {
    const char *path;
    const char *build_id;  /* in hexadecimal, or null */
    VEC(Segment) segments; /* those that hold code */
    ReportUnitVec units;   /* none if it has no report */
    CodeRangeVec ranges;   /* by address; none in an object or a debug file */
    Map samples;           /* of a profile, by address */
} Program;
typedef VEC(Program *) ProgramVec;

bool is_elf_file(const char *path);

/* The report may be in a separate debug file. Returns null, or what is wrong. */
const char *program_read(Arena *arena, const char *path, Program *program);

/* The address of the code at this offset in the file, or 0. */
uint64_t program_address(const Program *program, uint64_t offset);

/* Null if the report does not cover this address. */
const CodeRange *program_range(const Program *program, uint64_t address);

void program_count_sample(Arena *arena, Program *program, uint64_t address);
unsigned program_samples_at(const Program *program, uint64_t address);

/* assembly.c: lists the instructions of all its loops, or of those with samples. Returns null, or
 * what went wrong. */
const char *program_disassemble(Arena *arena, const Program *program, bool wants_all);
