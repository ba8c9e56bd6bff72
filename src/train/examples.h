/* The measured branches of some dumps, and how well a guess does on them. */
#pragma once

#include "formats/branch_dump.h"

typedef struct {
    double count;
    float measured, llvm;
    unsigned program, module;
} Example;

/* A program is the rows of one dump that were measured by one profile. */
typedef struct {
    VEC(Example) examples;
    FeaturesVec features; /* one for each example */
    StringVec programs;   /* their names */
    unsigned module_count;
} Examples;

/* Returns null, or a message that names the file and the cause. */
const char *examples_read(Arena *arena, StringVec paths, Examples *all);

/* Prints, for each program and on average, the share of executed two-way branches that go against
 * LLVM's heuristics, against the model's `chances`, and against the best fixed guess. */
void print_miss_rates(Arena *arena, const Examples *all, const float *chances);
