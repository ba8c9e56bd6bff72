/* From LLVM IR to routines, blocks and nodes. */
#pragma once

#include "precision/program/program.h"

/* marks.c */
bool read_marks(Program *program); /* false if there are none */
void remove_marks(Program *program);
void fail_in_annotation(Program *program, Mark *mark, unsigned position, const char *message);

/* routines.c */
void simplify_functions(Program *program);
void build_routines(Program *program);
bool is_exported(LLVMValueRef function);
void undo_needless_clones(Program *program);
void tidy_clones(Program *program);

/* reloads.c */
void drop_reloads(LLVMValueRef function);

/* blocks.c */
bool can_analyze(Program *program, LLVMValueRef function);
void build_blocks(Program *program, Routine *routine, Map *block_of);

/* nodes.c */
void build_nodes(Program *program, Routine *routine);
void bind_call(Program *program, Node *call, Routine *callee);
void link_users(Program *program);

/* linking.c */
void wait_for_link(const Program *program);
bool stop_waiting(Program *program); /* false if no function has waited */
void make_up_optimization(LLVMModuleRef module);
