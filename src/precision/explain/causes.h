/* The words of remarks. */
#pragma once

#include "precision/program/program.h"

const char *place_name(const Program *program, SourcePlace place);
const char *place_of(const Program *program, const Node *node);

/* Of the member of a struct that starts at an offset. Null without debug information. */
const char *member_name(const Program *program, LLVMTypeRef type, int64_t offset);

/* Such as "gains.p", with "#2" for a second member whose name is unknown; "" if in no struct. */
const char *field_name(const Program *program, const Cell *cell);

/* By node, the variable that a real is assigned to or read from, where that is known. */
const char **find_value_names(const Program *program);

/* For a pin, or the contents of a storage. */
const char *why_value_stays(const Program *program, const Node *node, bool has_range);
const char *why_operation_stays(const Program *program, const Node *node);
