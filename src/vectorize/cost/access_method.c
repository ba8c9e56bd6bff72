#include "vectorize/cost/access_method.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "plan/import.h"
#include "target/permutes.h"
#include "vectorize/analysis/periods.h"

#include <math.h>

/* A masked access that costs more than this many plain ones is worth a branch to avoid. */
enum { CHEAP_MASKED_ACCESS = 2 };
enum { MAX_SHARING_DISTANCE = 128 };
/* Instructions for each lane. A load of its own takes more, and so does any gather. */
static const double MOST_FOR_LOOKUP = 2.25, MOST_FOR_MASKED_LOOKUP = 4, MOST_BESIDE_GATHER = 1.75;

static bool is_contiguous(const Plan *plan, const Inst *access) {
    int64_t bytes = type_bytes(plan, accessed_type(access));
    return access->access.kind == ACCESS_STRIDED &&
           (access->access.scale == bytes || access->access.scale == -bytes);
}

/* Of the whole object, if that starts at the pointer. */
static uint64_t table_bytes(const Plan *plan, LLVMValueRef pointer) {
    if (LLVMIsAAllocaInst(pointer))
        return checks_every_byte(plan->function) ? 0 : ir_static_alloca_bytes(pointer);
    bool is_readable = LLVMIsAGlobalVariable(pointer) && is_defined_for_good(pointer) &&
                       (LLVMIsGlobalConstant(pointer) || !checks_every_byte(plan->function));
    return is_readable ? LLVMABISizeOfType(plan->layout, LLVMGlobalGetValueType(pointer)) : 0;
}

unsigned small_table_length(const Plan *plan, const Inst *load, unsigned width) {
    enum { LONGEST_TABLE = 256 };
    if (load->op != OP_LOAD || load->access.kind != ACCESS_INDEXED ||
        load->access.scale != type_bytes(plan, load->type) || load->access.group ||
        type_is_pointer(load->type))
        return 0;
    unsigned period = period_of_index(operand(load, 1));
    if (period > 0 && period <= width && !load->mask && !(load->flags & OWN_MEMORY))
        return period;
    if (operand(load, 0)->op != OP_INPUT)
        return 0;
    uint64_t length = table_bytes(plan, operand(load, 0)->origin) / (uint64_t)load->access.scale;
    return length <= LONGEST_TABLE ? (unsigned)length : 0;
}

double cost_of_permuting(const Plan *plan, const Inst *load, unsigned width) {
    unsigned length = small_table_length(plan, load, width);
    return length > 1 ? lookup_cost(&plan->machine, length, type_bytes(plan, load->type), width)
                      : INFINITY;
}

static bool is_worth_permuting(const Plan *plan, const Inst *load, unsigned width) {
    double cost = cost_of_permuting(plan, load, width);
    if (cost > (load->mask ? MOST_FOR_MASKED_LOOKUP : MOST_FOR_LOOKUP) * width)
        return false;
    bool is_wide = type_bits(plan, load->type) * width > NARROW_BITS;
    return !can_gather(&plan->machine, load->type, false) ||
           cost <= width * fmax(MOST_BESIDE_GATHER, gather_cost(&plan->machine, false, is_wide));
}

/* With no mask registers, a masked store is too slow to take several of, and so is a long mask. */
static bool can_mask_group(const Plan *plan, const Inst *access) {
    LLVMTypeRef element = accessed_type(access);
    int64_t fields = access->access.scale / type_bytes(plan, element);
    bool is_store = access->op == OP_STORE;
    return can_mask(&plan->machine, element, is_store) &&
           (plan->machine.mask_registers > 0 ? fields <= MAX_RECORD_FIELDS
                                             : fields == 2 && !is_store);
}

