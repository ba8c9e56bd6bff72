/* A first sweep makes the blocks and instructions, so that a second can refer to any of them. After
 * an error there are no more words, which ends every loop. */
#include "plan/read.h"

#include "bridge/ir.h"
#include "plan/fields.h"
#include "plan/flow.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IDS = 1 << 20, MOST_FIELDS = 64 };

typedef struct {
    unsigned number;
    StringVec words;
    Block *block; /* that it starts, or is in */
    Inst *inst;
    unsigned rest; /* the first word that is left for the second sweep */
} Line;

typedef struct {
    Plan *plan;
    Line *line;
    unsigned at;
    Map blocks, values, groups; /* by id; the last by leader */
    const char *error;
} Reader;

__attribute__((format(printf, 2, 3))) static void fail(Reader *r, const char *format, ...) {
    if (r->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(r->plan->arena, format, arguments);
    va_end(arguments);
    r->error = arena_format(r->plan->arena, "line %u: %s", r->line->number,
                            string_printable(r->plan->arena, message));
}

static StringVec words_of(Arena *arena, const char *line) {
    StringVec words = {0};
    while (*(line += strspn(line, " \t")) && *line != '#') {
        size_t length = strcspn(line, " \t#,:;=()[]") ?: 1;
        vec_push(arena, &words, arena_strndup(arena, line, length));
        line += length;
    }
    return words;
}

static const char *peek(const Reader *r) {
    return !r->error && r->at < r->line->words.count ? r->line->words.items[r->at] : "";
}

static bool accept(Reader *r, const char *word) {
    bool is_next = string_equals(peek(r), word);
    r->at += is_next;
    return is_next;
}

static void fail_for_want_of(Reader *r, const char *wanted) {
    if (*peek(r))
        fail(r, "expected %s, but found '%s'", wanted, peek(r));
    fail(r, "expected %s at the end of the line", wanted);
}

/* Moves past the next word if it has turned out to be what is wanted. */
static bool take_if(Reader *r, bool is_right, const char *wanted) {
    if (!is_right)
        fail_for_want_of(r, wanted);
    r->at += is_right;
    return is_right;
}

static void expect(Reader *r, const char *word) {
    take_if(r, string_equals(peek(r), word), arena_format(r->plan->arena, "'%s'", word));
}

static int64_t read_integer(Reader *r, int64_t least, int64_t greatest) {
    char *end;
    errno = 0;
    int64_t number = strtoll(peek(r), &end, 10);
    bool fits = *peek(r) && !*end && !errno && least <= number && number <= greatest;
    return take_if(r, fits, "an integer in range") ? number : least;
}

static double read_real(Reader *r) {
    char *end;
    double number = strtod(peek(r), &end);
    return take_if(r, *peek(r) && !*end && !isnan(number), "a number") ? number : 0;
}

static unsigned read_choice(Reader *r, const char *const *words, const char *wanted) {
    for (unsigned i = 0; words[i]; i++)
        if (*peek(r) && accept(r, words[i]))
            return i;
    fail_for_want_of(r, wanted);
    return 0;
}

static LLVMTypeRef read_type(Reader *r) {
    LLVMTypeRef type = type_named(r->plan->context, peek(r));
    return take_if(r, type, "a type") ? type : int_type(r->plan, 1);
}

static bool is_id(const char *word, const char *sigils, unsigned *id) {
    return *word && strchr(sigils, *word) && string_to_number(word + 1, MOST_IDS, id);
}

static const void *key_of(unsigned id) {
    return (const void *)(uintptr_t)(id + 1); // NOLINT(performance-no-int-to-ptr)
}

static void *read_reference(Reader *r, const Map *known, const char *sigils, const char *wanted) {
    unsigned id = 0;
    const char *word = peek(r);
    void *found = take_if(r, is_id(word, sigils, &id), wanted) ? map_get(known, key_of(id)) : NULL;
    if (!found)
        fail(r, "%s is not defined", word);
    return found;
}

static Block *read_block(Reader *r) {
    return read_reference(r, &r->blocks, "b", "a block");
}

static Inst *read_value(Reader *r, LLVMTypeRef implied) {
    Plan *plan = r->plan;
    LLVMTypeRef type = type_named(plan->context, peek(r)) ? read_type(r) : implied;
    if (!type || *peek(r) == '%' || *peek(r) == '$')
        return read_reference(r, &r->values, "%$", "a value, or a constant with its type");
    if (!type_is_void(type) && accept(r, "poison"))
        return plan_poison(plan, type);
    if (type_is_float(type))
        return plan_float(plan, type, read_real(r));
    if (!type_is_integer(type)) {
        fail(r, "that type has no constants");
        return NULL;
    }
    return plan_int(plan, type, read_integer(r, INT64_MIN, INT64_MAX));
}

static bool read_field(Reader *r, const Field *field, void *at) {
    for (unsigned i = 0; field->kind == FIELD_BITS && field->words[i]; i++) {
        if (accept(r, field->words[i])) {
            *(unsigned *)at |= 1U << i;
            return true;
        }
    }
    if (field->kind == FIELD_BITS || !accept(r, field->name))
        return false;
    if (field->kind == FIELD_SWITCH)
        return *(bool *)at = true;
    expect(r, "=");
    if (field->kind == FIELD_CHOICE)
        *(unsigned *)at = read_choice(r, field->words, "one of its choices");
    else if (field->kind == FIELD_UNSIGNED)
        *(unsigned *)at = (unsigned)read_integer(r, 0, UINT_MAX);
    else if (field->kind == FIELD_SIGNED)
        *(int64_t *)at = read_integer(r, INT64_MIN, INT64_MAX);
    else if (field->kind == FIELD_REAL)
        *(double *)at = read_real(r);
    else
        *(Inst **)at = read_value(r, NULL);
    return true;
}

static void read_fields(Reader *r, const Field *fields, void *object) {
    for (const Field *field = fields; field->name;)
        field = read_field(r, field, (char *)object + field->offset) ? fields : field + 1;
}

/* An LLVM instruction of which nothing is known, for an input, a call or a private array. */
static LLVMValueRef make_stand_in(const Plan *plan, const Inst *inst) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(plan->context);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(plan->function);
    LLVMPositionBuilder(builder, entry, LLVMGetBasicBlockTerminator(entry));
    LLVMTypeRef type = LLVMFunctionType(inst->type, NULL, 0, false);
    LLVMValueRef value =
        inst->op == OP_PRIVATE
            ? LLVMBuildAlloca(builder, int_type(plan, 64), "")
            : LLVMBuildCall2(builder, type,
                             LLVMAddFunction(LLVMGetGlobalParent(plan->function), "", type), NULL,
                             0, "");
    LLVMDisposeBuilder(builder);
    return value;
}

