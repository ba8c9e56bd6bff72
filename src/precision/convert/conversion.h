/* What the files of the conversion stage share. */
#pragma once

#include "precision/program/runtime_calls.h"

/* The integer type that holds a format in a register. */
LLVMTypeRef format_type(const Program *program, Format format);

/* In memory a number is extended to the size of the real that it replaces, unless its object is
 * packed. Only a lone global is ever given a format that is wider. */
static inline unsigned slot_bits(const Cell *cell) {
    const Storage *storage = cell->storage;
    return cell->object->packing        ? SHORT_BITS
           : storage->format.width > 32 ? 64
                                        : storage->contents->bits;
}

/* Of the memory that a pointer reaches; one if that is not packed. */
static inline unsigned packing_behind(const Node *pointer) {
    return pointer->places.count > 0 ? pointer->places.items[0].object->packing ?: 1 : 1;
}

static inline bool is_part_of_multiply_add(const Node *node) {
    return node->op == OP_MULTIPLY ? node->is_helper
                                   : node->op == OP_ADD && operand(node, 1)->ir == node->ir;
}

LLVMValueRef fixed_constant(LLVMTypeRef type, double number, Format format);

/* These build at the builder's position. With `checks`, the code traps on an overflow. */
typedef struct {
    Program *program;
    bool checks;
    bool is_unbiased;
    Saturation saturation; /* of the result */
} Emitter;

LLVMValueRef emit_conversion(Emitter emitter, LLVMValueRef value, LLVMTypeRef real, Format from,
                             Format to);

/* Applies the emitter's saturation to a value that keeps its format. */
LLVMValueRef emit_saturation(Emitter emitter, LLVMValueRef value, Format format);

/* The operands are in the formats of their uses. */
LLVMValueRef emit_arithmetic(Emitter emitter, const Node *node, const LLVMValueRef *operands);

void find_changed_routines(Program *program);
void convert_program(Program *program);
void insert_range_checks(Program *program);
void unroll_short_loops(Program *program);
void convert_initializers(Program *program);

/* packing.c. The first comes before the routines are rewritten, and adds what it has replaced. */
void pack_addresses(Program *program, IrValueVec *replaced);
void pack_allocations(Program *program);

/* After the routines have been rewritten, and before what they replace is erased. */
void add_twins(Program *program, const char *const *names);
void describe_for_debugger(Program *program);
