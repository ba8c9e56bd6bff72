/* Whole files. On failure, errno says why. */
#pragma once

#include "support/text.h"

#include <stdio.h>

/* Appends the file's bytes to `contents`. */
bool file_read(const char *path, Text *contents);

/* Readers see the old file or the whole new one, never a part. Devices and pipes are written in
 * place. */
bool file_replace(const char *path, const void *bytes, size_t length);

/* Writes so that other threads and processes that do the same never come between. */
bool stream_write_whole(FILE *stream, const Text *text);

/* `text` past its UTF-8 byte order mark, if it has one. */
const char *skip_byte_order_mark(const char *text);

/* False for pipes and devices, which can be read only once. */
bool is_regular_file(const char *path);
bool is_same_file(const char *a, const char *b);
bool is_source_file(const char *path); /* one that exists, and is named like C, C++ or Fortran */

/* The paths of a folder's entries whose names fit a shell pattern, in no order. */
StringVec files_matching(Arena *arena, const char *folder, const char *pattern);
