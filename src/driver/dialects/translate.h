/* Tables that turn the flags of other compilers into clang's, flang's and Weft's. */
#pragma once

#include "driver/core/driver.h"

typedef struct {
    /* Spellings with spaces between. At the end of one, * stands for any text, and # for any that
     * starts with a digit. */
    const char *theirs;
    const char *ours; /* words with spaces between, where %s repeats that text; or as below */
} Translation;

#define IGNORED NULL         /* with a warning, since nothing does the same */
#define NEEDLESS ""          /* what it asks for is so anyway, or changes no program */
#define REFUSED(why) "!" why /* nothing does the same, and results would differ without it */

#define NO_WARNING_OF_OVERRIDE "-Wno-overriding-option "
#define EXACT_MATH "-fveclib=none "

typedef struct {
    const char *owner; /* for the warning, such as "Intel's" */
    const Translation *rows;
    unsigned count;
} Dialect;

extern const Dialect intel_dialect, ifx_dialect, gcc_dialect;

/* Whether a row has the word, and if so adds the words of the first that does. */
bool translate_by(Arena *arena, const Dialect *dialect, const char *word, StringVec *words);

/* Adds the words that mean to clang what a flag means, and returns whether they differ from it. */
bool translate_flag(Arena *arena, const char *flag, StringVec *words);

/* Intel's compilers also take _ for - in a flag's name. Gives other flags back as they are. */
const char *with_dashes(Arena *arena, const char *flag);

/* Whether one of Intel's flags takes the next word as its value. The tables join them by =. */
typedef enum { VALUE_NONE, VALUE_OPTIONAL, VALUE_NEEDED } ValueUse;
ValueUse intel_value_use(const char *flag);

/* A flag for each keyword of a list such as -assume=byterecl,bscc. Any other is the only one. */
StringVec split_intel_keywords(Arena *arena, const char *flag);

bool translate_intel_target(Arena *arena, const char *word, StringVec *words);

/* Whatever flang lacks of gfortran's flags and clang's. */
bool translate_for_flang(Arena *arena, const char *word, StringVec *words);

bool take_intel_profile_flag(Invocation *invocation, const char *flag);
bool uses_intel_profile(const Invocation *invocation);
void finish_intel_profile_flags(Invocation *invocation);

/* Returns whether the word is an option of the `taffo` driver, or the value of one. */
bool take_taffo_word(Invocation *invocation, const char *word);
void finish_taffo_flags(const Invocation *invocation);
