/* Cut a plan down to one phase of a compaction. Each phase starts from the same plan, so all three
 * number the buffers alike. */
#include "vectorize/compact/compact.h"

#include "plan/cleanup.h"
#include "vectorize/analysis/ranges.h"

static const double CHANCE_OF_A_CHECK = 0.25, CHANCE_OF_STOPPING = 0.02;
enum { MAX_BUFFERS = 32 };
enum { SPARE_SLOT = -1 }; /* for the results of lanes past the end of the queue */

/* A value that travels in a buffer. */
typedef struct {
    Inst *value;
    unsigned buffer;
    Op restore; /* from the buffer's type to the value's */
} Field;

typedef VEC(Field) FieldVec;
typedef VEC(Inst **) UseVec;

typedef struct {
    Plan *plan;
    Region *region;
    PlanPhase phase;
    Block *gathered;
    FieldVec results, state;
    unsigned slots; /* the column that says whose results a lane works out */
    Map inputs;     /* a value from before the loop, to what stands for it in this phase */
} Splitter;

static bool is_region_phi(const Splitter *s, const Inst *value) {
    return value->op == OP_PHI && value->block == s->region->header;
}

static Buffer buffer_of(const Plan *plan, Field field) {
    return plan->buffers.items[field.buffer];
}

static unsigned add_buffer(Plan *plan, BufferKind kind, LLVMTypeRef type) {
    if (plan->buffers.count == MAX_BUFFERS ||
        (kind != BUFFER_SHARED && type_bits(plan, type) != 32 && type_bits(plan, type) != 64))
        refuse(plan, REFUSED_LIMIT, NULL, "its inner loop's values do not fit a queue");
    vec_push(plan->arena, &plan->buffers, (Buffer){kind, type});
    return plan->buffers.count - 1;
}

/* Each lane takes 32 or 64 bits, and 32 where the value allows. */
static Field new_field(Plan *plan, BufferKind kind, Inst *value) {
    LLVMTypeRef type = value->type;
    Op restore = OP_BITCAST;
    if (kind != BUFFER_SHARED && type_is_pointer(type)) {
        restore = OP_INTTOPTR;
        type = offset_type(plan);
    } else if (kind != BUFFER_SHARED && type_is_integer(type)) {
        Op extension = type_bits(plan, type) == 64 ? extension_from(plan, value, 32) : OP_COUNT;
        restore = type_bits(plan, type) < 32 ? OP_TRUNC
                  : extension == OP_COUNT    ? restore
                                             : extension;
        type = restore == OP_BITCAST ? type : int_type(plan, 32);
    }
    return (Field){value, add_buffer(plan, kind, type), restore};
}

static void add_state(Splitter *s, Inst *value) {
    vec_push(s->plan->arena, &s->state,
             new_field(s->plan, is_uniform(value) ? BUFFER_SHARED : BUFFER_COLUMN, value));
}

/* The uses of earlier values by the loop and by its results, but not the loop's initial values. */
static UseVec find_inputs(const Splitter *s) {
    Plan *plan = s->plan;
    UseVec uses = {0}, inputs = {0};
    vec_each (block, plan->blocks) {
        if (block != s->gathered && !region_contains(s->region, block))
            continue;
        if (block->condition)
            vec_push(plan->arena, &uses, &block->condition);
        each_inst (inst, block)
            for (unsigned i = 0; i < inst->operands.count; i++)
                if (!is_region_phi(s, inst) || block->predecessors.items[i] == s->region->latch)
                    vec_push(plan->arena, &uses, &inst->operands.items[i]);
    }
    vec_each (use, uses)
        if ((*use)->block && !region_contains(s->region, (*use)->block))
            vec_push(plan->arena, &inputs, use);
    return inputs;
}

