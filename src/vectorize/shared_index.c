/* Where each lane looks up a large record, test whether they all want the same one.
 *
 *     x = gather t[j].x; y = gather t[j].y; ...     =>     if (all lanes have the same j)
 *                                                              x = load t[j].x; y = load t[j].y;
 * ... else as before
 *
 * Neighbouring iterations often do: the bones of a mesh, the materials of a picture, the first
 * levels of a tree. The rest of the block is copied too, so that no field waits in a register. */
#include "plan/copy.h"
#include "vectorize/passes.h"

/* With so many fields the test costs a few percent where it always fails. */
enum { LEAST_FIELDS = 6, MAX_COPIED = 300, MAX_VERSIONS = 4 };
static const double CHANCE_OF_DIFFERING = 0.2; /* for one lane */

static bool is_gather(const Inst *inst) {
    return inst->op == OP_LOAD && inst->access.kind == ACCESS_INDEXED &&
           !(inst->flags & OWN_MEMORY) && is_varying(operand(inst, 1));
}

static bool is_field_at(const Inst *inst, const Inst *index, const Inst *mask) {
    return is_gather(inst) && operand(inst, 1) == index && inst->mask == mask;
}

static bool splits_group(const Inst *first) {
    for (const Inst *inst = first->previous; inst; inst = inst->previous) {
        const AccessGroup *group = is_access(inst) ? inst->access.group : NULL;
        for (const Inst *later = first; group && later; later = later->next)
            if (is_access(later) && later->access.group == group)
                return true;
    }
    return false;
}

/* The first load of a record that is worth the test, or null. */
static Inst *find_record(const Block *block) {
    unsigned size = 0;
    each_inst (inst, block)
        size++;
    each_inst (first, block) {
        unsigned fields = 0;
        for (const Inst *inst = first; size <= MAX_COPIED && is_gather(first) && inst;
             inst = inst->next)
            fields += is_field_at(inst, operand(first, 1), first->mask);
        if (fields >= LEAST_FIELDS && !splits_group(first))
            return first;
    }
    return NULL;
}

static void load_once(Plan *plan, Inst *load, Inst *index) {
    Builder b = builder_before(plan, load);
    Inst *offset = build_binary_int(&b, OP_MUL, build_resize(&b, index, offset_type(plan)),
                                    load->access.scale);
    load->operands.items[0] = build_ptradd(&b, operand(load, 0), offset);
    load->operands.count = 1;
    load->access = (Access){ACCESS_UNIFORM, .alignment = load->access.alignment,
                            .pointer = load->access.pointer};
    load->mask = NULL;
}

/* A masked gather stands under a guard, so some lane is on. */
static void add_version(Plan *plan, Inst *first) {
    Block *test = first->block, *rest = split_block(plan, test, first);
    Block *join = split_block(plan, rest, NULL);
    block_jump(plan, rest, join);
    join->is_guard = test->is_guard;
    join->mask = test->mask;
    block_jump(plan, test, rest);

    Builder b = builder_at_end(plan, test);
    Inst *index = operand(first, 1),
         *shared = build_inst(&b, OP_SAMPLE, index->type, index, NULL, NULL);
    shared->mask = first->mask;
    Inst *differs = build_icmp(&b, LLVMIntNE, index, shared);
    differs = first->mask ? build_mask_and(&b, first->mask, differs) : differs;

    BlockVec blocks = {0};
    vec_push(plan->arena, &blocks, rest);
    plan_add_version(plan, test, blocks, build_any(&b, differs), CHANCE_OF_DIFFERING);
    test->is_guard = true;
    each_inst (inst, rest)
        if (is_field_at(inst, index, shared->mask))
            load_once(plan, inst, shared);
}

static bool run(Plan *plan, const PassContext *context) {
    if (context->has_partial_vectors)
        return false;
    InstVec records = {0};
    vec_each (block, plan->blocks) {
        Inst *first = records.count < MAX_VERSIONS ? find_record(block) : NULL;
        if (first)
            vec_push(plan->arena, &records, first);
    }
    vec_each (first, records) {
        add_version(plan, first);
        settle_copies(plan);
    }
    return records.count > 0;
}

const Pass pass_shared_index = {.name = "shared-index", .needs_shapes = true, .run = run};
