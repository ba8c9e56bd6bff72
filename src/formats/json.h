/* Jansson, with Weft's strings. */
#pragma once

#include "support/text.h"

#include <jansson.h>

/* JSON's null for a null string. Bytes that are not UTF-8 become U+FFFD. */
json_t *json_from_text(const char *text);

/* Appends the value, and releases it. */
void text_append_json(Text *out, json_t *value, size_t flags);
