/* Classes of bytes.
 *
 *     t = load table + 2 * zext x            in-class x
 *     (t & 8192) != 0 || x == '.'      =>
 *
 * A lane past the end of a search holds any byte, so no table may be read by it. The test is run
 * once instead, on a vector of all bytes. LLVM folds that to a constant if the table is one. */
#include "plan/classes.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "plan/builder.h"
#include "plan/cleanup.h"
#include "search/ctype_calls.h"
#include "search/search.h"

#include <math.h>

static const char CTYPE_FINDER[] = "__ctype_b_loc";

enum { BYTES = 256, LONGEST_TABLE = 512 };
enum { LONGEST_PLAIN_TEST = 14 }; /* operations: a class takes about ten */

/* The bytes around a pointer that can be read. */
typedef struct {
    int64_t least, end;
    bool is_all; /* so that the source reads no others */
} Extent;

static Extent extent_of(const Plan *plan, LLVMValueRef pointer) {
    /* The tables of <ctype.h> have entries from -128 to 255. */
    LLVMValueRef finder = is_ctype_table(pointer) ? pointer_of(pointer) : NULL;
    int64_t entry = ctype_bit(pointer) || ir_calls(finder, CTYPE_FINDER) ? 2
                    : ir_calls(finder, "__ctype_to")                     ? 4
                                                                         : 0;
    if (entry)
        return (Extent){-BYTES / 2 * entry, BYTES * entry, false};
    int64_t offset;
    LLVMValueRef object = ir_strip_offset(pointer, LLVMGetGlobalParent(plan->function), &offset);
    return (Extent){-offset, (int64_t)ir_readable_bytes(object, plan->function) - offset,
                    (LLVMIsAAllocaInst(object) && ir_static_alloca_bytes(object) > 0) ||
                        (LLVMIsAGlobalVariable(object) && is_defined_for_good(object))};
}

typedef struct {
    Plan *plan;
    LLVMBuilderRef builder; /* needs no place while all is constant */
    Map values;
} Evaluator;

static LLVMValueRef shuffled(Evaluator *v, LLVMValueRef vector, const int64_t *indices) {
    LLVMValueRef mask[BYTES];
    for (unsigned i = 0; i < BYTES; i++)
        mask[i] = LLVMConstInt(int_type(v->plan, 32), (uint64_t)indices[i], false);
    return LLVMBuildShuffleVector(v->builder, vector, LLVMConstNull(LLVMTypeOf(vector)),
                                  LLVMConstVector(mask, BYTES), "");
}

static LLVMValueRef evaluate(Evaluator *v, const Inst *inst);

/* Which of `count` entries, from `first` bytes past `base`, each byte reads; `count` for none. */
typedef struct {
    LLVMValueRef base;
    int64_t first, count, indices[BYTES];
} Lookup;

static bool find_lookup(Evaluator *v, const Inst *load, Lookup *lookup) {
    LLVMValueRef offsets = LLVMConstNull(LLVMVectorType(offset_type(v->plan), BYTES));
    const Inst *address = operand(load, 0);
    for (; address->op == OP_PTRADD; address = operand(address, 0))
        offsets = LLVMBuildAdd(v->builder, offsets, evaluate(v, operand(address, 1)), "");
    Extent extent = extent_of(v->plan, address->origin);
    int64_t size = type_bytes(v->plan, load->type), first = INT64_MAX, last = INT64_MIN, at[BYTES];
    for (unsigned i = 0; i < BYTES; i++) {
        LLVMValueRef offset = LLVMIsAConstantInt(LLVMGetAggregateElement(offsets, i));
        at[i] = offset ? LLVMConstIntGetSExtValue(offset) : INT64_MAX;
        if (at[i] >= extent.least && at[i] <= extent.end - size) {
            first = at[i] < first ? at[i] : first;
            last = at[i] > last ? at[i] : last;
        } else if (!extent.is_all) {
            return false;
        }
    }
    if (first > last || (last - first) / size >= LONGEST_TABLE)
        return false;
    *lookup = (Lookup){address->origin, first, (last - first) / size + 1, {0}};
    for (unsigned i = 0; i < BYTES; i++) {
        bool is_inside = at[i] >= first && at[i] <= last;
        if (is_inside && (at[i] - first) % size != 0)
            return false;
        lookup->indices[i] = is_inside ? (at[i] - first) / size : lookup->count;
    }
    return true;
}

