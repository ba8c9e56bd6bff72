/* Where the scalars of an object lie. An object is taken as an array of its type, of any length. */
#pragma once

#include "precision/program/program.h"

int64_t size_of(const Program *program, LLVMTypeRef type);

/* In bytes; infinite if it is not known. */
double object_size(const Program *program, const Object *object);

/* Gives an object its type, and so its cells. */
void set_object_type(Program *program, Object *object, LLVMTypeRef type);

/* The offset of the same byte in the first element of every array around it. */
int64_t first_element_offset(const Program *program, const Object *object, int64_t offset);

/* The cell that holds a byte, or null for padding. `within` receives the byte's place in it. */
Cell *cell_at(const Program *program, const Object *object, int64_t offset, int64_t *within);

/* Whether steps of `stride` bytes from an offset walk an array. With no stride, whether the offset
 * is in an array within the object's type. */
bool walks_array(const Program *program, const Object *object, int64_t offset, int64_t stride);

/* The types that start at an offset, from the outermost in, arrays left out. */
typedef VEC(LLVMTypeRef) TypeVec;
TypeVec types_at(const Program *program, const Object *object, int64_t offset);

bool is_array_type(LLVMTypeRef type); /* vectors count */

/* Calls `visit` for each scalar of a constant. A part that is all zeros or undefined is one call.
 */
typedef void ConstantVisitor(void *context, LLVMValueRef part, int64_t offset);
void visit_constant(const Program *program, LLVMValueRef constant, int64_t offset,
                    ConstantVisitor *visit, void *context);

unsigned element_count(LLVMTypeRef aggregate);
int64_t element_offset(const Program *program, LLVMTypeRef aggregate, unsigned index);
