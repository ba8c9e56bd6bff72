#include "plan/print.h"

#include "plan/fields.h"
#include "plan/flow.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const Plan *plan;
    Text text;
    InstVec outside; /* the values that need a declaration, in the order of their first uses */
    Map is_listed;
} Printer;

static void print_type(Printer *p, LLVMTypeRef type) {
    char *name = LLVMPrintTypeToString(type);
    text_append(&p->text, type_named(p->plan->context, name) ? name : "other");
    LLVMDisposeMessage(name);
}

static void print_name(Printer *p, LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    if (length > 0)
        text_printf(&p->text, " # %s", string_printable(p->plan->arena, name));
}

/* Null unless the value is a constant that can be written in its place. */
static const char *literal_of(Arena *arena, const Inst *value) {
    int64_t number;
    if (is_constant(value, &number))
        return arena_format(arena, "%" PRId64, type_is_bool(value->type) ? -number : number);
    if (is_poison(value))
        return "poison";
    LLVMTypeKind kind = LLVMGetTypeKind(value->type);
    if (value->op != OP_INPUT || !LLVMIsAConstantFP(value->origin) ||
        (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind))
        return NULL;
    LLVMBool is_rounded;
    double real = LLVMConstRealGetDouble(value->origin, &is_rounded);
    return isnan(real) ? NULL
                       : arena_format(arena, "%.*g", kind == LLVMFloatTypeKind ? 9 : 17, real);
}

static void print_value(Printer *p, Inst *value, LLVMTypeRef implied) {
    Arena *arena = p->plan->arena;
    const char *literal = literal_of(arena, value);
    if (literal && value->type != implied) {
        print_type(p, value->type);
        text_append(&p->text, " ");
    }
    bool is_outside = value->op == OP_INPUT || value->op == OP_INVARIANT;
    text_append(&p->text,
                literal ?: arena_format(arena, "%c%u", is_outside ? '$' : '%', value->id));
    if (!literal && is_outside && !map_get(&p->is_listed, value)) {
        map_put(arena, &p->is_listed, value, value);
        vec_push(arena, &p->outside, value);
    }
}

static void print_field(Printer *p, const Field *field, const void *at, const void *usual) {
    Text *out = &p->text;
    if (field->kind == FIELD_SWITCH && *(const bool *)at)
        text_printf(out, " %s", field->name);
    for (unsigned i = 0; field->kind == FIELD_BITS && field->words[i]; i++)
        if (*(const unsigned *)at >> i & 1)
            text_printf(out, " %s", field->words[i]);
    if (field->kind == FIELD_CHOICE && *field->words[*(const unsigned *)at])
        text_printf(out, " %s=%s", field->name, field->words[*(const unsigned *)at]);
    if (field->kind == FIELD_UNSIGNED && *(const unsigned *)at)
        text_printf(out, " %s=%u", field->name, *(const unsigned *)at);
    if (field->kind == FIELD_SIGNED && *(const int64_t *)at)
        text_printf(out, " %s=%" PRId64, field->name, *(const int64_t *)at);
    if (field->kind == FIELD_REAL && *(const double *)at != *(const double *)usual)
        text_printf(out, " %s=%g", field->name, *(const double *)at);
    Inst *value = field->kind == FIELD_VALUE ? inst_current(*(Inst *const *)at) : NULL;
    /* A block goes on naming its mask after that has been removed as unused. */
    if (value && (value->block || value->op == OP_INPUT || value->op == OP_INVARIANT)) {
        text_printf(out, " %s=", field->name);
        print_value(p, value, NULL);
    }
}

static void print_fields(Printer *p, const Field *fields, const void *object) {
    static const Block blank = {.probability = 0.5}; /* only blocks have reals */
    for (const Field *field = fields; field->name; field++)
        print_field(p, field, (const char *)object + field->offset,
                    field->kind == FIELD_REAL ? (const char *)&blank + field->offset : NULL);
}

static void print_operation(Text *out, const Inst *inst) {
    text_append(out, op_table[inst->op].name);
    if (is_access(inst)) {
        text_append(out, access_kind_names[inst->access.kind]);
        if (inst->access.kind == ACCESS_STRIDED || inst->access.kind == ACCESS_INDEXED)
            text_printf(out, "(%" PRId64 ")", inst->access.scale);
        if (inst->access.group)
            text_printf(out, ".group(%%%u)", inst->access.group->leader->id);
    } else if (inst->op == OP_INTRINSIC) {
        text_printf(out, " %s", intrinsic_base_name((unsigned)inst->detail));
    } else if (inst->op == OP_ICMP || inst->op == OP_FCMP) {
        text_printf(out, "(%s)", predicate_names[inst->detail]);
    } else if (inst->detail) {
        text_printf(out, "(%" PRId64 ")", inst->detail);
    }
}

