/* What a loop's body does with a variable, as far as its syntax tells. */
#include "directive/front/uses.h"

#include "bridge/clang/tree.h"

/* Through parentheses, `__real__` and `__imag__`. */
static const AstDecl *variable_in(const AstStmt *node) {
    while (ast_kind(node) == AST_PARENTHESES || ast_kind(node) == AST_COMPLEX_PART)
        node = ast_child(node, 0);
    return ast_variable(node);
}

typedef struct {
    const AstStmt *node;
    bool is_inner; /* within a closure or another directive */
} Pending;
typedef VEC(Pending) PendingVec;

typedef struct {
    Arena *arena;
    VEC(const AstStmt *) nodes;
} Children;

static void add_child(void *state, const AstStmt *child) {
    Children *children = state;
    vec_push(children->arena, &children->nodes, child);
}

static Children children_of(Arena *arena, const AstStmt *node) {
    Children children = {.arena = arena};
    ast_each_child(node, add_child, &children);
    return children;
}

static void note_use(Uses *uses, Pending user, bool is_first_operand) {
    AstKind kind = ast_kind(user.node);
    bool is_target = is_first_operand && (kind == AST_ASSIGNMENT || kind == AST_UPDATE);
    uses->is_read |= !is_target || kind == AST_UPDATE;
    uses->is_indirect |= user.is_inner || !(is_target || kind == AST_READ);
}

Uses uses_in_body(Arena *arena, const AstLoop *loop, const AstDecl *variable) {
    Uses uses = {0};
    PendingVec pending = {0};
    vec_push(arena, &pending, (Pending){ast_nest(loop), false});
    vec_each (user, pending) {
        user.is_inner |= ast_kind(user.node) == AST_CLOSURE;
        Children children = children_of(arena, user.node);
        vec_each (child, children.nodes) {
            if (variable_in(child) == variable)
                note_use(&uses, user, child_index == 0);
            else
                vec_push(arena, &pending, (Pending){child, user.is_inner});
        }
    }
    return uses;
}

typedef enum { UNUSED, READ_FIRST, WRITTEN_FIRST } FirstUse;

static FirstUse first_use(Arena *arena, const AstStmt *code, const AstDecl *variable,
                          bool is_read) {
    if (ast_variable(code) == variable)
        return is_read ? READ_FIRST : WRITTEN_FIRST;
    AstKind kind = ast_kind(code);
    if (kind == AST_ASSIGNMENT)
        return first_use(arena, ast_child(code, 1), variable, false)
                   ?: first_use(arena, ast_child(code, 0), variable, false);
    is_read = kind == AST_READ || kind == AST_UPDATE || kind == AST_OPERATOR_CALL ||
              (is_read && (kind == AST_PARENTHESES || kind == AST_SELECTION));
    Children children = children_of(arena, code);
    vec_each (child, children.nodes) {
        FirstUse use = first_use(arena, child, variable, is_read);
        if (use != UNUSED)
            return use;
    }
    return UNUSED;
}

bool scan_reads_first(Arena *arena, const AstLoop *loop, const AstDecl *variable) {
    Children statements = children_of(arena, ast_body(loop));
    unsigned first = 0, end = 0;
    vec_each (statement, statements.nodes) {
        if (ast_kind(statement) == AST_INCLUSIVE_SCAN) {
            end = statement_index;
        } else if (ast_kind(statement) == AST_EXCLUSIVE_SCAN) {
            first = statement_index + 1;
            end = statements.nodes.count;
        }
    }
    FirstUse use = UNUSED;
    for (unsigned i = first; i < end && use == UNUSED; i++)
        use = first_use(arena, statements.nodes.items[i], variable, false);
    return use == READ_FIRST;
}
