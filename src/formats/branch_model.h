/* A branch model: an ONNX file, run by ONNX Runtime. The library is loaded on first use.
 *
 * A model takes a float tensor of N rows of FEATURE_COUNT columns, returns N probabilities, and
 * holds its feature version in the metadata under MODEL_VERSION_KEY. */
#pragma once

#include "formats/branch_features.h"

#define MODEL_VERSION_KEY "weft.feature_version"

typedef struct Model Model;

/* These return null, or a message that names the file and the cause. */

/* Whether ONNX Runtime can be loaded. The message also says how to get it. */
const char *model_runtime_problem(Arena *arena);

/* A null path means the model that is built into Weft. The model lives in the arena. */
const char *model_open(Arena *arena, const char *path, Model **opened);

/* For each row, the chance of its `taken` side. */
const char *model_predict(Model *model, FeaturesVec rows, float *chances);

void model_close(Model *model);
