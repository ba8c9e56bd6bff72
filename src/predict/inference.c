#include "predict/inference.h"

#include "report/warn.h"

#include <stdatomic.h>

Model *open_model_for(Arena *arena, LLVMModuleRef module, const char *path) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const char *problem = model_runtime_problem(arena);
    if (problem) {
        if (!atomic_flag_test_and_set(&has_warned))
            warn_at(module, source_place(module, NULL), WARNING_NO_MODEL,
                    "branch probabilities are left to LLVM's heuristics: %s", problem);
        return NULL;
    }
    Model *model;
    if ((problem = model_open(arena, path, &model)))
        error_at(module, (SourcePlace){0}, "%s", problem);
    return model;
}

static void normalize(float *chances, unsigned count) {
    double sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += chances[i];
    for (unsigned i = 0; i < count; i++)
        chances[i] = sum > 0 ? chances[i] / sum : 1.0 / count;
}

float *infer_chances(Arena *arena, LLVMModuleRef module, Model *model, const Branches *all) {
    float *chances = NEW_ARRAY(arena, float, all->rows.count + 1);
    const char *problem = model_predict(model, all->rows, chances);
    if (problem) {
        error_at(module, (SourcePlace){0}, "%s", problem);
        return NULL;
    }
    vec_each (branch, all->branches)
        if (branch.row_of_successor)
            normalize(chances + branch.first_row, branch.row_count);
    return chances;
}
