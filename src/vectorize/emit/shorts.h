/* The targets' own instructions for bytes and shorts, which take whole registers. */
#pragma once

#include "vectorize/emit/emitter.h"

typedef enum {
    X86_DISTANCES,  /* psadbw */
    X86_BYTE_PAIRS, /* pmaddubsw */
    X86_BYTE_DOT,   /* vpdpbusd */
    X86_SHORT_DOT,  /* pmaddwd */
    X86_ROUNDED,    /* pmulhrsw */
    X86_HIGH,       /* pmulhw */
    X86_PACK,       /* packssdw */
} X86Instruction;

/* For the size of register that the first operand fills. */
LLVMValueRef emit_x86(Emitter *e, X86Instruction instruction, LLVMValueRef *in, unsigned count);

/* One of the pieces of `lanes` lanes that a vector falls into. A short one is filled with zeros. */
LLVMValueRef emit_piece(Emitter *e, LLVMValueRef vector, unsigned piece, unsigned lanes);

LLVMValueRef const_like(const Emitter *e, LLVMValueRef vector, int64_t value); /* in every lane */

/* One part of a rounded product or a scaled sum. */
LLVMValueRef emit_fixed_point(Emitter *e, const Inst *inst, const LLVMValueRef *in);
