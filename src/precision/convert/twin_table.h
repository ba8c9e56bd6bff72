/* The twins of values that pass through memory or a call, in a table of runtime/checks.h. */
#pragma once

#include "precision/convert/conversion.h"

typedef struct {
    Program *program;
    LLVMValueRef entries, mask;
    Map original_of_global;
} TwinTable;

TwinTable new_twin_table(Program *program);

/* These build at the builder's position. */
LLVMValueRef build_as_double(const Program *program, LLVMValueRef value, Format format);
void keep_stored_twin(TwinTable *table, const Node *store, LLVMValueRef value, LLVMValueRef twin);
LLVMValueRef find_loaded_twin(TwinTable *table, const Node *load, LLVMValueRef value);
void copy_twins(TwinTable *table, const Node *copy);

/* `node` is a parameter or a result. */
void keep_passed_twin(TwinTable *table, const Node *node, LLVMValueRef value, LLVMValueRef twin);
LLVMValueRef find_passed_twin(TwinTable *table, const Node *node, LLVMValueRef value);
