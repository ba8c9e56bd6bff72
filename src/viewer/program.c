#include "viewer/program.h"

#include "support/file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

/* Null unless the file is ELF. */
static Elf *open_elf(const char *path) {
    int file = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0) {
        elf_end(elf);
        elf = NULL;
    }
    close(file);
    return elf;
}

bool is_elf_file(const char *path) {
    Elf *elf = open_elf(path);
    bool is_elf = elf;
    elf_end(elf);
    return is_elf;
}

static const char *build_id_of(Arena *arena, Elf *elf) {
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    Text id = text_new(arena);
    for (ssize_t i = 0; i < length; i++)
        text_printf(&id, "%02x", ((const unsigned char *)bytes)[i]);
    return length > 0 ? text_string(&id) : NULL;
}

static Elf_Scn *report_section(Elf *elf) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
            string_equals(elf_strptr(elf, names, header.sh_name) ?: "", EMBEDDED_SECTION))
            return section;
    }
    return NULL;
}

/* Where debuggers look. */
static StringVec debug_file_paths(Arena *arena, const Program *program, const char *link) {
    StringVec paths = {0};
    if (program->build_id)
        vec_push(arena, &paths,
                 arena_format(arena, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", program->build_id,
                              program->build_id + 2));
    char folder[PATH_MAX];
    if (link && realpath(program->path, folder)) {
        *strrchr(folder, '/') = '\0';
        vec_push(arena, &paths, arena_format(arena, "%s/%s", folder, link));
        vec_push(arena, &paths, arena_format(arena, "%s/.debug/%s", folder, link));
        vec_push(arena, &paths, arena_format(arena, DEBUG_FOLDER "%s/%s", folder, link));
    }
    return paths;
}

static bool is_of_same_build(Arena *arena, const Program *program, Elf *debug, uint32_t checksum) {
    if (program->build_id)
        return string_equals(build_id_of(arena, debug) ?: "", program->build_id);
    size_t length;
    const char *bytes = elf_rawfile(debug, &length);
    return bytes && crc32_z(0, (const Bytef *)bytes, length) == checksum;
}

static Elf *open_debug_file(Arena *arena, const Program *program, Elf *elf) {
    GElf_Word checksum = 0;
    StringVec paths = debug_file_paths(arena, program, dwelf_elf_gnu_debuglink(elf, &checksum));
    vec_each (path, paths) {
        Elf *debug = open_elf(path);
        if (debug && report_section(debug) && is_of_same_build(arena, program, debug, checksum))
            return debug;
        elf_end(debug);
    }
    return NULL;
}

static const char *read_report(Arena *arena, Elf *elf, Program *program) {
    Elf_Scn *section = report_section(elf);
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return NULL;
    bool is_plain = !(header.sh_flags & SHF_COMPRESSED) || elf_compress(section, 0, 0) >= 0;
    const Elf_Data *data = is_plain ? elf_getdata(section, NULL) : NULL;
    if (!data)
        return arena_format(arena, "its section " EMBEDDED_SECTION " is unreadable: %s",
                            elf_errmsg(-1));
    EmbeddedSection bytes = {data->d_buf, data->d_size, gelf_getclass(elf) == ELFCLASS64 ? 8 : 4,
                             elf_getident(elf, NULL)[EI_DATA] == ELFDATA2MSB};
    return embedded_report_parse(arena, bytes, &program->units, &program->ranges);
}

static void read_segments(Arena *arena, Elf *elf, Program *program) {
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(elf, i, &header); i++)
        if (header.p_type == PT_LOAD && header.p_flags & PF_X && header.p_filesz > 0)
            vec_push(arena, &program->segments,
                     (Segment){header.p_offset, header.p_filesz, header.p_vaddr});
}

static int compare_ranges(const void *a, const void *b) {
    const CodeRange *first = a, *second = b;
    return (first->start > second->start) - (first->start < second->start)
               ?: (int)first->code->number - (int)second->code->number;
}

/* A linker may point the report of a function that it dropped at an identical one that it kept. */
static void sort_ranges(CodeRangeVec *ranges) {
    if (ranges->count > 0)
        qsort(ranges->items, ranges->count, sizeof(CodeRange), compare_ranges);
    unsigned count = 0;
    vec_each (range, *ranges)
        if (count == 0 || range.start >= ranges->items[count - 1].end)
            ranges->items[count++] = range;
    ranges->count = count;
}

const char *program_read(Arena *arena, const char *path, Program *program) {
    *program = (Program){.path = path};
    Elf *elf = open_elf(path);
    if (!elf)
        return access(path, R_OK) != 0 ? strerror(errno) : "it is no ELF file";
    program->build_id = build_id_of(arena, elf);
    read_segments(arena, elf, program);
    Elf *debug = report_section(elf) ? NULL : open_debug_file(arena, program, elf);
    const char *problem = read_report(arena, debug ?: elf, program);
    if (program->segments.count == 0)
        program->ranges.count = 0;
    sort_ranges(&program->ranges);
    elf_end(debug);
    elf_end(elf);
    return problem;
}

uint64_t program_address(const Program *program, uint64_t offset) {
    vec_each (segment, program->segments)
        if (offset - segment.offset < segment.size)
            return offset - segment.offset + segment.address;
    return 0;
}

static int locate_address(const void *address, const void *item) {
    const CodeRange *range = item;
    return (*(const uint64_t *)address >= range->end) - (*(const uint64_t *)address < range->start);
}

const CodeRange *program_range(const Program *program, uint64_t address) {
    CodeRangeVec ranges = program->ranges;
    return ranges.count > 0
               ? bsearch(&address, ranges.items, ranges.count, sizeof(CodeRange), locate_address)
               : NULL;
}

static const void *key_of(uint64_t address) {
    return (const void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

void program_count_sample(Arena *arena, Program *program, uint64_t address) {
    unsigned *count = map_get(&program->samples, key_of(address)) ?: NEW(arena, unsigned);
    ++*count;
    map_put(arena, &program->samples, key_of(address), count);
}

unsigned program_samples_at(const Program *program, uint64_t address) {
    const unsigned *count = map_get(&program->samples, key_of(address));
    return count ? *count : 0;
}
