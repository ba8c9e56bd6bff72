/* What the pragmas and clauses on one loop ask for. */
#pragma once

#include "directive/front/front.h"
#include "formats/loop_marks.h"
#include "support/map.h"
#include "support/vec.h"

/* A clause names a variable by its declaration; a pragma, which is read earlier, by its name. */
typedef struct {
    MarkKey role;
    const AstDecl *declaration;
    const char *name;
} NamedVariable;

typedef struct {
    const char *directive; /* the strongest one, for messages; null if nothing is asked */
    AstLocation location;
    unsigned flags;
    unsigned reduction_operators;
    bool has_one_thread; /* although its directive would share it among a team */
    int32_t safelen, simdlen, typical_trips; /* 0 when not given */
    const char *nest_pragma; /* the last one that steers reordering, which is no directive */
    int32_t block_factors[MARK_BLOCK_LEVELS]; /* as the marker holds them */
    VEC(NamedVariable) variables;
} Request;

struct Front {
    Arena *arena;
    FrontSettings settings;
    Request *pending;      /* from the pragmas since the last token */
    AstLocation last_loop; /* the keyword of the one that began last */
    Map requests;          /* by the location of the loop's keyword, which instantiations share */
};

const AstClause *find_clause(const AstLoop *loop, const char *name); /* or null */

/* Whether a team's threads each take some of the iterations. */
bool is_shared_by_threads(const Front *front, const AstLoop *loop);

/* Rewrites the clauses of a directive that clang would get wrong, and notes in `request` the
 * variables that are now left to Weft. */
void repair_clauses(const Front *front, const AstLoop *loop, Request *request);

typedef struct {
    const char *message; /* null if the pragma is well formed */
    AstLocation location;
} PragmaProblem;

bool steers_nests(const PragmaName *name);

/* Adds one pragma's meaning to `request`, or leaves that as it was and returns the problem. */
PragmaProblem parse_loop_pragma(Arena *arena, const PragmaName *name, const PragmaToken *tokens,
                                Request *request);
