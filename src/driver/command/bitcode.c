/* Tell whether a linker's input was compiled for link-time optimization. */
#include "driver/command/command.h"
#include "support/file.h"

#include <ar.h>
#include <stdlib.h>
#include <string.h>

static bool is_bitcode_at(FILE *file, long offset) {
    static const char magic[] = {'B', 'C', (char)0xc0, (char)0xde};
    char start[sizeof magic];
    return fseek(file, offset, SEEK_SET) == 0 && fread(start, sizeof start, 1, file) == 1 &&
           memcmp(start, magic, sizeof magic) == 0;
}

static bool has_bitcode_member(FILE *archive) {
    char magic[SARMAG];
    if (fread(magic, SARMAG, 1, archive) != 1 || memcmp(magic, ARMAG, SARMAG) != 0)
        return false;
    struct ar_hdr header;
    for (long at = SARMAG;
         fseek(archive, at, SEEK_SET) == 0 && fread(&header, sizeof header, 1, archive) == 1;) {
        header.ar_fmag[0] = '\0'; /* ends the size */
        long size = strtol(header.ar_size, NULL, 10);
        at += (long)sizeof header;
        if (size < 0 || is_bitcode_at(archive, at))
            return size > 0;
        at += size + size % 2;
    }
    return false;
}

bool holds_bitcode(const char *path) {
    const char *extension = strrchr(path, '.') ?: "";
    FILE *file =
        is_one_of(extension, ".o .obj .a") && is_regular_file(path) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    bool holds = has_bitcode_member(file) || is_bitcode_at(file, 0);
    fclose(file);
    return holds;
}
