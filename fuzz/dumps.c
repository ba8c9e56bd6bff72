/* Dumps of branch features, in CSV and JSON, as `weft train` reads them. */
#include "fuzz.h"
#include "train/examples.h"

#include <math.h>
#include <string.h>

static void check_examples(Arena *arena, const Examples *all) {
    float *chances = NEW_ARRAY(arena, float, all->examples.count);
    vec_each (example, all->examples) {
        assert(example.count >= 1 && example.measured >= 0 && example.measured <= 1);
        assert(example.llvm >= 0 && example.llvm <= 1);
        assert(example.program < all->programs.count && example.module < all->module_count);
        for (unsigned i = 0; i < FEATURE_COUNT; i++)
            assert(isfinite(feature_values(&all->features.items[example_index])[i]));
    }
    print_miss_rates(arena, all, chances);
}

void fuzz(Arena *arena, const Text *input) {
    const char *path = scratch_file("input", input->bytes, input->length);
    Examples all = {0};
    const char *problem = examples_read(arena, (StringVec){&path, 1, 1}, &all);
    if (problem)
        assert(strstr(problem, path) && is_printable(problem));
    else
        check_examples(arena, &all);

    /* A compiler may be told to append to any file. */
    DumpRow row = {.profile = "", .module = "a.c", .function = "f"};
    DumpLayout layout = {.is_json = *input->bytes == '['};
    dump_append(arena, path, layout, (DumpRows){&row, 1, 1});
}