static void find_fields(Splitter *s, UseVec inputs) {
    Plan *plan = s->plan;
    for (unsigned i = DEADLINE_BUFFER; i <= CHECKS_BUFFER; i++)
        add_buffer(plan, BUFFER_SHARED, int_type(plan, 64));
    each_phi (result, s->gathered)
        vec_push(plan->arena, &s->results, new_field(plan, BUFFER_RESULT, result));
    each_phi (phi, s->region->header)
        add_state(s, phi);
    vec_each (use, inputs) {
        if (!map_get(&s->inputs, *use))
            add_state(s, *use);
        map_put(plan->arena, &s->inputs, *use, *use);
    }
    s->slots = add_buffer(plan, BUFFER_COLUMN, int_type(plan, 32));
}

static Inst *build_leaf(Builder *b, Op op, LLVMTypeRef type, int64_t detail) {
    Inst *inst = build_inst(b, op, type, NULL, NULL, NULL);
    inst->detail = detail;
    return inst;
}

static Inst *build_slot(Builder *b) {
    return build_leaf(b, OP_SLOT, offset_type(b->plan), 0);
}

static Inst *build_element(Builder *b, unsigned buffer, Inst *index) {
    Plan *plan = b->plan;
    Inst *base = build_leaf(b, OP_BUFFER, LLVMPointerTypeInContext(plan->context, 0), buffer);
    unsigned bytes = (unsigned)LLVMABISizeOfType(plan->layout, plan->buffers.items[buffer].type);
    return build_ptradd(
        b, base, build_binary_int(b, OP_MUL, build_resize(b, index, offset_type(plan)), bytes));
}

/* Every lane has an element, so a buffer needs no mask. */
static Inst *build_fetch(Builder *b, unsigned buffer, Inst *index) {
    Inst *load =
        build_load(b, b->plan->buffers.items[buffer].type, build_element(b, buffer, index), 1);
    load->flags = OWN_MEMORY | ALL_LANES;
    return load;
}

static void build_save(Builder *b, unsigned buffer, Inst *index, Inst *value) {
    build_store(b, build_element(b, buffer, index), value, 1)->flags = OWN_MEMORY | ALL_LANES;
}

static Inst *build_packed(Builder *b, Field field, Inst *value) {
    Op pack = field.restore == OP_INTTOPTR  ? OP_PTRTOINT
              : field.restore == OP_TRUNC   ? OP_ZEXT
              : field.restore == OP_BITCAST ? OP_BITCAST
                                            : OP_TRUNC;
    return build_cast(b, pack, value, buffer_of(b->plan, field).type);
}

static Inst *build_unpacked(Builder *b, Field field, Inst *packed) {
    return build_cast(b, field.restore, packed, field.value->type);
}

static void build_suspension(Splitter *s, Builder *b, InstVec values, Inst *slot) {
    Plan *plan = s->plan;
    InstVec columns = {0};
    vec_each (field, s->state) {
        Inst *packed = build_packed(b, field, values.items[field_index]);
        if (buffer_of(plan, field).kind == BUFFER_SHARED)
            build_save(b, field.buffer, plan_int(plan, offset_type(plan), NEXT_ROUND), packed);
        else
            vec_push(plan->arena, &columns, packed);
    }
    vec_push(plan->arena, &columns, build_resize(b, slot, int_type(plan, 32)));
    build_inst(b, OP_ENQUEUE, NULL, NULL, NULL, NULL)->operands = columns;
}

static void fill_header_phi(const Splitter *s, Inst *phi, Inst *first, Inst *next) {
    vec_each (from, s->region->header->predecessors)
        vec_push(s->plan->arena, &phi->operands, from == s->region->preheader ? first : next);
}

/* Every few trips:  patience -= idle lanes
 *                   if (patience < 0 || trips == deadline) { deadline = trips; suspend } */
