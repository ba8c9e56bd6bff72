#include "vectorize/analysis/loads.h"

#include "bridge/dominance.h"
#include "bridge/memory.h"
#include "plan/import.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/cache.h"
#include "vectorize/analysis/shapes.h"
#include "vectorize/analysis/trips.h"

#include <stdlib.h>

enum { MAX_WRITES = 256 }; /* with more in a loop, any is taken to change any load */

typedef struct LoopMemory {
    InstVec reads, writes;
    bool *changes; /* by id: may differ from one trip to the next. Made on demand */
    unsigned routine_end;
} LoopMemory;

static LoopMemory *memory_of(Plan *plan, const Region *loop) {
    const void *key = loop ? (const void *)loop : plan;
    LoopMemory *memory = map_get(&answers_of(plan)->memory, key);
    if (memory)
        return memory;
    memory = NEW(plan->arena, LoopMemory);
    InstVec insts = loop ? region_memory_insts(plan, loop) : plan_list_insts(plan);
    vec_each (inst, insts)
        if (is_access(inst) || may_write_anywhere(inst))
            vec_push(plan->arena, inst->op == OP_LOAD ? &memory->reads : &memory->writes, inst);
    map_put(plan->arena, &answers_of(plan)->memory, key, memory);
    return memory;
}

InstVec writers_of(Plan *plan, const Inst *load, const Region *loop) {
    InstVec writes = memory_of(plan, loop)->writes, writers = {0};
    if (writes.count > MAX_WRITES)
        return writes;
    vec_each (write, writes)
        if (may_write_to(plan, write, load))
            vec_push(plan->arena, &writers, write);
    return writers;
}

static bool has_one_value(Plan *plan, const Inst *value, const Inst *load, const Region *loop,
                          unsigned *budget) {
    if (is_fixed_in(loop, value))
        return true;
    bool is_same = *budget > 0 && value->block == load->block &&
                   (value->op == OP_LOAD ? writers_of(plan, value, loop).count == 0
                                         : op_is(value->op, PURE) && value->op != OP_ESCAPE);
    *budget -= is_same;
    for (unsigned i = 0; is_same && i < value->operands.count; i++)
        is_same = has_one_value(plan, operand(value, i), load, loop, budget);
    return is_same;
}

const Region *loop_of_one_value(Plan *plan, const Inst *load) {
    const Region *best = NULL, *loop = load->block->region;
    unsigned budget = MAX_EXPRESSION_DEPTH;
    for (; loop && has_one_value(plan, load, load, loop, &budget); loop = loop->parent)
        best = loop;
    return best;
}

static Scev *address_of(const Plan *plan, const Inst *access) {
    return access->is_original ? scev_of(plan->evolution, access->access.pointer) : NULL;
}

static Induction walk_of(const Plan *plan, const Inst *load) {
    IrLoop *loop = source_loop_of(plan, load->block);
    return induction_of(loop ? address_of(plan, load) : NULL, loop);
}

/* Whether the load reads where the other access was one trip earlier. */
static bool trails(const Plan *plan, const Inst *load, const Inst *other) {
    const Region *loop = load->block->region;
    return other->block && other->block->region == loop && dominates(other->block, loop->latch) &&
           load->type == accessed_type(other) && walk_of(plan, load).step && other->is_original &&
           scev_subtract(plan->evolution, address_of(plan, other), address_of(plan, load)) ==
               walk_of(plan, load).step;
}

Inst *value_from_last_trip(Plan *plan, const Inst *load) {
    const Region *loop = load->block->region;
    InstVec writers = writers_of(plan, load, loop);
    Inst *store = writers.count == 1 ? writers.items[0] : NULL;
    if (!store || store->op != OP_STORE || comes_before(store, load))
        return NULL;
    if (trails(plan, load, store))
        return stored_value(store);
    /* A private array that is updated in place: the last trip loaded what this one overwrites. */
    if (llabs(walk_of(plan, load).constant_step) < type_bytes(plan, load->type) ||
        address_of(plan, store) != address_of(plan, load) || accessed_type(store) != load->type ||
        !plan_owns_object(plan, underlying_object(load->access.pointer)))
        return NULL;
    vec_each (ahead, memory_of(plan, loop)->reads)
        if (ahead->block == loop->header && trails(plan, load, ahead))
            return ahead;
    return NULL;
}

/* Masking will make these come out otherwise once a lane has left. */
static bool depends_on_mask(const Inst *inst) {
    int64_t divisor;
    if (inst->op == OP_PHI)
        return is_varying(inst) && !is_header(inst->block);
    if (op_is(inst->op, DIVIDES))
        return is_varying(inst) && !(is_constant(operand(inst, 1), &divisor) && divisor > 0);
    return inst->flags & ACTIVE_LANES;
}

