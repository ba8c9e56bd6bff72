/* The half of directive handling that runs in clang's front end. It reads loop pragmas and simd
 * clauses, and leaves what they say in the code, as the calls of formats/loop_marks.h. */
#pragma once

#include "bridge/clang/ast.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct Front Front;

/* What the front end needs of Weft's options, which -mllvm gives to the other plugin alone. */
typedef struct {
    const char *warning_flags; /* or null */
    bool has_report, checks_ranges, checks_directives;
} FrontOptions;

/* Takes each -mllvm argument in turn, which must outlive the options. */
void front_note_option(FrontOptions *options, const char *argument);

/* Whether instructions need their lines and columns, even without -g. */
bool front_needs_locations(const FrontOptions *options);

typedef struct {
    bool is_optimizing;
    bool has_threads; /* -fopenmp, rather than -fopenmp-simd */
    FrontOptions options;
    void *diagnostics;
    void (*diagnose)(void *diagnostics, AstLocation location, bool is_error, const char *message);
} FrontSettings;

Front *front_new(const FrontSettings *settings);
void front_free(Front *front);

typedef struct {
    const char *space; /* "GCC", or "" */
    const char *name;
} PragmaName;

/* The pragmas to pass to front_read_pragma. A null name ends the list. */
extern const PragmaName front_pragmas[];

/* Those of them that take arguments, in which macros may stand. */
extern const char *const front_pragmas_with_macros[4];

typedef struct {
    const char *text;
    AstLocation location;
} PragmaToken;

/* `tokens` follow the pragma's name, with macros expanded, and end in one whose text is empty. */
void front_read_pragma(Front *front, const PragmaName *name, AstLocation location,
                       const PragmaToken *tokens);

/* Tells of any pragma while OpenMP is off, by the text after `pragma`. Returns whether it is a simd
 * directive, whose loop is then marked for the report. */
bool front_notice_ignored_simd(Front *front, AstLocation location, const char *text);

/* Tells of a token that is part of no pragma. Only the first after a pragma matters. */
void front_see_token(Front *front, AstLocation location, bool starts_loop);

/* Must see each declaration before code is generated for it. */
void front_mark_loops(Front *front, AstUnit *unit, AstDecl *declaration);

LLVM_C_EXTERN_C_END
