/* The user's source files, each read once. */
#pragma once

#include "formats/report.h"
#include "support/map.h"

#include <llvm-c/Types.h>

typedef struct {
    ReportSource identity;
    StringVec lines; /* none if the file cannot be read */
    bool is_system;
} SourceFile;

typedef struct {
    Arena *arena;
    Map by_node;
    VEC(SourceFile *) files;
} Sources;

/* Null when the report is off. */
Sources *sources_of(LLVMContextRef context);

SourceFile *source_at_path(Sources *sources, const char *path);
SourceFile *source_of_node(Sources *sources, LLVMMetadataRef node); /* a DIFile, or null */

/* The location or, if that is in a system header, the user's call that it was inlined through. */
LLVMMetadataRef users_place(Sources *sources, LLVMMetadataRef location);

/* "" for a line that is not there. */
const char *source_line(const SourceFile *file, unsigned line);
