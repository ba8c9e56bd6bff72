/* Model files. ONNX Runtime does the parsing, and gives libFuzzer no coverage to steer by. */
#include "formats/branch_model.h"
#include "fuzz.h"

#include <string.h>

/* ONNX Runtime itself leaks a few bytes as it loads. */
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}

void fuzz(Arena *arena, const Text *input) {
    const char *path = scratch_file("input", input->bytes, input->length);
    Features rows[2] = {0};
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        feature_values(&rows[1])[i] = 1000;
    float chances[COUNT_OF(rows)];

    Model *model;
    const char *problem = model_open(arena, path, &model);
    problem = problem ?: model_predict(model, (FeaturesVec){rows, COUNT_OF(rows), 0}, chances);
    assert(problem ? strstr(problem, path) && is_printable(problem)
                   : chances[0] >= 0 && chances[1] <= 1);
    model_close(model);
}
