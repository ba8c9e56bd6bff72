#pragma once

#include "bridge/clang/ast.h"
#include "support/vec.h"

typedef struct {
    bool is_read;
    bool is_indirect; /* its address is taken, or an inner directive or a closure uses it */
} Uses;
Uses uses_in_body(Arena *arena, const AstLoop *loop, const AstDecl *variable);

/* Whether the input phase of a scan plainly reads the variable before it writes it. */
bool scan_reads_first(Arena *arena, const AstLoop *loop, const AstDecl *variable);