AccessMethod access_method(const Plan *plan, const Inst *access, unsigned width, bool is_masked) {
    LLVMTypeRef vector = LLVMVectorType(accessed_type(access), width);
    bool is_store = access->op == OP_STORE;
    if (access->access.kind == ACCESS_UNIFORM)
        return METHOD_SCALAR;
    if (is_contiguous(plan, access) &&
        (!is_masked || target_has_masked_access(plan->machine.costs, vector, is_store)))
        return METHOD_CONTIGUOUS;
    if (access->access.kind == ACCESS_STRIDED && (is_store || access->flags & FEW_LANES) &&
        is_masked && !access->access.group && type_bytes(plan, accessed_type(access)) < 4)
        return METHOD_SET_BITS;
    if (is_worth_permuting(plan, access, width))
        return METHOD_PERMUTE;
    const AccessGroup *group = access->access.group;
    if (group && group->is_dense && (!is_masked || can_mask_group(plan, access)))
        return METHOD_GROUP;
    if (group && group->fields.count > 1 && group->fields.count <= MAX_RECORD_FIELDS &&
        padded_record_size(group->fields.count) <= width &&
        type_bytes(plan, accessed_type(access)) >= 4)
        return METHOD_RECORDS;
    if (!is_masked && has_slow_gather(&plan->machine, is_store))
        return METHOD_LANES;
    return target_has_fast_gather(plan->machine.costs, vector, is_store) ? METHOD_GATHER
                                                                         : METHOD_LANES;
}

bool gathers_pairs(const Plan *plan, const Inst *load) {
    const Machine *machine = &plan->machine;
    return load->op == OP_LOAD && load->access.group->fields.count == 2 &&
           type_bytes(plan, load->type) == 4 && machine->mask_registers > 0 &&
           machine->processor->gather_cycles > 0 && !has_slow_gather(machine, false);
}

const Inst *narrow_index(const Plan *plan, const Inst *access) {
    const Inst *index = operand(access, 1);
    const Inst *source = index->op == OP_ZEXT ? operand(index, 0) : index;
    return source->type == int_type(plan, 32) ? source : index;
}

bool reads_fixed_table(const Inst *access) {
    const Inst *base = operand(access, 0);
    while (base->op == OP_PTRADD && !operand(base, 1)->block)
        base = operand(base, 0);
    return !base->block;
}

const Inst *first_with_same_indices(const Inst *access) {
    const Inst *first = access, *other = access->previous;
    for (unsigned distance = 0; other && distance < MAX_SHARING_DISTANCE; distance++) {
        if (other->op == OP_LOAD && other->access.kind == ACCESS_INDEXED &&
            operand(other, 1) == operand(access, 1) && other->mask == access->mask &&
            reads_fixed_table(other) == reads_fixed_table(access))
            first = other;
        other = other->previous;
    }
    return first;
}

bool has_unmasked_version(const Plan *plan, const Inst *access, unsigned width) {
    AccessMethod masked = access_method(plan, access, width, true);
    if (masked != METHOD_CONTIGUOUS)
        return masked != access_method(plan, access, width, false) &&
               !(masked == METHOD_GATHER &&
                 access_method(plan, access, width, false) == METHOD_LANES);
    LLVMTypeRef vector = LLVMVectorType(accessed_type(access), width);
    unsigned registers = (type_bits(plan, vector) - 1) / plan->machine.vector_bits + 1;
    return target_masked_access_cost(plan->machine.costs, vector, access->op == OP_STORE) >
           CHEAP_MASKED_ACCESS * registers;
}

bool may_load_idle_lanes(const Plan *plan, const Inst *access) {
    return access->op == OP_LOAD && !checks_every_byte(plan->function) &&
           (is_contiguous(plan, access) ||
            (access->access.group && access->access.group->is_dense));
}

unsigned readable_block_bytes(const Plan *plan) {
    enum { TAG_GRANULE = 16 };
    return plan->machine.is_x86 ? plan->machine.vector_bits / 8 : TAG_GRANULE;
}

unsigned lanes_in_readable_block(const Plan *plan, const Inst *access, unsigned width) {
    enum { SHORTEST_BLOCK = 4 }; /* for Valgrind */
    unsigned bytes = type_bytes(plan, accessed_type(access));
    unsigned most = readable_block_bytes(plan) / bytes, lanes = width < most ? width : most;
    bool is_readable = may_load_idle_lanes(plan, access) && !access->access.group &&
                       access->access.scale > 0 && lanes * bytes >= SHORTEST_BLOCK &&
                       access_method(plan, access, width, true) != METHOD_CONTIGUOUS;
    return is_readable ? lanes : 0;
}

double chance_of_needing_no_mask(const Plan *plan, const Inst *access) {
    bool is_tail = plan->entry->mask;
    return is_tail ? 0.3 : may_load_idle_lanes(plan, access) ? 0.8 : 0.5;
}
