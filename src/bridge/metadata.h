/* Metadata nodes that can be read and changed in place, which LLVM-C does not offer. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

LLVM_C_EXTERN_C_BEGIN

LLVMMetadataRef md_distinct(LLVMContextRef context, const LLVMMetadataRef *operands,
                            unsigned count);
LLVMContextRef md_context(LLVMMetadataRef node);

/* Reading is safe on anything: what is null, or no tuple, has no operands. */
unsigned md_count(LLVMMetadataRef tuple);
LLVMMetadataRef md_operand(LLVMMetadataRef tuple, unsigned index); /* null past the end */
bool md_is_distinct(LLVMMetadataRef tuple);
bool md_is_location(LLVMMetadataRef node);
const char *md_text(LLVMMetadataRef string); /* null if it is no string */
int64_t md_integer(LLVMMetadataRef constant, int64_t otherwise);

static inline bool md_has_operand(LLVMMetadataRef tuple, LLVMMetadataRef operand) {
    for (unsigned i = 0; i < md_count(tuple); i++)
        if (md_operand(tuple, i) == operand)
            return true;
    return false;
}

/* The DISubprogram around a DILocation, inlined or not, and its plain name. */
LLVMMetadataRef md_subprogram(LLVMMetadataRef location);
const char *md_subprogram_name(LLVMMetadataRef subprogram);
const char *md_unit_flags(LLVMMetadataRef subprogram); /* of its DICompileUnit, or null */

/* Only a distinct tuple can change. Removing an operand moves the last one into its place. */
void md_append(LLVMMetadataRef tuple, LLVMMetadataRef operand);
void md_remove(LLVMMetadataRef tuple, unsigned index);

static inline unsigned md_kind(LLVMContextRef context, const char *name) {
    return LLVMGetMDKindIDInContext(context, name, strlen(name));
}

/* The attachments of an instruction or a function. A null node removes one. */
LLVMMetadataRef md_attached(LLVMValueRef value, unsigned kind);
void md_attach(LLVMValueRef value, unsigned kind, LLVMMetadataRef node);

LLVM_C_EXTERN_C_END
