/* Ranges from a run. A program is instrumented, and its ranges are looked up, on IR just as clang
 * emits it. Values are named as the source has them, so a run on the host serves any target. */
#pragma once

#include "precision/profile/range_file.h"
#include "precision/program/program.h"

/* A real that a range file can speak of. */
typedef struct {
    RangeKind kind;
    const char *name;
    LLVMValueRef ir; /* for a variable, its alloca or global */
    unsigned line;
} Probe;

typedef struct {
    const char *name, *checksum; /* as in a RangeSection */
    bool is_main;
    VEC(Probe) probes;
} Source;
typedef VEC(Source *) SourceVec;

/* probes.c */
SourceVec find_probes(Program *program);

/* profile_generate.c */
void insert_recording(Program *program, const char *path);

/* profile_use.c. What the file says is left on the IR, where it lasts until a link. */
void attach_ranges(Program *program, const char *path);
bool has_attached_ranges(const Program *program);
Mark *read_attached_mark(const Program *program, LLVMValueRef variable); /* null if it has none */
void remove_attached_ranges(Program *program);
void state_measures(Program *program);