static LLVMValueRef build_ctype_table(Evaluator *v, LLVMValueRef in_loop) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(v->plan->context, 0);
    LLVMTypeRef type = LLVMFunctionType(pointer, NULL, 0, false);
    LLVMValueRef finder = ctype_bit(in_loop)
                              ? LLVMGetOrInsertFunction(LLVMGetGlobalParent(v->plan->function),
                                                        CTYPE_FINDER, sizeof CTYPE_FINDER - 1, type)
                              : LLVMGetCalledValue(pointer_of(in_loop));
    return LLVMBuildLoad2(v->builder, pointer,
                          LLVMBuildCall2(v->builder, type, finder, NULL, 0, ""), "");
}

static LLVMValueRef evaluate_load(Evaluator *v, const Inst *load) {
    Lookup lookup = {0};
    find_lookup(v, load, &lookup);
    if (is_in_loop(v->plan, lookup.base))
        lookup.base = build_ctype_table(v, lookup.base);
    LLVMValueRef first = LLVMConstInt(offset_type(v->plan), (uint64_t)lookup.first, true);
    LLVMValueRef table = LLVMBuildLoad2(
        v->builder, LLVMVectorType(load->type, (unsigned)lookup.count),
        LLVMBuildGEP2(v->builder, int_type(v->plan, 8), lookup.base, &first, 1, ""), "");
    LLVMSetAlignment(table, 1);
    return shuffled(v, table, lookup.indices);
}

static LLVMValueRef evaluate_leaf(Evaluator *v, const Inst *inst) {
    LLVMValueRef values[BYTES];
    if (inst->op == OP_ELEMENT || LLVMIsAConstant(inst->origin)) {
        for (unsigned i = 0; i < BYTES; i++)
            values[i] = inst->op == OP_ELEMENT ? LLVMConstInt(inst->type, i, false) : inst->origin;
        return LLVMConstVector(values, BYTES);
    }
    LLVMValueRef one =
        LLVMBuildInsertElement(v->builder, LLVMGetPoison(LLVMVectorType(inst->type, 1)),
                               inst->origin, LLVMConstNull(int_type(v->plan, 32)), "");
    return shuffled(v, one, (int64_t[BYTES]){0});
}

static LLVMValueRef evaluate_operation(Evaluator *v, const Inst *inst) {
    LLVMValueRef in[3] = {0};
    for (unsigned i = 0; i < inst->operands.count; i++)
        in[i] = evaluate(v, operand(inst, i));
    if (inst->op == OP_FREEZE)
        return in[0];
    if (op_is(inst->op, BINARY))
        return LLVMBuildBinOp(v->builder, op_table[inst->op].opcode, in[0], in[1], "");
    if (op_is(inst->op, CAST))
        return LLVMBuildCast(v->builder, op_table[inst->op].opcode, in[0],
                             LLVMVectorType(inst->type, BYTES), "");
    return inst->op == OP_ICMP
               ? LLVMBuildICmp(v->builder, (LLVMIntPredicate)inst->detail, in[0], in[1], "")
               : LLVMBuildSelect(v->builder, in[0], in[1], in[2], "");
}

static LLVMValueRef evaluate(Evaluator *v, const Inst *inst) {
    LLVMValueRef value = map_get(&v->values, inst);
    if (value)
        return value;
    value = inst->op == OP_LOAD                              ? evaluate_load(v, inst)
            : inst->op == OP_ELEMENT || inst->op == OP_INPUT ? evaluate_leaf(v, inst)
                                                             : evaluate_operation(v, inst);
    map_put(v->plan->arena, &v->values, inst, value);
    return value;
}

LLVMValueRef build_class(Plan *plan, LLVMBuilderRef builder, const Inst *test) {
    LLVMValueRef members = evaluate(&(Evaluator){.plan = plan, .builder = builder}, test);
    return LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, members, ""),
                            LLVMVectorType(int_type(plan, 8), BYTES / 8), "");
}

/* What goes into a test. */
typedef struct {
    Plan *plan;
    Map seen;
    Inst *byte;
    unsigned operations, bytes; /* the second for one lane, in all their operands */
    bool has_table, changes;
} Survey;

bool multiplies_bytes(const Plan *plan, const Inst *inst) {
    return (inst->op == OP_MUL || op_is(inst->op, DIVIDES)) && inst->type == int_type(plan, 8);
}

static bool is_in_constant(LLVMValueRef pointer) {
    LLVMValueRef global =
        ctype_bit(pointer) ? NULL : LLVMIsAGlobalVariable(underlying_object(pointer));
    return global && LLVMIsGlobalConstant(global) && is_defined_for_good(global);
}

static bool survey(Survey *s, Inst *inst);