static void add_checks(Splitter *s, Block *preheader, Inst *slot) {
    Plan *plan = s->plan;
    InstVec values = {0};
    vec_each (field, s->state)
        vec_push(plan->arena, &values,
                 is_region_phi(s, field.value) ? value_from_latch(field.value)
                                               : map_get(&s->inputs, field.value));

    /* All vectors of a round must stop at the same trip, so these counts must never run over. */
    LLVMTypeRef type = int_type(plan, 64);
    Inst *zero = plan_int(plan, type, 0),
         *next_round = plan_int(plan, offset_type(plan), NEXT_ROUND);
    Builder b = builder_at_end(plan, preheader);
    Inst *deadline = build_fetch(&b, DEADLINE_BUFFER, next_round);
    Inst *at_first =
        build_select(&b, build_icmp(&b, LLVMIntEQ, deadline, zero),
                     build_leaf(&b, OP_PATIENCE, type, 0), plan_int(plan, type, INT64_MAX));
    Inst *period = build_leaf(&b, OP_PERIOD, type, 0);
    Inst *patience = build_phi(plan, s->region->header, type);
    Inst *trips = build_phi(plan, s->region->header, type);

    b = builder_at_end(plan, s->region->latch);
    Inst *done = build_binary_int(&b, OP_ADD, trips, 1);
    Inst *in_period = build_binary(&b, OP_AND, done, build_binary_int(&b, OP_SUB, period, 1));
    Builder check =
        build_if(&b, build_icmp(&b, LLVMIntEQ, in_period, zero), CHANCE_OF_A_CHECK).then;
    Inst *left = build_binary(&check, OP_SUB, patience, build_leaf(&check, OP_IDLE_LANES, type, 0));
    Inst *stops = build_binary(&check, OP_OR, build_icmp(&check, LLVMIntSLT, left, zero),
                               build_icmp(&check, LLVMIntEQ, done, deadline));
    if (s->phase == PHASE_RESUME)
        build_save(
            &check, CHECKS_BUFFER, next_round,
            build_binary_int(&check, OP_ADD, build_fetch(&check, CHECKS_BUFFER, next_round), 1));
    /* Still inside the loop, where the values that lanes share are scalars. */
    Builder stop = build_if(&check, stops, CHANCE_OF_STOPPING).then;
    build_save(&stop, DEADLINE_BUFFER, next_round, done);
    build_suspension(s, &stop, values, slot);

    Block *test = check.block;
    block_branch(plan, test, stops, s->gathered, split_block(plan, test, NULL));
    each_phi (result, s->gathered)
        vec_push(plan->arena, &result->operands, plan_poison(plan, result->type));
    fill_header_phi(s, patience, at_first, join_values(&b, left, patience));
    fill_header_phi(s, trips, zero, done);
}

/* Lanes that were queued store nonsense, which a later round overwrites. */
static void end_with_results(Splitter *s, Inst *slot) {
    Plan *plan = s->plan;
    Builder b = builder_at_end(plan, s->gathered);
    vec_each (field, s->results)
        build_save(&b, field.buffer, slot, build_packed(&b, field, field.value));
    plan->exit = block_new(plan, plan->exit);
    block_jump(plan, s->gathered, plan->exit);
}

static BlockVec find_way_to(Plan *plan, Block *last, bool *is_on_way) {
    BlockVec way = {0};
    vec_push(plan->arena, &way, last);
    is_on_way[last->id] = true;
    vec_each (block, way) {
        vec_each (from, block->predecessors) {
            if (!is_on_way[from->id])
                vec_push(plan->arena, &way, from);
            is_on_way[from->id] = true;
        }
    }
    return way;
}

static void split_start(Splitter *s) {
    Plan *plan = s->plan;
    bool *is_on_way = NEW_ARRAY(plan->arena, bool, plan->block_count);
    BlockVec way = find_way_to(plan, s->region->preheader, is_on_way), turnings = {0};
    /* Whatever the way to the loop does besides, the last phase will do. */
    vec_each (block, way) {
        each_inst (inst, block)
            if (ties_iterations(inst) && op_is(inst->op, EFFECT) && type_is_void(inst->type))
                inst_remove(inst);
        for (unsigned side = 0; block->condition && side < 2; side++)
            if (!is_on_way[block->successors[side]->id])
                vec_push(plan->arena, &turnings, split_edge(plan, block, block->successors[side]));
    }
    Builder b = builder_at_start(plan, plan->entry);
    Inst *slot = build_slot(&b);
    add_checks(s, s->region->preheader, slot);
    end_with_results(s, slot);
    vec_each (turning, turnings)
        block_jump(plan, turning, plan->exit);
}

