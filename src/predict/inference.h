/* Ask the model about a module's branches. */
#pragma once

#include "formats/branch_model.h"
#include "predict/branches.h"

/* Null after a warning that there is no ONNX Runtime, or an error about the model. */
Model *open_model_for(Arena *arena, LLVMModuleRef module, const char *path);

/* A chance for each row; those of one switch add up to 1. Null after an error. */
float *infer_chances(Arena *arena, LLVMModuleRef module, Model *model, const Branches *all);
