/* Watching LLVM's passes from outside, without changing what they do. */
#pragma once

#include "bridge/loops.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    const char *name; /* of its class, such as LoopUnrollPass */
    LLVMModuleRef module;
    LLVMValueRef function; /* null for a pass over a module, or over a cycle of the call graph */
    IrLoop *loop;          /* null unless the pass runs on a loop, and once that is deleted */
    bool is_on_module;
} PassRun;

typedef enum { CHANGED_NOTHING, CHANGED_INSTRUCTIONS, CHANGED_CONTROL_FLOW } PassEffect;

typedef struct {
    const char *key, *value;
} LlvmRemarkArgument;

typedef struct {
    const char *pass, *name, *message;
    LLVMValueRef function;
    LLVMBasicBlockRef block; /* may be null */
    const char *path;        /* null without a location */
    unsigned line, column;
    const LlvmRemarkArgument *arguments;
    unsigned argument_count;
} LlvmRemark;

/* Pass managers and adaptors nest, and are reported like any other pass. */
typedef struct {
    /* `analyses` are the watcher's own. Several passes do more when they find an analysis cached,
     * so asking LLVM's would change the code. They must be cleared before the IR changes. */
    void *(*create)(Analyses *analyses, const void *settings);
    void (*destroy)(void *state);
    /* Returns whether to hear this pass's remarks, which cost time to compose. */
    bool (*before)(void *state, const PassRun *run);
    void (*after)(void *state, const PassRun *run, PassEffect effect);
    void (*hear)(void *state, const LlvmRemark *remark);
} PassWatcher;

void watch_passes(void *pass_builder, const PassWatcher *watcher, const void *settings);

/* The state of the watcher in this context, or null. It lasts through code generation. */
void *watcher_state(LLVMContextRef context);

void analyses_clear(Analyses *analyses);

LLVM_C_EXTERN_C_END
