/* Reading the command line. parse.c walks it, and offers each word to the other files. */
#pragma once

#include "driver/core/driver.h"

Invocation parse_invocation(Arena *arena, const char *compiler, StringVec words);

/* The same arguments in clang's own flags, without Weft's. */
StringVec plain_arguments(Arena *arena, StringVec words);

/* Takes those -qopt-report flags that the table of options cannot describe. */
bool take_report_flag(Invocation *invocation, const char *word);
void finish_report_flags(Invocation *invocation);

/* Sets the options that have a variable in the environment. */
void take_option_variables(Invocation *invocation);
void finish_predict_flags(Invocation *invocation);

/* Returns whether the word is -MD or its like, or the value of one. */
bool take_dependency_word(Invocation *invocation, const char *word);
void write_fortran_dependencies(const Invocation *invocation);

void accommodate_build_tools(Invocation *invocation);