static Op read_operation(Reader *r, AccessKind *kind) {
    for (Op op = 0; op < OP_COUNT; op++) {
        const char *rest = string_after(peek(r), op_table[op].name);
        bool has_kinds = op == OP_LOAD || op == OP_STORE;
        for (*kind = 0; rest && access_kind_names[*kind] && (has_kinds || !*kind); ++*kind)
            if (string_equals(rest, access_kind_names[*kind]))
                return r->at++, op;
    }
    fail_for_want_of(r, "an operation");
    return OP_FREEZE;
}

static void define_inst(Reader *r, Block *block) {
    Plan *plan = r->plan;
    unsigned id = MOST_IDS + 1; /* until all that have their own are known */
    const char *name = peek(r);
    LLVMTypeRef type = LLVMVoidTypeInContext(plan->context);
    bool is_named = is_id(name, "%$", &id);
    if (is_named) {
        r->at++;
        expect(r, ":");
        type = read_type(r);
        expect(r, "=");
    }
    AccessKind kind = ACCESS_POINTERS;
    Inst *inst = r->line->inst = NEW(plan->arena, Inst);
    *inst = (Inst){.op = read_operation(r, &kind), .id = id, .type = type};
    bool is_outside = inst->op == OP_INPUT || inst->op == OP_INVARIANT;
    if (is_named && map_get(&r->values, key_of(id)))
        fail(r, "%s is defined twice", name);
    if (is_outside != (*name == '$') || is_outside == (block != NULL))
        fail(r, "inputs and invariants are named with $, and only they stand outside blocks");
    if (is_outside && type_is_void(type))
        fail(r, "%s needs a type", name);
    if (r->error)
        return;
    if (is_named) {
        map_put(plan->arena, &r->values, key_of(id), inst);
        plan->inst_count = id < plan->inst_count ? plan->inst_count : id + 1;
    }
    if (is_outside || inst->op == OP_CALL || inst->op == OP_PRIVATE)
        inst->origin = make_stand_in(plan, inst);
    if (inst->op == OP_INVARIANT && plan->evolution &&
        (type_is_integer(type) || type_is_pointer(type)))
        inst->scev = scev_of(plan->evolution, inst->origin);
    if (inst->op == OP_SERIAL)
        inst->run = NEW(plan->arena, SerialRun);
    if (inst->op == OP_SEQUENCE)
        inst->sequence = NEW(plan->arena, Sequence);
    if (is_access(inst))
        inst->access.kind = kind;
    if (is_outside)
        inst->shape.kind = SHAPE_UNIFORM;
    else
        inst_insert(block, NULL, inst);
}

