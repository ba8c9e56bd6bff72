/* The instructions of each loop, as llvm-objdump prints them. */
#include "support/process.h"
#include "viewer/program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char disassembler[] = WEFT_LLVM_BIN "/llvm-objdump";

typedef struct {
    Arena *arena;
    const Program *program;
    bool wants_all;
} Listing;

static bool is_wanted(const Listing *listing, const CodeRange *range) {
    return range && range->is_in_loop && (listing->wants_all || code_samples(range->code) > 0);
}

/* "  11a0:  <tab>addl<tab>$0x1, %eax" */
static void read_instruction(void *state, char *line) {
    const Listing *listing = state;
    char *text;
    uint64_t address = strtoull(line, &text, 16);
    const CodeRange *range = program_range(listing->program, address);
    if (*text != ':' || !is_wanted(listing, range))
        return;
    text += strspn(text, ": \t");
    int mnemonic = (int)strcspn(text, "\t");
    const char *name = arena_format(listing->arena, "%" PRIx64 "  %-11.*s %s", address, mnemonic,
                                    text, text + mnemonic + (text[mnemonic] != '\0'));
    vec_push(listing->arena, &range->code->assembly,
             (Tally){name, program_samples_at(listing->program, address)});
}

static const char *list_span(Listing *listing, uint64_t start, uint64_t end) {
    Arena *arena = listing->arena;
    const char *path = listing->program->path;
    const char *command[] = {disassembler,
                             "--disassemble",
                             "--demangle",
                             "--no-show-raw-insn",
                             "--no-debuginfod",
                             arena_format(arena, "--start-address=%" PRIu64, start),
                             arena_format(arena, "--stop-address=%" PRIu64, end),
                             *path == '/' ? path : arena_format(arena, "./%s", path),
                             NULL};
    Text errors = text_new(arena);
    int status = process_run(command, (ProcessOutput){read_instruction, listing, &errors});
    if (status == 0)
        return NULL;
    const char *cause = status < 0 ? strerror(errno) : text_string(&errors);
    return string_printable(arena, arena_format(arena, "%s failed on '%s': %.*s", disassembler,
                                                path, (int)strcspn(cause, "\n"), cause));
}

const char *program_disassemble(Arena *arena, const Program *program, bool wants_all) {
    enum { WORTH_A_NEW_RUN = 1 << 18 }; /* bytes between loops */
    Listing listing = {arena, program, wants_all};
    uint64_t start = 0, end = 0;
    vec_each (range, program->ranges) {
        if (!is_wanted(&listing, &range))
            continue;
        if (end && range.start - end > WORTH_A_NEW_RUN) {
            const char *problem = list_span(&listing, start, end);
            if (problem)
                return problem;
            end = 0;
        }
        start = end ? start : range.start;
        end = range.end;
    }
    return end ? list_span(&listing, start, end) : NULL;
}
