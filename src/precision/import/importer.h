/* What the files that turn instructions into nodes share. */
#pragma once

#include "precision/import/import.h"

typedef struct {
    Program *program;
    Routine *routine;
    Block *block;
    Map node_of, block_of;
} Importer;

Node *new_node(Program *program, Op op, LLVMValueRef ir, LLVMTypeRef type);
Node *new_constant(Program *program, LLVMTypeRef type, double number);
Node *node_for(Importer *importer, LLVMValueRef value);
Use *add_use(Program *program, Node *user, Node *node, int index);
Use *use_operand(Importer *importer, Node *user, unsigned index);
void set_op(Importer *importer, Node *node, Op op, unsigned operand_count);

/* A step that runs before the node that is being imported. */
Node *add_helper(Importer *importer, Op op, LLVMValueRef ir, LLVMTypeRef type);

void make_copy(Program *program, Node *copy, Node *to, Node *from, LLVMTypeRef type);
bool import_update_loop(Importer *importer, Node *node);
void import_store(Importer *importer, Node *node);

/* NaN for anything but a constant. */
double constant_operand(const Node *node, unsigned index);

void import_call(Importer *importer, Node *node);
