/* What the driver has made of its command line so far. */
#include "driver/core/driver.h"
#include "options/options.h"

#include <stdlib.h>
#include <string.h>

void set_plugin_option(Invocation *invocation, const char *name, const char *value) {
    vec_push(invocation->arena, &invocation->plugin_options,
             arena_format(invocation->arena, "-%s=%s", name, value));
}

void set_option(Invocation *invocation, const char *name, const char *value) {
    option_set(invocation->arena, option_named(name), value);
    set_plugin_option(invocation, name, value);
}

bool has_argument(const Invocation *invocation, const char *prefix) {
    vec_each (argument, invocation->arguments)
        if (string_after(argument, prefix))
            return true;
    return false;
}

void export_options(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    vec_each (option, invocation->plugin_options) {
        const char *equals = strchr(option, '=');
        const char *name = arena_strndup(arena, option + 1, (size_t)(equals - option - 1));
        setenv(option_link_variable(arena, name), equals + 1, 1);
    }
}