static void print_attributes(Printer *p, const Inst *inst) {
    Text *out = &p->text;
    text_append(out, " ;");
    size_t start = out->length;
    if (inst->shape.kind == SHAPE_STRIDED)
        text_printf(out, " stride %" PRId64, inst->shape.stride);
    else if (inst->shape.kind != SHAPE_UNSET)
        text_append(out, is_varying(inst) ? " varying" : " uniform");
    print_fields(p, inst_fields, inst);
    if (is_access(inst))
        print_fields(p, access_fields, inst);
    const AccessGroup *group = is_access(inst) ? inst->access.group : NULL;
    for (unsigned i = 0; group && i < group->fields.count; i++)
        if (group->fields.items[i] == inst)
            text_printf(out, " field=%u of %u%s", i, group->fields.count,
                        group->is_dense ? " dense" : "");
    if (out->length == start)
        out->length -= 2;
}

static void print_definition(Printer *p, char sigil, const Inst *inst) {
    text_printf(&p->text, "%c%u: ", sigil, inst->id);
    print_type(p, inst->type);
    text_append(&p->text, " = ");
}

static void print_inst(Printer *p, const Inst *inst) {
    Text *out = &p->text;
    if (!type_is_void(inst->type) || inst->op == OP_SERIAL ||
        (is_access(inst) && inst->access.group))
        print_definition(p, '%', inst);
    print_operation(out, inst);
    vec_each (value, inst->operands) {
        text_append(out, value_index ? ", " : " ");
        print_value(p, value, implied_type(p->plan, inst, value_index));
        if (inst->op == OP_PHI && value_index < inst->block->predecessors.count)
            text_printf(out, " from b%u", inst->block->predecessors.items[value_index]->id);
    }
    if (inst->mask) {
        text_append(out, " [mask ");
        print_value(p, inst->mask, int_type(p->plan, 1));
        text_append(out, "]");
    }
    print_attributes(p, inst);
    if (inst->op == OP_CALL && LLVMIsACallInst(inst->origin))
        print_name(p, LLVMGetCalledValue(inst->origin));
}

static void print_block(Printer *p, const Block *block) {
    Text *out = &p->text;
    int indent = block->region ? 2 * (int)block->region->depth : 0;
    if (is_header(block))
        text_printf(out, "%*s%sloop {\n", indent - 2, "",
                    block->heads_divergent_loop ? "divergent " : "");
    text_printf(out, "%*sb%u:", indent, "", block->id);
    vec_each (from, block->predecessors)
        if (block->predecessors.count > 1)
            text_printf(out, "%s b%u", from_index ? "," : " from", from->id);
    print_fields(p, block_fields, block);
    each_inst (inst, block) {
        text_printf(out, "\n%*s", indent + 2, "");
        print_inst(p, inst);
    }
    text_printf(out, "\n%*s", indent + 2, "");
    if (block->condition) {
        text_append(out, "branch ");
        print_value(p, block->condition, int_type(p->plan, 1));
        text_printf(out, ", b%u, b%u\n", block->successors[0]->id, block->successors[1]->id);
    } else if (block->successors[0]) {
        text_printf(out, "jump b%u\n", block->successors[0]->id);
    } else {
        text_append(out, "done\n");
    }
    if (is_latch(block))
        text_printf(out, "%*s}\n", indent - 2, "");
}

static void print_entry(Printer *p, const char *list, unsigned index, LLVMTypeRef type,
                        const Field *fields, const void *entry) {
    text_printf(&p->text, "%s %u: ", list, index);
    print_type(p, type);
    print_fields(p, fields, entry);
    text_append(&p->text, "\n");
}

void plan_print(const Plan *plan, Text *out) {
    Printer p = {plan, .text = text_new(plan->arena)};
    vec_each (carried, plan->carried)
        print_entry(&p, "state", carried_index, carried.type, carried_fields, &carried);
    vec_each (variable, plan->variables)
        print_entry(&p, "variable", variable_index, variable.type, variable_fields, &variable);
    vec_each (buffer, plan->buffers)
        print_entry(&p, "storage", buffer_index, buffer.type, buffer_fields, &buffer);
    vec_each (array, plan->searched)
        print_entry(&p, "searched", array_index, array.start->type, searched_fields, &array);
    vec_each (block, plan->blocks)
        print_block(&p, block);

    const char *body = text_string(&p.text);
    p.text = text_new(plan->arena);
    text_printf(&p.text, "plan %s", form_names[plan->form]);
    print_fields(&p, plan_fields, plan);
    vec_each (value, p.outside) {
        text_append(&p.text, "\n");
        print_definition(&p, '$', value);
        text_append(&p.text, op_table[value->op].name);
        if (value->op == OP_INPUT)
            print_name(&p, value->origin);
    }
    text_printf(out, "%s\n%send\n", text_string(&p.text), body);
}
