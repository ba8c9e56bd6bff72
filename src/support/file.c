#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, Text *contents) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char buffer[1 << 14];
    size_t length;
    do {
        length = fread(buffer, 1, sizeof buffer, file);
        text_append_bytes(contents, buffer, length);
    } while (length == sizeof buffer);
    int cause = errno;
    bool whole = !ferror(file);
    fclose(file);
    errno = cause;
    return whole;
}

static bool write_whole(const char *path, const void *bytes, size_t length) {
    FILE *file = fopen(path, "wbe");
    if (!file)
        return false;
    bool whole = length == 0 || fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && whole;
}

bool file_replace(const char *path, const void *bytes, size_t length) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_whole(path, bytes, length);

    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.%d.tmp", path, (int)gettid()) >= (int)sizeof draft) {
        errno = ENAMETOOLONG;
        return false;
    }
    if (write_whole(draft, bytes, length) && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

bool stream_write_whole(FILE *stream, const Text *text) {
    /* A record lock belongs to the process, so it also parts those that inherited one descriptor.
     */
    struct flock lock = {.l_type = F_WRLCK};
    flockfile(stream);
    fcntl(fileno(stream), F_SETLKW, &lock);
    bool whole = fwrite(text_string(text), 1, text->length, stream) == text->length;
    whole &= fflush(stream) == 0;
    lock.l_type = F_UNLCK;
    fcntl(fileno(stream), F_SETLK, &lock);
    funlockfile(stream);
    return whole;
}

const char *skip_byte_order_mark(const char *text) {
    const char *rest = string_after(text, "\xEF\xBB\xBF");
    return rest ? rest : text;
}

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

StringVec files_matching(Arena *arena, const char *folder, const char *pattern) {
    StringVec paths = {0};
    DIR *entries = opendir(folder);
    if (!entries)
        return paths;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fnmatch(pattern, entry->d_name, 0) == 0)
            vec_push(arena, &paths, arena_format(arena, "%s/%s", folder, entry->d_name));
    closedir(entries);
    return paths;
}

bool is_source_file(const char *path) {
    return is_regular_file(path) &&
           is_one_of(strrchr(path, '.') ?: "",
                     ".c .h .C .H .cc .hh .cp .cpp .CPP .hpp .cxx .hxx .c++ .h++ .cppm .ixx .tcc "
                     ".inc .inl .def .S .f .F .for .FOR .ftn .FTN .fpp .FPP .fi .f77 .F77 .f90 "
                     ".F90 .f95 .F95 .f03 .F03 .f08 .F08");
}
