/* The compiler drivers. They translate Weft's flags, add the plugins, and become clang or
 * flang. What is said of clang here holds for both, unless flang is named. */
#pragma once

#include "support/text.h"
#include "support/vec.h"

typedef struct {
    const char *compiler;     /* the program that does the work, without its version */
    const char *variable;     /* of the environment, which names another copy of it */
    const char *to_front_end; /* the flag that passes the next word on to its front end */
    const char *mode;         /* a first argument for it, or null */
    bool is_fortran;
} Language;

const Language *driver_language(void);

/* What clang is going to do. */
typedef struct {
    const char *output, *linker, *language; /* null unless a flag names them */
    StringVec system_folders;
    bool has_code; /* an input that is no header */
    bool is_dry_run, skips_link, writes_ir, uses_lto;
    const char *profile; /* what -fprofile-use names */
    bool collects_profile, has_other_profile;
} Job;

bool is_one_of(const char *word, const char *list); /* spaces divide the list */
bool flag_takes_next_word(const char *flag);
void job_note_flag(Arena *arena, Job *job, const char *flag);
void job_note_value(Arena *arena, Job *job, const char *flag, const char *value);
void job_note_input(Job *job, const char *input);
void job_note_profile_flag(Job *job, const char *flag);
bool job_links(const Job *job);

/* The command line, split into what is clang's and what is Weft's. */
typedef struct {
    Arena *arena;
    StringVec arguments;      /* for clang, in the user's order */
    StringVec plugin_options; /* each as -NAME=VALUE, to follow -mllvm */
    StringVec added_flags;    /* for clang, before the user's and unreported if unused */
    Job job;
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

Invocation parse_invocation(Arena *arena, int count, char **words);

/* Sets one of Weft's options, here and for the plugins, to a value that is known to be valid. */
void set_option(Invocation *invocation, const char *name, const char *value);

/* Whether the word is a flag of Intel's, and if so the words that mean the same. */
bool translate_intel_flag(Arena *arena, const char *word, StringVec *words);

/* Takes those -qopt-report flags that the table of options cannot describe. */
bool take_report_flag(Invocation *invocation, const char *word);
void finish_report_flags(Invocation *invocation);

/* Sets the options that have a variable in the environment. */
void take_option_variables(Invocation *invocation);
void finish_predict_flags(Invocation *invocation);

/* Returns whether the word is an option of the `taffo` driver, or the value of one. */
bool take_taffo_word(Invocation *invocation, const char *word);
void finish_taffo_flags(const Invocation *invocation);

/* Prepares a command that tunes precision. If that takes several steps, runs them and returns true.
 */
bool run_precision_job(Invocation *invocation, const char *clang, int *status);

/* The null-terminated command that runs clang with Weft's plugins. */
StringVec compiler_command(const Invocation *invocation, const char *compiler);

/* Adds words, up to the first that is null. */
void add_words(Arena *arena, StringVec *words, const char *const *more);
#define ADD_WORDS(arena, words, ...) add_words(arena, words, (const char *[]){__VA_ARGS__, NULL})

/* Adds what makes the linker load Weft, if it may have to optimize. */
void add_link_plugin(const Invocation *invocation, StringVec *command);

/* The words of a response file, with those that it names expanded; false if it cannot be read. */
bool read_response_file(Arena *arena, const char *path, StringVec *words);

/* The clang that the plugins were built for. */
const char *find_compiler(Arena *arena);

/* A file in Weft's library folder, which is found relative to this program. */
const char *find_weft_library(Arena *arena, const char *file);

/* Runs a null-terminated command and returns its exit status. Its standard output is appended to
 * `output`, unless that is null. */
int run_command(const char *const *command, Text *output);
