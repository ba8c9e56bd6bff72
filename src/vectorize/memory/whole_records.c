/* Load all that an iteration may want of its own struct at once, and in words.
 *
 *     k = load i8 a[i].kind                     w = load i32 a[i] + 0; k = trunc w
 *     if (k == 1) x = load a[i].x        =>     x = load a[i].x
 *     else y = load a[i].y                      y = load a[i].y
 *
 * They then form one group. Whatever lies between two bytes that the loop is sure to touch can be
 * read. So if every iteration touches its struct, only the last one's end is in doubt, and that
 * iteration can be left to the scalar loop. */
#include "plan/import.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/loads.h"
#include "vectorize/pass/pass.h"

enum { WORD = 4, LARGEST_RECORD = 32, LONGEST_GROUP = 8, MAX_RECORDS = 8 };

typedef struct {
    Inst *pointer;
    Inst *anchor; /* the first load that every iteration makes */
    ReadablePart sure;
    InstVec loads;
} Record;

/* A write that comes later does no harm, unless a loop takes it round to the load. */
static bool may_be_written_before(Plan *plan, const Inst *load) {
    const Region *loop = outermost_region_left(load->block, plan->exit);
    InstVec writers = writers_of(plan, load, NULL);
    return writers.count > 0 && (comes_before(writers.items[0], load) ||
                                 (loop && writers.items[0]->block->order <= loop->latch->order));
}

static Record find_record(Plan *plan, InstVec insts, Inst *anchor, Inst *pointer) {
    Record record = {pointer, anchor, readable_part(plan, pointer), .loads = {0}};
    vec_each (load, insts)
        if (load->block && load->op == OP_LOAD && is_field_of(plan, load, pointer) &&
            !comes_before(load, anchor) && !may_be_written_before(plan, load))
            vec_push(plan->arena, &record.loads, load);
    return record;
}

/* Fields that are all of one narrow type make a better group as they are. */
static bool wants_words(const Plan *plan, const Record *record) {
    unsigned first = type_bytes(plan, record->loads.items[0]->type);
    bool is_mixed = false, has_narrow = false;
    vec_each (load, record->loads) {
        is_mixed |= type_bytes(plan, load->type) != first;
        has_narrow |= type_bytes(plan, load->type) < WORD;
    }
    return has_narrow && (is_mixed || stride_of(record->pointer) > LONGEST_GROUP * first) &&
           stride_of(record->pointer) % WORD == 0 &&
           LLVMByteOrder(plan->layout) == LLVMLittleEndian;
}

static Inst *build_field(Builder *b, Inst *word, const Inst *load) {
    Inst *shifted = build_binary_int(b, OP_LSHR, word, place_of(load).offset % WORD * 8);
    return build_cast(
        b, OP_BITCAST,
        build_cast(b, OP_TRUNC, shifted, int_type(b->plan, type_bits(b->plan, load->type))),
        load->type);
}

static bool load_early(Plan *plan, const PassContext *context, const Record *record) {
    bool in_words = record->loads.count > 0 && wants_words(plan, record), gains = in_words;
    vec_each (load, record->loads)
        gains |= !runs_once_per_iteration(plan, load->block);
    if (!gains)
        return false;
    Inst *loaded[LARGEST_RECORD] = {0};
    Builder b = builder_before(plan, record->anchor);
    InstVec done = {0};
    vec_each (load, record->loads) {
        int64_t offset = place_of(load).offset, bytes = type_bytes(plan, load->type);
        bool is_part = in_words && bytes < WORD && offset % WORD + bytes <= WORD;
        LLVMTypeRef type = is_part ? int_type(plan, 8 * WORD) : load->type;
        offset -= is_part ? offset % WORD : 0;
        bool is_past_sure = offset + type_bytes(plan, type) > record->sure.end;
        if (offset < record->sure.start ||
            (is_past_sure && (context->request->is_variant || !record->sure.is_followed)))
            continue;
        plan->ends_at_latch &= !is_past_sure;
        if (!loaded[offset] || loaded[offset]->type != type) {
            Inst *address =
                build_ptradd(&b, record->pointer, plan_int(plan, offset_type(plan), offset));
            Inst *early = loaded[offset] = build_copy(&b, load);
            early->operands.items[0] = address;
            early->type = type;
            early->access.alignment = 1;
            early->is_original = false;
            early->flags |= SPANS_FIELDS;
        }
        load->replacement = is_part ? build_field(&b, loaded[offset], load) : loaded[offset];
        vec_push(plan->arena, &done, load);
    }
    vec_each (load, done)
        inst_remove(load);
    return done.count > 0;
}

static bool run(Plan *plan, const PassContext *context) {
    if (checks_every_byte(plan->function) || plan->searched.count > 0)
        return false;
    InstVec insts = plan_list_insts(plan);
    Map seen = {0};
    bool changed = false;
    vec_each (anchor, insts) {
        Inst *pointer = anchor->block && anchor->op == OP_LOAD ? place_of(anchor).base : NULL;
        if (!pointer || stride_of(pointer) <= WORD || stride_of(pointer) > LARGEST_RECORD ||
            anchor->flags & OWN_MEMORY || !is_field_of(plan, anchor, pointer) ||
            !runs_once_per_iteration(plan, anchor->block) || map_get(&seen, pointer) ||
            seen.count == MAX_RECORDS)
            continue;
        map_put(plan->arena, &seen, pointer, pointer);
        Record record = find_record(plan, insts, anchor, pointer);
        changed |= load_early(plan, context, &record);
    }
    return changed;
}

const Pass pass_whole_records = {
    .form = FORM_SCALAR,
    .after = ARRAYS_PRIVATIZED,
    .before = ADDRESSES_SPLIT,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
