/* Tables that turn the flags of other compilers into clang's, flang's and Weft's. */
#pragma once

#include "driver/driver.h"

typedef struct {
    const char *theirs; /* spellings with spaces between; a * at the end stands for any text */
    const char *ours;   /* words with spaces between, where %s repeats that text; or IGNORED */
} Translation;

#define IGNORED NULL /* with a warning, since nothing does the same */
#define NEEDLESS ""  /* what it asks for is so anyway, or changes no program */

typedef struct {
    const char *owner; /* for the warning, such as "Intel's" */
    const Translation *rows;
    unsigned count;
} Dialect;

/* Whether a row has the word, and if so adds the words of the first that does. */
bool translate_by(Arena *arena, const Dialect *dialect, const char *word, StringVec *words);

bool translate_intel_flag(Arena *arena, const char *word, StringVec *words);
bool translate_gcc_flag(Arena *arena, const char *word, StringVec *words);

/* What only Intel's Fortran takes, and then whatever flang lacks of gfortran's and clang's. */
bool translate_ifx_flag(Arena *arena, const char *word, StringVec *words);
bool translate_for_flang(Arena *arena, const char *word, StringVec *words);