/* Lanes past the end of the queue get a fixed value: what lies there may be slow to compute with.
 */
static Inst *build_dequeued(Builder *b, unsigned buffer, Inst *otherwise) {
    Inst *is_on = build_leaf(b, OP_ACTIVE, int_type(b->plan, 1), 0);
    return build_select(b, is_on, build_fetch(b, buffer, build_slot(b)), otherwise);
}

static void split_resume(Splitter *s, UseVec inputs) {
    Plan *plan = s->plan;
    Block *header = s->region->header, *preheader = block_new(plan, s->region->preheader);
    unsigned way_in = predecessor_index(header, s->region->preheader);
    plan->entry = block_new(plan, plan->entry);
    Builder b = builder_at_end(plan, plan->entry);
    vec_each (field, s->state) {
        Buffer buffer = buffer_of(plan, field);
        Inst *packed =
            buffer.kind == BUFFER_SHARED
                ? build_fetch(&b, field.buffer, plan_int(plan, offset_type(plan), THIS_ROUND))
                : build_dequeued(&b, field.buffer, plan_input(plan, LLVMConstNull(buffer.type)));
        if (is_region_phi(s, field.value))
            field.value->operands.items[way_in] = build_unpacked(&b, field, packed);
        else
            map_put(plan->arena, &s->inputs, field.value, build_unpacked(&b, field, packed));
    }
    Inst *slot = build_dequeued(&b, s->slots, plan_int(plan, int_type(plan, 32), SPARE_SLOT));
    vec_each (use, inputs)
        *use = map_get(&s->inputs, *use);

    add_checks(s, preheader, slot);
    end_with_results(s, slot);
    block_jump(plan, plan->entry, preheader);
    preheader->successors[0] = header;
    header->predecessors.items[way_in] = preheader;
}

static void split_finish(Splitter *s) {
    Plan *plan = s->plan;
    Builder b = builder_at_start(plan, s->gathered);
    vec_each (field, s->results)
        inst_replace(field.value,
                     build_unpacked(&b, field, build_fetch(&b, field.buffer, build_slot(&b))));
    s->gathered->predecessors.count = 0;
    block_jump(plan, s->region->preheader, s->gathered);
}

/* The early phases run out of turn, so they can use nothing that passes between iterations. */
static void check_independence(Plan *plan) {
    plan_analyze_flow(plan);
    plan_remove_dead_code(plan);
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (ties_iterations(inst) && !(inst->flags & ALL_LANES))
                refuse(plan, REFUSED_CARRIED_VALUE, NULL, "its inner loop cannot run out of turn");
}

static bool run(Plan *plan, const PassContext *context) {
    if (context->phase == PHASE_WHOLE)
        return false;
    Splitter s = {plan, find_loop_to_compact(plan), context->phase, .gathered = NULL};
    if (!s.region)
        return refuse(plan, REFUSED_CONTROL_FLOW, NULL, "it has no inner loop to compact");
    plan->compacted_loop = s.region->header->origin;
    s.gathered = gather_results(plan, s.region);
    UseVec inputs = find_inputs(&s);
    find_fields(&s, inputs);
    if (is_refused(plan))
        return false;

    if (context->phase == PHASE_FINISH) {
        split_finish(&s);
        return true;
    }
    if (context->phase == PHASE_START)
        split_start(&s);
    else
        split_resume(&s, inputs);
    check_independence(plan);
    return true;
}

const Pass pass_phase = {
    .form = FORM_SCALAR,
    .after = ARRAYS_PRIVATIZED,
    .before = ADDRESSES_SPLIT,
    .needs = PLAN_SHAPES,
    .run = run,
};
