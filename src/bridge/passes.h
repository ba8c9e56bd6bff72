/* LLVM's pass manager, for passes written in C. */
#pragma once

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* Computes and caches LLVM's analyses of functions. */
typedef struct Analyses Analyses;

/* Must follow a change to a function, before its analyses are asked for again. */
void analyses_invalidate(Analyses *analyses, LLVMValueRef function);

/* Counts one step of a pass towards -opt-bisect-limit, and says whether it may be taken. */
bool bisect_allows(LLVMContextRef context, const char *pass, const char *step);

/* A pass over LLVM IR. It sets one of the two functions, which returns whether it changed the IR.
 */
typedef struct {
    const char *name; /* for opt -passes= */
    bool (*run_on_module)(LLVMModuleRef module, Analyses *analyses);
    bool (*run_on_function)(LLVMValueRef function, Analyses *analyses);
    bool is_required; /* runs even on optnone functions, and past -opt-bisect-limit */
} IrPass;

/* The places in LLVM's pipelines where passes can be added. */
typedef enum {
    AT_PIPELINE_START,
    AT_EARLY_SIMPLIFICATION, /* after the first clean-up, before profiles are applied */
    AT_PEEPHOLE,             /* after each run of InstCombine; takes function passes only */
    AT_OPTIMIZER_EARLY,      /* after inlining */
    AT_VECTORIZER_START,     /* takes function passes only */
    AT_VECTORIZER_END,       /* likewise */
    AT_OPTIMIZER_LAST,
    AT_FULL_LTO_EARLY,
    AT_FULL_LTO_LAST,
} PipelinePoint;

typedef enum {
    LTO_NONE,
    LTO_THIN_COMPILE,
    LTO_THIN_LINK,
    LTO_FULL_COMPILE,
    LTO_FULL_LINK
} LtoPhase;

/* One of those places, in a pipeline that is being built. */
typedef struct {
    PipelinePoint point;
    unsigned speed_level; /* 0 to 3 */
    unsigned size_level;  /* 1 for -Os, 2 for -Oz */
    LtoPhase lto_phase;   /* LTO_NONE at the start and vectorizer points, where LLVM does not say */
    void *module_passes, *function_passes; /* LLVM's pass manager: one of the two is set */
} PipelineSlot;

void slot_add_pass(const PipelineSlot *slot, const IrPass *pass);

LLVM_C_EXTERN_C_END
