/* The compiler drivers. They translate Weft's flags, add the plugins, and become clang or
 * flang. What is said of clang here holds for both, unless flang is named. */
#pragma once

#include "support/text.h"
#include "support/vec.h"

typedef struct {
    const char *compiler; /* the program that does the work, without its version */
    const char *variable; /* of the environment, which names another copy of it */
    const char *mode;     /* a first argument for it, or null */
    bool is_fortran;
} Language;

const Language *driver_language(void);

/* What clang is going to do. */
typedef struct {
    const char *output, *linker, *language; /* null unless a flag names them */
    StringVec inputs, include_folders, system_folders, library_folders;
    StringVec other_inputs; /* files that flags name, and files of flags */
    StringVec target_flags; /* those that choose the target and its libraries */
    bool is_shared, picks_own_libraries;
    bool links_math, ends_in_math; /* -lm is there; and no input or library follows it */
    bool has_code;                 /* an input that is no header */
    bool is_dry_run, only_preprocesses, skips_link, writes_ir;
    bool optimizes; /* by the last -O flag */
    bool uses_lto, refuses_lto, caches_link;
    const char *profile; /* what -fprofile-use names */
    bool collects_profile, has_other_profile;
} Job;

bool flag_takes_next_word(const char *flag);
bool flag_chooses_target(const char *flag);
void job_note_flag(Arena *arena, Job *job, const char *flag);
void job_note_value(Arena *arena, Job *job, const char *flag, const char *value);
void job_note_input(Arena *arena, Job *job, const char *input);
void job_note_profile_flag(Job *job, const char *flag);
bool job_links(const Job *job);

/* What -MD and its like ask of weftfc. */
typedef struct {
    bool is_on, has_phony_targets;
    const char *path, *awaits_value;
    StringVec targets;
} Dependencies;

/* What -prof-gen and its like ask. */
typedef struct {
    bool is_collected, is_used;
    const char *folder;
} IntelProfile;

/* The command line, split into what is clang's and what is Weft's. */
typedef struct {
    Arena *arena;
    StringVec arguments;      /* for clang, in the user's order */
    StringVec plugin_options; /* each as -NAME=VALUE, to follow -mllvm */
    StringVec added_flags;    /* for clang, before the user's and unreported if unused */
    StringVec variables;      /* of the environment, that have set an option */
    Job job;
    Dependencies dependencies;
    IntelProfile intel_profile;
    bool is_closed;           /* a flag after the arguments would be read as an input or a value */
    const char *report_level; /* null unless a flag of the report was given */
    struct {
        const char *stage; /* such as -Xdta, if that was the word before */
        const void *awaits_value;
    } taffo;
    bool wants_help, wants_version;
} Invocation;

/* Prints one line and exits with status 1. */
__attribute__((format(printf, 1, 2))) _Noreturn void driver_fail(const char *format, ...);
__attribute__((format(printf, 1, 2))) void driver_warn(const char *format, ...);

/* Whether one of the arguments for clang starts so. */
bool has_argument(const Invocation *invocation, const char *prefix);

/* Sets one of Weft's options, here and for the plugins, to a value that is known to be valid. */
void set_option(Invocation *invocation, const char *name, const char *value);
void set_plugin_option(Invocation *invocation, const char *name,
                       const char *value); /* only there */

/* Adds words, up to the first that is null. */
void add_words(Arena *arena, StringVec *words, const char *const *more);
#define ADD_WORDS(arena, words, ...) add_words(arena, words, (const char *[]){__VA_ARGS__, NULL})

StringVec words_from(StringVec words, unsigned first);

/* Puts the options where the plugin finds them as it is loaded. */
void export_options(const Invocation *invocation);

/* The words of a response file, with those that it names expanded; false if it cannot be read. */
bool read_response_file(Arena *arena, const char *path, StringVec *words);

/* Deeper than this, files of flags name each other in a circle, which clang then reports. */
enum { MAX_NESTING = 32 };

StringVec split_words(Arena *arena, const char *text); /* with the quoting of a response file */

/* Returns a path that holds for this process, and for those that it starts or becomes. */
const char *write_response_file(Arena *arena, const char *const *words);

/* What clang is going to read from configuration files, given these arguments. */
typedef struct {
    StringVec files, words;
} Configuration;
Configuration read_configuration(Arena *arena, const char *compiler, StringVec words);

/* A program's path, or null. */
const char *search_path(Arena *arena, const char *program);

/* The clang that the plugins were built for. */
const char *find_compiler(Arena *arena);

/* A file in Weft's library folder, which is found relative to this program. */
const char *find_weft_library(Arena *arena, const char *file);

/* Runs a null-terminated command and returns its exit status. Its standard output is appended to
 * `output`, unless that is null. */
int run_command(const char *const *command, Text *output);
_Noreturn void become(Arena *arena, const char *const *command);

/* The first line that clang prints for a flag such as -dumpversion. */
const char *ask_compiler(Arena *arena, const char *compiler, StringVec flags, const char *question);
