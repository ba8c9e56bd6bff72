/* Weft's options, as listed in options.def. */
#pragma once

#include "support/text.h"

typedef enum { OPTION_SWITCH, OPTION_NUMBER, OPTION_CHOICE, OPTION_TEXT } OptionKind;
enum { NOT_GLIBC = 1 }; /* as a release of glibc 2: one that is too old to have anything */

typedef enum { FILE_NONE, FILE_READ, FILE_WRITTEN } FileUse;
typedef bool OptionValueSWITCH;
typedef unsigned OptionValueNUMBER;
typedef unsigned OptionValueCHOICE; /* counts from 0 in `choices` */
typedef const char *OptionValueTEXT;

typedef struct {
#define OPTION(kind, field, ...) OptionValue##kind field;
#include "options/options.def"
#undef OPTION
} Options;

typedef struct {
    OptionKind kind;
    size_t offset;           /* of its field in Options */
    const char *name;        /* after -mllvm, without the dash */
    const char *flag;        /* the driver's spelling, ending in = if it takes a value; or null */
    const char *negation;    /* the flag that turns a switch off */
    const char *variable;    /* of the environment, which the driver reads before the flags */
    const char *placeholder; /* stands for the value in --help */
    const char *usage;       /* for --help, if the driver parses the flag by hand */
    const char *initial;     /* the default, as text; null for false, 0, the first choice or none */
    unsigned maximum;        /* of a number */
    const char *choices;     /* the words that a choice takes, with commas between */
    FileUse file_use;        /* of a text that names a file, so that no input is written over */
    bool is_carried;         /* in bitcode, to the link */
    const char *help;        /* null hides the option */
} OptionInfo;

extern const OptionInfo option_table[];
extern const unsigned option_count;

/* The options of this process. They are set while the command line is read, before any pass runs
 * or any thread starts, and never change afterwards. */
const Options *options(void);
const Options *default_options(void);

/* Returns null, or what is wrong with the value. `value` must outlive the process's passes. */
const char *option_set(Arena *arena, const OptionInfo *option, const char *value);

/* The option that a driver argument spells, with its value as text; or null. */
const OptionInfo *option_for_flag(const char *argument, const char **value);

const OptionInfo *option_named(const char *name);

/* The environment variable that carries an option into the linker, and reading all of those. */
const char *option_link_variable(Arena *arena, const char *name);
void options_read_link_variables(void);

void options_append_help(Text *help);