static Block *define_block(Reader *r, unsigned id) {
    Plan *plan = r->plan;
    if (map_get(&r->blocks, key_of(id)))
        fail(r, "b%u is defined twice", id);
    r->at++;
    expect(r, ":");
    unsigned count = plan->block_count;
    Block *block = block_new(plan, NULL);
    block->id = id;
    plan->block_count = id < count ? count : id + 1;
    map_put(plan->arena, &r->blocks, key_of(id), block);
    return block;
}

static bool is_ending(const Line *line) {
    return is_one_of(line->words.items[0], "jump branch done");
}

static bool is_entry_of_list(const Line *line) {
    return is_one_of(line->words.items[0], "state variable storage searched");
}

/* Returns the block that is open after the line, or null. */
static Block *define(Reader *r, Block *open) {
    unsigned id;
    if (is_id(peek(r), "b", &id)) {
        if (open)
            fail(r, "b%u has no jump, branch or done", open->id);
        open = define_block(r, id);
    } else if (is_ending(r->line) && !open) {
        fail(r, "'%s' is outside any block", peek(r));
    } else if (!is_ending(r->line) && !is_entry_of_list(r->line)) {
        define_inst(r, open);
    }
    r->line->block = open;
    r->line->rest = r->at;
    return is_ending(r->line) ? NULL : open;
}

static void read_ending(Reader *r) {
    Plan *plan = r->plan;
    Block *block = r->line->block;
    if (accept(r, "done")) {
        if (plan->exit)
            fail(r, "b%u is the exit already", plan->exit->id);
        plan->exit = block;
        return;
    }
    Inst *condition = NULL;
    if (!accept(r, "jump")) {
        expect(r, "branch");
        condition = read_value(r, int_type(plan, 1));
        expect(r, ",");
    }
    Block *first = read_block(r), *second = first;
    if (condition) {
        expect(r, ",");
        second = read_block(r);
    }
    if (first == plan->entry || second == plan->entry)
        fail(r, "nothing may lead to the first block");
    if (!r->error)
        block_branch(plan, block, condition, first, second);
}

/* Returns its index among the predecessors, which must be `least` or more. */
static unsigned read_predecessor(Reader *r, unsigned least) {
    const Block *block = r->line->block, *from = read_block(r);
    for (unsigned i = least; from && i < block->predecessors.count; i++)
        if (block->predecessors.items[i] == from)
            return i;
    fail(r, "a block that is named does not lead to b%u, or is named twice", block->id);
    return 0;
}

static void read_block_header(Reader *r) {
    Block **order = r->line->block->predecessors.items;
    for (unsigned i = 0; accept(r, i ? "," : "from"); i++) {
        unsigned found = read_predecessor(r, i);
        if (r->error)
            return;
        Block *from = order[found];
        order[found] = order[i];
        order[i] = from;
    }
    read_fields(r, block_fields, r->line->block);
}

