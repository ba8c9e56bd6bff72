#include "target/machine.h"

#include "bridge/ir.h"
#include "support/text.h"
#include "target/tested_targets.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

static const Processor processors[] = {
#define PROCESSOR(names, width, pipes, l1, l2, l3, line, ...)                                      \
    {names, width, pipes, (l1) << 10, (l2) << 10, (l3) << 20, .line_bytes = line, __VA_ARGS__},
#include "target/processors.def"
};

/* The shares of the peaks that loops reach, fitted to bench/ on Zen 3 and Zen 4. */
static const double SHARE_OF_WIDTH = 0.75, SHARE_OF_PIPES = 0.875;
static const double GATHER_COST = 1.5, SCATTER_COST = 3; /* instructions for each lane, likewise */
enum { X86_MASK_REGISTERS = 7 }; /* k1 to k7: k0 cannot mask an instruction */

static const Processor *processor_of(LLVMValueRef function) {
    const char *name =
        ir_string_attribute(function, "tune-cpu") ?: ir_string_attribute(function, "target-cpu");
    for (unsigned i = 0; name && i < COUNT_OF(processors); i++)
        if (is_one_of(name, processors[i].names))
            return &processors[i];
    return processors;
}

/* Where it is no instruction, it is a call. */
static bool has_multiply_add(TargetInfo *costs, LLVMContextRef context) {

    LLVMTypeRef real = LLVMFloatTypeInContext(context), types[] = {real, real, real};
    unsigned fma = intrinsic_id("llvm.fma");
    return target_intrinsic_cost(costs, COST_THROUGHPUT, fma, real, types, COUNT_OF(types)) <= 2;
}

/* In registers of every size that holds shorts. */
static bool has_vnni(LLVMValueRef function) {
    if (function_has_feature(function, "+avx512bw"))
        return function_has_feature(function, "+avx512vnni") &&
               function_has_feature(function, "+avx512vl");
    return function_has_feature(function, "+avxvnni");
}

/* LLVM splits what is wider than its own loops, unless this attribute says that the function needs
 * it whole. Clang has already raised it for every argument and result, so no call changes. */
static const char LEGAL_WIDTH[] = "min-legal-vector-width";

static void make_wide_legal(LLVMValueRef function) {
    const char *legal = ir_string_attribute(function, LEGAL_WIDTH);
    if (legal && strtoul(legal, NULL, 10) < WIDE_BITS)
        ir_set_string_attribute(function, LEGAL_WIDTH, "512");
}

void allow_wide_vectors(const Machine *machine, LLVMValueRef function) {
    if (machine->vector_bits > machine->llvm_bits)
        make_wide_legal(function);
}

static bool is_wide_vector(LLVMValueRef function, LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
           LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), type) >
               NARROW_BITS;
}

void allow_wide_intrinsics(LLVMValueRef function) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (ir_calls(inst, "llvm.x86.avx512") && is_wide_vector(function, LLVMTypeOf(inst)))
                make_wide_legal(function);
}

static void dispose(void *target) {
    target_dispose(target);
}

static TargetInfo *wide_target_of(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    TargetInfo *target = target_with_attribute(analyses, function, LEGAL_WIDTH, "512");
    arena_on_free(arena, dispose, (void *)target);
    return target;
}

Machine machine_of(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    LLVMContextRef context = ir_context(function);
    TargetInfo *costs = target_of(analyses, function);
    const Processor *processor = processor_of(function);
    unsigned bits = target_vector_bits(costs);
    LLVMTypeRef mask = LLVMVectorType(LLVMInt1TypeInContext(context), 16);
    bool is_x86 = is_for_x86(function), has_avx512 = is_x86 && target_has_register_for(costs, mask);
    bool has_avx2 = is_x86 && function_has_feature(function, "+avx2");
    bool has_avx512vl = has_avx512 && function_has_feature(function, "+avx512vl");
    bool has_byte_shuffle = !is_x86 || function_has_feature(function, "+ssse3");
    bool has_byte_dot = is_x86 ? has_vnni(function) : function_has_feature(function, "+dotprod");
    bool chooses_width = has_avx512vl && processor->keeps_clock &&
                         !ir_string_attribute(function, "prefer-vector-width");
    unsigned llvm_bits = bits;
    if (chooses_width && bits == NARROW_BITS) {
        costs = wide_target_of(arena, analyses, function);
        bits = WIDE_BITS;
    }
    return (Machine){
        .costs = costs,
        .processor = processor,
        .issue_rate = SHARE_OF_WIDTH * processor->issue_width,
        .vector_issue_rate = SHARE_OF_PIPES * processor->vector_pipes,
        .wide_issue_rate =
            SHARE_OF_PIPES * (processor->wide_pipes ?: processor->vector_pipes / 2.0),
        .is_x86 = is_x86,
        .vector_bits = bits,
        .llvm_bits = llvm_bits,
        .chooses_width = chooses_width,
        .vector_registers = target_vector_registers(costs),
        .mask_registers = has_avx512 ? X86_MASK_REGISTERS : 0,
        .permuted_words = has_avx2 ? 8 : 0,
        .looked_up_bytes = has_avx2           ? 32
                           : has_byte_shuffle ? 16
                                              : 0,
        .has_compress = has_avx512vl,
        .has_rounding = !is_x86 || function_has_feature(function, "+sse4.1"),
        .counts_bits = is_x86 && function_has_feature(function, "+popcnt"),
        .permutes_word_pairs = has_avx512vl,
        .permutes_byte_pairs = has_avx512vl && function_has_feature(function, "+avx512vbmi"),
        .has_multiply_add = has_multiply_add(costs, context),
        .short_bits = function_has_feature(function, "+avx512bw") ? 512
                      : has_avx2                                  ? 256
                                                                  : 128,
        .has_rounded_product = !is_x86 || function_has_feature(function, "+ssse3"),
        .has_byte_dot = has_byte_dot,
        .has_mixed_byte_dot = has_byte_dot && (is_x86 || function_has_feature(function, "+i8mm")),
    };
}

/* LLVM's answers go by the element, except for vectors that are too short to be worth it. */
enum { SOME_LANES = 8 };

bool can_mask(const Machine *machine, LLVMTypeRef element, bool is_store) {
    return target_has_masked_access(machine->costs, LLVMVectorType(element, SOME_LANES), is_store);
}

bool can_gather(const Machine *machine, LLVMTypeRef element, bool is_store) {
    return target_has_fast_gather(machine->costs, LLVMVectorType(element, SOME_LANES), is_store);
}

static double gather_cycles(const Machine *machine, bool is_store) {
    return is_store ? machine->processor->scatter_cycles : machine->processor->gather_cycles;
}

double gather_cost(const Machine *machine, bool is_store, bool is_wide) {
    double rate = is_wide ? machine->wide_issue_rate : machine->vector_issue_rate;
    return gather_cycles(machine, is_store) * rate ?: is_store ? SCATTER_COST : GATHER_COST;
}

double masked_access_cost(const Machine *machine, LLVMTypeRef vector, bool is_store) {
    enum { STORE_COST_TO_LLVM = 8 }; /* of one register, on any x86 */
    double cost = target_masked_access_cost(machine->costs, vector, is_store);
    double cycles = machine->processor->masked_store_cycles;
    return is_store && cycles > 0 ? cost / STORE_COST_TO_LLVM * cycles * machine->vector_issue_rate
                                  : cost;
}

/* A lane's index is extracted and its element moved in about a cycle, or a little more to store. */
bool has_slow_gather(const Machine *machine, bool is_store) {
    return gather_cycles(machine, is_store) > (is_store ? 1.5 : 1);
}
