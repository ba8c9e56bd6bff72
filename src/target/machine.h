/* The machine that a function is compiled for. What its instruction set has comes from LLVM, and
 * how large its core is from processors.def. */
#pragma once

#include "bridge/target.h"
#include "support/arena.h"

enum { NARROW_BITS = 256, WIDE_BITS = 512 }; /* the two that AVX-512 is used at */

typedef struct {
    const char *names;                     /* as LLVM spells them */
    unsigned issue_width, vector_pipes;    /* instructions in a cycle, at the peak */
    unsigned l1_bytes, l2_bytes, l3_bytes; /* of data, that one core can reach */
    unsigned line_bytes;
    double wide_pipes;                    /* that are left for vectors while some have 512 bits */
    bool keeps_clock;                     /* nearly, with those */
    double gather_cycles, scatter_cycles; /* for each lane; 0 for the usual costs */
    double masked_store_cycles;           /* for a register, with no mask registers; likewise */
} Processor;

typedef struct {
    TargetInfo *costs; /* LLVM's prices and latencies of arithmetic */
    const Processor *processor;
    double issue_rate, vector_issue_rate; /* instructions in a cycle, as loops sustain them */

    double wide_issue_rate; /* the second, in a loop with vectors of WIDE_BITS */

    bool is_x86;
    unsigned vector_bits; /* the widest that Weft may use; 0 with no vector unit */
    unsigned llvm_bits;   /* those of LLVM's own loops, which may be narrower */
    bool chooses_width;   /* the user has named none, so NARROW_BITS will do as well as wider */
    unsigned vector_registers;
    unsigned mask_registers;  /* 0 if masks live in vector registers */
    unsigned permuted_words;  /* of 32 bits, that one instruction reorders by a vector; or 0 */
    unsigned looked_up_bytes; /* that one instruction picks from a table of 16; or 0 */
    bool has_compress;        /* moves the lanes that are on to the front of a register */
    bool counts_bits;         /* of a general register, in one instruction */
    bool permutes_word_pairs, permutes_byte_pairs; /* picks them from any two whole registers */
    bool has_multiply_add;
    bool has_rounding;        /* to whole numbers, in floating point */
    unsigned short_bits;      /* of the widest register that computes with bytes and shorts */
    bool has_rounded_product; /* of shorts; on x86 also the product of unsigned and signed bytes */
    bool has_byte_dot;        /* adds the products of four pairs of bytes to a word */
    bool has_mixed_byte_dot;  /* the same for unsigned by signed, which is all that x86 has */
} Machine;

Machine machine_of(Arena *arena, Analyses *analyses, LLVMValueRef function);

/* Code with vectors that are wider than LLVM's needs the first, or they would be split. The second
 * does the same if an intrinsic leaves no choice. LLVM's own loops keep their width. */
void allow_wide_vectors(const Machine *machine, LLVMValueRef function);
void allow_wide_intrinsics(LLVMValueRef function);

/* In vector instructions, at the rate of a loop that is wide or not. */
double gather_cost(const Machine *machine, bool is_store, bool is_wide); /* of each lane */

/* Likewise, for what a mask in a vector register adds to an access. */
double masked_access_cost(const Machine *machine, LLVMTypeRef vector, bool is_store);

/* Whether single loads or stores are faster, in a loop with no mask to mind. */
bool has_slow_gather(const Machine *machine, bool is_store);

/* Whether a register of such elements can be loaded or stored under a mask; and whether it can be
 * gathered or scattered by an instruction that is worth using. */
bool can_mask(const Machine *machine, LLVMTypeRef element, bool is_store);
bool can_gather(const Machine *machine, LLVMTypeRef element, bool is_store);

/* Latencies in cycles, and the like. These are the same for all processors: each is a round figure
 * that was fitted, with the rest of the cost model, to bench/ on AMD's Zen 3 and Zen 4. */
static const double LOAD_LATENCY = 6, FLOAT_LATENCY = 4, PRODUCT_LATENCY = 5, SHUFFLE_LATENCY = 3;
static const double MASK_TEST_LATENCY = 4, MISPREDICTION = 16;
static const double WAITING_INSTRUCTIONS = 100; /* for their operands, at once */
