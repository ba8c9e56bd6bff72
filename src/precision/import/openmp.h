/* All that precision tuning knows about clang's lowering of OpenMP. */
#pragma once

#include "precision/program/program.h"

/* Undoes the type punning in clang's output, before variables move to registers. */
void openmp_expose_data(Program *program);

/* Inlines each task's body into its entry function. Returns whether there were any. */
bool openmp_flatten_tasks(Program *program);

/* A trampoline is a direct call to an outlined function, right after the run-time call that would
 * have reached it. While it exists, the run-time call holds null in place of the function. */
void openmp_insert_trampolines(Program *program);
void openmp_remove_trampolines(Program *program);

/* Whether a call to the run time leaves the program's data alone. */
bool openmp_call_is_inert(LLVMValueRef call);
bool openmp_allocates_task(LLVMValueRef call);

/* Whether an address is turned into an integer only to name a task's dependence. */
bool openmp_names_dependence(LLVMValueRef user);

/* The loop whose iterations a call to the run time divides among threads; or null. */
struct IrLoop *openmp_shared_loop(Program *program, LLVMValueRef call, bool *has_chunk_loop);

#define OPENMP_LOOP_STARTS "__kmpc_for_static_init_* __kmpc_dispatch_init_*"
#define OPENMP_REDUCE "__kmpc_reduce __kmpc_reduce_nowait"
#define OPENMP_SPAWN "__kmpc_omp_task __kmpc_omp_task_with_deps"

/* Operands of the run time's functions. */
enum { FORK_FUNCTION = 2, REDUCE_FUNCTION = 5, SPAWN_TASK = 2, TASK_FLAGS = 2, TASK_ENTRY = 5 };
enum { OPENMP_REDUCE_LIST = 4 };
