#include "target/machine.h"

#include "bridge/ir.h"
#include "support/text.h"
#include "target/tested_targets.h"

static const Processor processors[] = {
#define PROCESSOR(names, width, pipes, l1, l2, l3, line)                                           \
    {names, width, pipes, (l1) << 10, (l2) << 10, (l3) << 20, line},
#include "target/processors.def"
};

/* The shares of the peaks that loops reach, fitted to bench/ on Zen 3 and Zen 4. */
static const double SHARE_OF_WIDTH = 0.75, SHARE_OF_PIPES = 0.875;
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
    static const char name[] = "llvm.fma";
    LLVMTypeRef real = LLVMFloatTypeInContext(context), types[] = {real, real, real};
    unsigned fma = LLVMLookupIntrinsicID(name, sizeof name - 1);
    return target_intrinsic_cost(costs, COST_THROUGHPUT, fma, real, types, COUNT_OF(types)) <= 2;
}

/* In registers of every size that holds shorts. */
static bool has_vnni(LLVMValueRef function) {
    if (function_has_feature(function, "+avx512bw"))
        return function_has_feature(function, "+avx512vnni") &&
               function_has_feature(function, "+avx512vl");
    return function_has_feature(function, "+avxvnni");
}

Machine machine_of(Analyses *analyses, LLVMValueRef function) {
    LLVMContextRef context = ir_context(function);
    TargetInfo *costs = target_of(analyses, function);
    const Processor *processor = processor_of(function);
    unsigned bits = target_vector_bits(costs);
    LLVMTypeRef mask = LLVMVectorType(LLVMInt1TypeInContext(context), 16);
    bool is_x86 = is_for_x86(function), has_avx512 = is_x86 && target_has_register_for(costs, mask);
    bool has_avx2 = is_x86 && function_has_feature(function, "+avx2");
    return (Machine){
        .costs = costs,
        .processor = processor,
        .issue_rate = SHARE_OF_WIDTH * processor->issue_width,
        .vector_issue_rate = SHARE_OF_PIPES * processor->vector_pipes,
        .is_x86 = is_x86,
        .vector_bits = bits,
        .vector_registers = target_vector_registers(costs),
        .mask_registers = has_avx512 ? X86_MASK_REGISTERS : 0,
        .permuted_words = has_avx2 ? 8 : 0,
        .looked_up_bytes = has_avx2                                              ? 32
                           : !is_x86 || function_has_feature(function, "+ssse3") ? 16
                                                                                 : 0,
        .has_compress = has_avx512 && function_has_feature(function, "+avx512vl"),
        .has_rounding = !is_x86 || function_has_feature(function, "+sse4.1"),
        .counts_bits = is_x86 && function_has_feature(function, "+popcnt"),
        .has_multiply_add = has_multiply_add(costs, context),
        .short_bits = function_has_feature(function, "+avx512bw") ? 512
                      : has_avx2                                  ? 256
                                                                  : 128,
        .has_rounded_product = !is_x86 || function_has_feature(function, "+ssse3"),
        .has_byte_dot = is_x86 ? has_vnni(function) : function_has_feature(function, "+dotprod"),
        .has_mixed_byte_dot = is_x86 ? has_vnni(function)
                                     : function_has_feature(function, "+dotprod") &&
                                           function_has_feature(function, "+i8mm"),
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
