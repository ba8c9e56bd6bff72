#include "formats/json.h"

json_t *json_from_text(const char *text) {
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    if (string)
        return string;
    Arena *arena = arena_new();
    string = json_string(string_as_utf8(arena, text));
    arena_free(arena);
    return string;
}

static int append_chunk(const char *bytes, size_t length, void *out) {
    text_append_bytes(out, bytes, length);
    return 0;
}

void text_append_json(Text *out, json_t *value, size_t flags) {
    json_dump_callback(value, append_chunk, out, flags);
    json_decref(value);
}