static bool survey_table(Survey *s, const Inst *load) {
    Survey index = {s->plan, .byte = s->byte};
    const Inst *address = operand(load, 0);
    for (; address->op == OP_PTRADD; address = operand(address, 0))
        if (!survey(&index, operand(address, 1)))
            return false;
    if (address->op != OP_INPUT || index.has_table || index.changes)
        return false;
    s->byte = index.byte;
    s->has_table = true;
    s->bytes += 2 * type_bytes(s->plan, load->type);
    s->changes |= !is_in_constant(address->origin);
    Evaluator v = {.plan = s->plan, .builder = LLVMCreateBuilderInContext(s->plan->context)};
    bool is_readable = find_lookup(&v, load, &(Lookup){0});
    LLVMDisposeBuilder(v.builder);
    return is_readable;
}

/* Whether it is integer arithmetic on one byte, tables and values from outside the loop. */
static bool survey(Survey *s, Inst *inst) {
    if (map_get(&s->seen, inst))
        return true;
    map_put(s->plan->arena, &s->seen, inst, inst);
    if (!type_is_integer(inst->type))
        return false;
    if (inst->op == OP_INPUT) {
        s->changes |= !LLVMIsAConstantInt(inst->origin);
        return true;
    }
    if (inst->op == OP_ELEMENT) {
        s->byte = s->byte ?: inst;
        return inst->type == int_type(s->plan, 8) && inst->detail == s->byte->detail &&
               (inst == s->byte || inst->operands.count == 0);
    }
    if (inst->op == OP_LOAD)
        return type_bits(s->plan, inst->type) % 8 == 0 && survey_table(s, inst);
    if (!(op_is(inst->op, BINARY | CAST) || inst->op == OP_ICMP || inst->op == OP_SELECT ||
          inst->op == OP_FREEZE))
        return false;
    bool shifts_by_lane = inst->op >= OP_SHL && inst->op <= OP_ASHR && operand(inst, 1)->block;
    s->operations += shifts_by_lane || multiplies_bytes(s->plan, inst) ? LONGEST_PLAIN_TEST : 1;
    s->bytes += type_bytes(s->plan, operand(inst, inst->op == OP_SELECT)->type);
    for (unsigned i = 0; i < inst->operands.count; i++)
        if (!survey(s, operand(inst, i)))
            return false;
    return true;
}

/* The copy is in no block, so that no pass changes it. */
static Inst *set_aside(Plan *plan, Map *copies, const Inst *inst) {
    Inst *copy = map_get(copies, inst);
    if (copy)
        return copy;
    copy = NEW(plan->arena, Inst);
    *copy = (Inst){inst->op, .type = inst->type, .detail = inst->detail, .origin = inst->origin};
    for (unsigned i = 0; inst->op != OP_ELEMENT && i < inst->operands.count; i++)
        vec_push(plan->arena, &copy->operands, set_aside(plan, copies, operand(inst, i)));
    map_put(plan->arena, copies, inst, copy);
    return copy;
}

/* From the users down, so that each class takes in as much as it can. */
static void classify(Plan *plan, Map *visited, Inst *inst) {
    if (!inst->block || map_get(visited, inst))
        return;
    map_put(plan->arena, visited, inst, inst);
    Survey s = {.plan = plan};
    if (type_is_bool(inst->type) && survey(&s, inst) && s.byte &&
        (s.has_table || (s.operations > LONGEST_PLAIN_TEST && !s.changes))) {
        Builder b = builder_before(plan, inst);
        Inst *member = build_inst(&b, OP_IN_CLASS, inst->type, s.byte, NULL, NULL);
        member->detail = plan->classes.count;
        vec_push(plan->arena, &plan->classes, set_aside(plan, &(Map){0}, inst));
        inst_replace(inst, member);
        inst = member;
    }
    for (unsigned i = 0; i < inst->operands.count; i++)
        classify(plan, visited, operand(inst, i));
}

double work_for_classes(const Plan *plan) {
    double registers = 0;
    vec_each (test, plan->classes) {
        Survey s = {.plan = (Plan *)plan};
        survey(&s, test);
        registers +=
            s.changes * s.bytes * (8.0 * BYTES / fmin(plan->machine.vector_bits, NARROW_BITS));
    }
    return registers;
}

static bool is_available(const Plan *plan, const Inst *inst) {
    vec_each (value, inst->operands)
        if (value->op == OP_INPUT && is_in_loop(plan, value->origin))
            return false;
    return inst->op != OP_LOAD ||
           scev_is_available_before(plan->evolution, scev_of(plan->evolution, inst->access.pointer),
                                    plan->loop);
}

bool find_classes(Plan *plan) {
    Map visited = {0};
    each_inst (inst, plan->exit)
        if (plan->machine.looked_up_bytes > 0)
            classify(plan, &visited, inst);
    plan_remove_dead_code(plan);
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (!is_available(plan, inst))
                return false;
    return true;
}
