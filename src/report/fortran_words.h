/* Flang places every access at the start of its statement. Its alias tags name the variable,
 * though, and that is then looked up in the statement. */
#pragma once

#include "report/sources.h"

/* `a(i-1)`; the variable alone if the statement has several such references; or null. */
const char *source_of_fortran_access(Arena *arena, Sources *sources, LLVMValueRef access);

/* Tells those references apart, which takes loads that are still in the front end's order. */
void remember_fortran_load(Sources *sources, LLVMValueRef load);
