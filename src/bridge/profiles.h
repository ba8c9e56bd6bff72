/* Profiles and branch probabilities. */
#pragma once

#include "bridge/passes.h"

#include <stddef.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* From the branch's weights if it has any, and otherwise from LLVM's heuristics. */
double ir_edge_probability(Analyses *analyses, LLVMValueRef terminator, unsigned successor);

/* How often a block runs, per call of its function. */
double ir_block_frequency(Analyses *analyses, LLVMBasicBlockRef block);

/* By the module's profile, and LLVM's threshold. */
bool ir_is_cold_block(Analyses *analyses, LLVMBasicBlockRef block);

typedef enum { WEIGHTS_NONE, WEIGHTS_PLAIN, WEIGHTS_FROM_EXPECT } WeightsOrigin;

/* `weights` has one element for each successor. Setting null removes them. */
WeightsOrigin ir_branch_weights(LLVMValueRef terminator, uint32_t *weights);
void ir_set_branch_weights(LLVMValueRef terminator, const uint32_t *weights);

/* Negative if the function has none. */
int64_t ir_entry_count(LLVMValueRef function);
void ir_set_entry_count(LLVMValueRef function, uint64_t count);

/* An indexed profile, as llvm-profdata writes it. */
typedef struct Profile Profile;
typedef enum { PROFILE_FRONT_END, PROFILE_IR, PROFILE_CONTEXT_SENSITIVE } ProfileKind;

/* Null on failure, with the cause in `problem`, to be freed with LLVMDisposeMessage. */
Profile *profile_open(const char *path, char **problem);
void profile_close(Profile *profile);
ProfileKind profile_kind(const Profile *profile);

/* Whether the profile has counts under this function's name, whether or not they fit it. */
bool profile_names(Profile *profile, LLVMValueRef function);

/* Gives weights and an entry count to each function that the profile fits, silently. */
void profile_apply(const char *path, bool is_context_sensitive, LLVMModuleRef module);

/* Between its last extension point and the place where it applies profiles, LLVM cleans the module
 * up and inlines small functions. This stands for those passes; to run, null means those of -O2. */
typedef struct ProfilePrelude ProfilePrelude;
void prelude_run(const ProfilePrelude *prelude, LLVMModuleRef module);

/* Returns whether it changed the IR. */
typedef bool PreludePass(LLVMModuleRef module, Analyses *analyses, const ProfilePrelude *prelude);

/* The slot must be AT_EARLY_SIMPLIFICATION. */
void slot_add_prelude_pass(const PipelineSlot *slot, PreludePass *pass);

/* A copy of a module that no remark, report or other pass sees. */
typedef struct {
    LLVMModuleRef module;
    Analyses *analyses;
} ModuleCopy;

/* The prelude, unless it is null, is run on the copy. */
ModuleCopy *module_copy_new(LLVMModuleRef module, const ProfilePrelude *prelude);
void module_copy_free(ModuleCopy *copy);

LLVM_C_EXTERN_C_END
