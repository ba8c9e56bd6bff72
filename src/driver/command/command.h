/* The command that a finished invocation stands for. */
#pragma once

#include "driver/core/driver.h"

/* The null-terminated command that runs clang with Weft's plugins. */
StringVec compiler_command(const Invocation *invocation, const char *compiler);

/* Fails if an output would replace an input, a source or another output. */
void check_outputs(const Invocation *invocation);

void find_glibc_release(Invocation *invocation);
void link_libmvec(const Invocation *invocation, StringVec *command);

/* Adds what makes the linker load Weft, if it may have to optimize. */
void add_link_plugin(const Invocation *invocation, StringVec *command);

/* Keeps lld's cache of ThinLTO objects, which knows nothing of plugins, from handing back what
 * another Weft or other flags made, and from swallowing a report. */
void guard_link_cache(Invocation *invocation, const char *compiler);

/* Whether a file is an object of bitcode, or an archive with one. */
bool holds_bitcode(const char *path);