static void read_phi_operands(Reader *r, Inst *phi) {
    for (unsigned i = 0; i < phi->block->predecessors.count; i++)
        vec_push(r->plan->arena, &phi->operands, NULL);
    do {
        Inst *value = read_value(r, implied_type(r->plan, phi, 0));
        expect(r, "from");
        unsigned index = read_predecessor(r, 0);
        if (!r->error)
            phi->operands.items[index] = value;
    } while (accept(r, ","));
    vec_each (value, phi->operands)
        if (!value)
            fail(r, "the phi has no value from b%u",
                 phi->block->predecessors.items[value_index]->id);
}

static void read_detail(Reader *r, Inst *inst) {
    if (inst->op == OP_INTRINSIC) {
        inst->detail = string_after(peek(r), "llvm.") ? intrinsic_id(peek(r)) : 0;
        take_if(r, inst->detail != 0, "an intrinsic");
    } else if (inst->op == OP_ICMP || inst->op == OP_FCMP) {
        unsigned first = inst->op == OP_ICMP ? LLVMIntEQ : 0;
        expect(r, "(");
        inst->detail = first + read_choice(r, predicate_names + first, "a predicate");
        expect(r, ")");
    } else if (accept(r, "(")) {
        *(is_access(inst) ? &inst->access.scale : &inst->detail) =
            read_integer(r, INT64_MIN, INT64_MAX);
        expect(r, ")");
    }
    if (!is_access(inst) || !accept(r, ".group"))
        return;
    expect(r, "(");
    Inst *leader = read_reference(r, &r->values, "%", "the group's leader");
    expect(r, ")");
    if (r->error)
        return;
    inst->access.group = map_get(&r->groups, leader) ?: NEW(r->plan->arena, AccessGroup);
    inst->access.group->leader = leader;
    map_put(r->plan->arena, &r->groups, leader, inst->access.group);
}

static void read_place_in_group(Reader *r, Inst *access) {
    AccessGroup *group = access->access.group;
    expect(r, "field");
    expect(r, "=");
    int64_t index = read_integer(r, 0, MOST_FIELDS - 1);
    expect(r, "of");
    for (int64_t count = read_integer(r, index + 1, MOST_FIELDS); group->fields.count < count;)
        vec_push(r->plan->arena, &group->fields, NULL);
    group->fields.items[index] = access;
    group->is_dense = accept(r, "dense");
}

static void read_inst(Reader *r, Inst *inst) {
    read_detail(r, inst);
    if (inst->op == OP_PHI) {
        read_phi_operands(r, inst);
    } else if (*peek(r) && !strchr("[;", *peek(r))) {
        do {
            LLVMTypeRef implied = implied_type(r->plan, inst, inst->operands.count);
            vec_push(r->plan->arena, &inst->operands, read_value(r, implied));
        } while (accept(r, ","));
    }
    if (accept(r, "[")) {
        expect(r, "mask");
        inst->mask = read_value(r, int_type(r->plan, 1));
        expect(r, "]");
    }
    if (accept(r, ";")) {
        if (accept(r, "stride"))
            inst->shape = (Shape){SHAPE_STRIDED, read_integer(r, INT64_MIN, INT64_MAX)};
        else if (accept(r, "uniform"))
            inst->shape.kind = SHAPE_UNIFORM;
        else if (accept(r, "varying"))
            inst->shape.kind = SHAPE_VARYING;
        read_fields(r, inst_fields, inst);
    }
    if (is_access(inst))
        read_fields(r, access_fields, inst);
    if (is_access(inst) && inst->access.group)
        read_place_in_group(r, inst);
}

static LLVMTypeRef read_index_and_type(Reader *r, unsigned index) {
    read_integer(r, index, index);
    expect(r, ":");
    return read_type(r);
}

