/* The words of a plan's text, which the printer and the reader share. */
#pragma once

#include "plan/plan.h"

typedef enum {
    FIELD_SWITCH, /* a bool: its name alone */
    FIELD_BITS,   /* a word for each bit that is set */
    FIELD_CHOICE, /* an enumeration: name=word */
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_REAL,
    FIELD_VALUE, /* an Inst *, which may be null */
} FieldKind;

/* A member of a struct. It is left out of the text while it has its default. */
typedef struct {
    const char *name; /* null ends a table */
    FieldKind kind;
    size_t offset;
    const char *const *words; /* end in null */
} Field;

extern const Field plan_fields[], block_fields[], inst_fields[], access_fields[], carried_fields[],
    variable_fields[], buffer_fields[], searched_fields[];

/* Each ends in null. The predicates are by LLVM's numbers, with nulls between the two kinds. */
extern const char *const form_names[], *const access_kind_names[], *const predicate_names[];

/* The type that an integer has where it is written without one; null if it must have one. */
LLVMTypeRef implied_type(const Plan *plan, const Inst *user, unsigned operand);

/* Null for a type that has no name in a plan's text. */
LLVMTypeRef type_named(LLVMContextRef context, const char *name);
