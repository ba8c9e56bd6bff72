/* libFuzzer's entry point: an arena and an empty folder for each input. */
#include "fuzz.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *scratch_file(const char *name, const char *bytes, size_t length) {
    FILE *file = fopen(name, "wb");
    if (!file || (length > 0 && fwrite(bytes, length, 1, file) != 1) || fclose(file) != 0)
        abort();
    return name;
}

bool is_printable(const char *text) {
    for (; *text; text++)
        if (((unsigned char)*text < ' ' && *text != '\t' && *text != '\n') || *text == 0x7F)
            return false;
    return true;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena *arena = arena_new();
    char *folder = arena_format(arena, "%s/weft-fuzz-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    int home = open(".", O_RDONLY | O_CLOEXEC);
    if (home < 0 || !mkdtemp(folder) || chdir(folder) != 0)
        abort();

    /* Exactly as long as the input, so that ASan sees a read past its end. */
    Text input = {arena, arena_strndup(arena, (const char *)bytes, size), size, size + 1};
    fuzz(arena, &input);

    if (fchdir(home) != 0 || nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) != 0)
        abort();
    close(home);
    arena_free(arena);
    return 0;
}