static void read_entry_of_list(Reader *r) {
    Plan *plan = r->plan;
    if (accept(r, "state")) {
        Carried carried = {.type = read_index_and_type(r, plan->carried.count)};
        read_fields(r, carried_fields, &carried);
        vec_push(plan->arena, &plan->carried, carried);
    } else if (accept(r, "variable")) {
        Variable variable = {.type = read_index_and_type(r, plan->variables.count)};
        read_fields(r, variable_fields, &variable);
        vec_push(plan->arena, &plan->variables, variable);
    } else if (accept(r, "storage")) {
        Buffer buffer = {.type = read_index_and_type(r, plan->buffers.count)};
        read_fields(r, buffer_fields, &buffer);
        vec_push(plan->arena, &plan->buffers, buffer);
    } else if (accept(r, "searched")) {
        SearchedArray array = {0};
        read_index_and_type(r, plan->searched.count);
        read_fields(r, searched_fields, &array);
        if (!array.start)
            fail_for_want_of(r, "start=");
        vec_push(plan->arena, &plan->searched, array);
    }
}

typedef VEC(Line) LineVec;

/* From `plan` to `end`. The braces of loops are only for the eye. */
static LineVec take_lines(Arena *arena, StringVec lines, unsigned *next) {
    LineVec taken = {0};
    while (*next < lines.count) {
        StringVec words = words_of(arena, lines.items[(*next)++]);
        if (words.count == 0 || is_one_of(vec_last(words), "{ }"))
            continue;
        vec_push(arena, &taken, (Line){*next, .words = words});
        if (string_equals(words.items[0], "end"))
            break;
    }
    return taken;
}

static bool go_to(Reader *r, Line *line) {
    r->line = line;
    r->at = line->rest;
    return !r->error;
}

static void end_line(Reader *r) {
    if (*peek(r))
        fail(r, "'%s' does not belong here", peek(r));
}

static bool starts_block(const Line *line) {
    return line->block && !line->inst && !is_ending(line) && !is_entry_of_list(line);
}

static void check_flow(Reader *r, Line *first, Line *last) {
    Plan *plan = r->plan;
    bool *is_reached = NEW_ARRAY(plan->arena, bool, plan->block_count);
    is_reached[plan->entry->id] = true;
    for (Line *line = first; line < last && go_to(r, line); line++) {
        if (starts_block(line) && !is_reached[line->block->id])
            fail(r, "no earlier block leads to b%u", line->block->id);
        for (unsigned i = 0; starts_block(line) && i < successor_count(line->block); i++)
            is_reached[line->block->successors[i]->id] = true;
    }
    if (go_to(r, last) && !plan_analyze_sorted_flow(plan))
        fail(r, "%s", plan->refusal.reason);
}

const char *plan_read(Plan *plan, StringVec lines, unsigned *next) {
    LineVec taken = take_lines(plan->arena, lines, next);
    if (taken.count == 0)
        return NULL;
    Line *first = taken.items + 1, *last = &taken.items[taken.count - 1];
    Reader reader = {plan, .line = taken.items}, *r = &reader;
    expect(r, "plan");
    plan->form = read_choice(r, form_names, "scalar, variables or linear");
    read_fields(r, plan_fields, plan);
    end_line(r);

    Block *open = NULL;
    for (Line *line = first; line < last && go_to(r, line); line++)
        open = define(r, open);
    go_to(r, last);
    if (!accept(r, "end") || open || plan->blocks.count == 0)
        fail(r, "a plan needs blocks that each end in jump, branch or done, and then 'end'");
    if (r->error)
        return r->error;
    plan->entry = plan->blocks.items[0];

    /* Edges, then the order of predecessors, then the phis that go by it. */
    for (Line *line = first; line < last && go_to(r, line); line++) {
        if (line->inst && line->inst->id > MOST_IDS)
            line->inst->id = plan->inst_count++;
        if (is_ending(line)) {
            read_ending(r);
            end_line(r);
        }
    }
    for (Line *line = first; line < last && go_to(r, line); line++) {
        if (starts_block(line))
            read_block_header(r);
        else if (line->inst && line->block)
            read_inst(r, line->inst);
        else if (is_entry_of_list(line))
            read_entry_of_list(r);
        if (!is_ending(line))
            end_line(r);
    }
    if (go_to(r, last) && !plan->exit)
        fail(r, "no block ends in 'done'");
    if (!r->error)
        check_flow(r, first, last);
    return r->error;
}