static void find_changing(const Plan *plan, const Region *loop, bool *changes) {
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (unsigned order = loop->header->order; order <= loop->latch->order; order++) {
            each_inst (inst, plan->blocks.items[order]) {
                bool is_changing =
                    inst->op == OP_PHI ? inst->block == loop->header : !op_is(inst->op, PURE);
                is_changing |= depends_on_mask(inst);
                vec_each (value, inst->operands)
                    is_changing |= changes[value->id];
                has_more |= is_changing && !changes[inst->id];
                changes[inst->id] = is_changing;
            }
        }
    }
}

/* The blocks up to this one are run in the same way by all lanes, in every trip. */
static unsigned end_of_routine(const Plan *plan, const Region *loop, const bool *changes) {
    for (unsigned order = loop->header->order; order < loop->latch->order; order++) {
        const Block *block = plan->blocks.items[order];
        if (!block->condition || (is_uniform(block->condition) && !changes[block->condition->id]))
            continue;
        const Region *inner = block->region;
        while (inner != loop && inner->parent != loop)
            inner = inner->parent;
        return inner == loop ? order : inner->header->order - 1;
    }
    return loop->latch->order;
}

bool is_safe_after_leaving(Plan *plan, const Inst *load, const Region *loop) {
    LoopMemory *memory = memory_of(plan, loop);
    if (!memory->changes) {
        memory->changes = NEW_ARRAY(plan->arena, bool, plan->inst_count);
        find_changing(plan, loop, memory->changes);
        memory->routine_end = end_of_routine(plan, loop, memory->changes);
        vec_each (write, memory->writes)
            memory->routine_end = may_write_anywhere(write) ? 0 : memory->routine_end;
    }
    bool is_repeated = load->block->order <= memory->routine_end;
    vec_each (value, load->operands)
        is_repeated &= !memory->changes[value->id];
    return is_repeated;
}

bool is_field_of(const Plan *plan, const Inst *inst, const Inst *pointer) {
    Place place = is_access(inst) ? place_of(inst) : (Place){0};
    return place.base == pointer && place.offset >= 0 &&
           place.offset <= stride_of(pointer) - type_bytes(plan, accessed_type(inst));
}

static bool precedes_all_exits(const Plan *plan, const Inst *access) {
    for (unsigned i = 0; access->block->origin && i < ir_loop_block_count(plan->loop); i++) {
        LLVMBasicBlockRef block = ir_loop_block(plan->loop, i);
        if (leaves_loop(plan, block) &&
            !ir_dominates(plan->analyses, LLVMGetInstructionParent(access->origin), block))
            return false;
    }
    return access->block->origin;
}

/* A field's address that is `inbounds` vouches for the start of its struct. */
static void note_sure_access(const Plan *plan, ReadablePart *part, const Inst *access) {
    LLVMValueRef field =
        access->is_original ? LLVMIsAGetElementPtrInst(access->access.pointer) : NULL;
    bool is_in_bounds =
        field && LLVMIsInBounds(field) && LLVMGetGEPSourceElementType(field) == int_type(plan, 8) &&
        LLVMGetOperand(field, 1) == LLVMConstInt(offset_type(plan), place_of(access).offset, false);
    int64_t start = is_in_bounds ? 0 : place_of(access).offset;
    int64_t end = place_of(access).offset + type_bytes(plan, accessed_type(access));
    part->start = start < part->start ? start : part->start;
    part->end = end > part->end ? end : part->end;
}

ReadablePart readable_part(Plan *plan, const Inst *pointer) {
    ReadablePart part = {INT64_MAX, 0, false};
    const LoopMemory *memory = memory_of(plan, NULL);
    for (unsigned side = 0; side < 2; side++) {
        InstVec accesses = side ? memory->writes : memory->reads;
        vec_each (access, accesses) {
            if (!access->block || !is_field_of(plan, access, pointer) ||
                !runs_once_per_iteration(plan, access->block))
                continue;
            note_sure_access(plan, &part, access);
            part.is_followed = part.is_followed || precedes_all_exits(plan, access);
        }
    }
    return part;
}

Inst *access_that_vouches_for(Plan *plan, const Inst *load) {
    enum { MAX_EXAMINED = 64 };
    Place place = place_of(load);
    ReadablePart part = {INT64_MAX, INT64_MIN, false};
    vec_each (earlier, memory_of(plan, load->block->region)->reads) {
        if (earlier == load || earlier_index == MAX_EXAMINED)
            break;
        if (!earlier->block || earlier->block->region != load->block->region ||
            place_of(earlier).base != place.base || place_of(earlier).offset < 0 ||
            !dominates(earlier->block, load->block))
            continue;
        note_sure_access(plan, &part, earlier);
        if (part.start <= place.offset && place.offset <= part.end - type_bytes(plan, load->type))
            return earlier;
    }
    return NULL;
}

bool starts_row_in_every_iteration(const Plan *plan, const Inst *load) {
    const Region *loop = load->block->region;
    return load->flags & ONE_OBJECT && !loop->parent && dominates(load->block, loop->latch) &&
           dominates(load->block, plan->exit) && precedes_all_exits(plan, load);
}
