/* Tell a debugger the formats of converted variables, as DWARF's fixed-point types.
 *
 * A variable in registers may have another format at each assignment, but has only one type. That
 * is a wide one, and each of its locations carries the shift into it. */
#include "bridge/debug_info.h"
#include "precision/convert/conversion.h"
#include "precision/program/layout.h"

typedef struct {
    LLVMMetadataRef variable;
    VEC(DebugRecord) records;
} Variable;

typedef struct {
    Program *program;
    Map node_of_ir, variable_of_metadata;
    VEC(Variable *) variables;
} Describer;

typedef struct {
    const Program *program;
    Place place;
} Memory;

static DebugFixedType type_in_memory(void *context, uint64_t offset) {
    const Memory *memory = context;
    int64_t within;
    const Cell *cell = cell_at(memory->program, memory->place.object,
                               memory->place.offset + (int64_t)offset, &within);
    Format format = cell ? cell->storage->format : FLOATING;
    if (!is_fixed(format))
        return (DebugFixedType){0};
    return (DebugFixedType){slot_bits(cell), format.fraction, format.is_unsigned,
                            cell->object->packing};
}

static DebugFixedType type_in_register(void *context, uint64_t offset) {
    (void)offset;
    return (DebugFixedType){64, ((const Format *)context)->fraction, false, 0};
}

static void describe_memory(Program *program, LLVMMetadataRef variable, Place place,
                            bool is_through_pointer) {
    if (variable && place.object->type && place.offset != ANY_OFFSET)
        debug_retype(program->module, variable, is_through_pointer, type_in_memory,
                     &(Memory){program, place});
}

static void collect(void *context, DebugRecord record) {
    Describer *describer = context;
    Arena *arena = describer->program->arena;
    Variable *variable = map_get(&describer->variable_of_metadata, record.variable);
    if (!variable) {
        variable = NEW(arena, Variable);
        variable->variable = record.variable;
        map_put(arena, &describer->variable_of_metadata, record.variable, variable);
        vec_push(arena, &describer->variables, variable);
    }
    vec_push(arena, &variable->records, record);
}

/* The finest format of a variable's values in which all of them still fit. */
static Format common_format(const Describer *describer, const Variable *variable) {
    int finest = -MAX_FRACTION - 1, room = MAX_FRACTION;
    vec_each (record, variable->records) {
        const Node *node = map_get(&describer->node_of_ir, record.value);
        if (!node || !node->is_real || !is_fixed(node->format))
            continue;
        int fraction = node->format.fraction, most = fraction + 64 - signed_width(node->format);
        finest = fraction > finest ? fraction : finest;
        room = most < room ? most : room;
    }
    return finest < -MAX_FRACTION ? FLOATING : (Format){64, finest < room ? finest : room, false};
}

static void describe_value(const Describer *describer, DebugRecord record, Format common) {
    const Node *node = map_get(&describer->node_of_ir, record.value);
    LLVMBool loses_bits;
    double number = LLVMIsAConstantFP(record.value)
                        ? LLVMConstRealGetDouble(record.value, &loses_bits)
                        : INFINITY;
    if (node && is_fixed(node->format))
        debug_set_value(record.record, node->converted, node->format.is_unsigned,
                        common.fraction - node->format.fraction);
    else if (isfinite(number) && format_holds(common, exactly(number)))
        debug_set_value(record.record,
                        fixed_constant(format_type(describer->program, common), number, common),
                        false, 0);
    else
        debug_set_value(record.record, NULL, false, 0);
}

static void describe_variable(Describer *describer, const Variable *variable) {
    Program *program = describer->program;
    Format common = common_format(describer, variable);
    if (is_fixed(common)) {
        vec_each (record, variable->records)
            describe_value(describer, record, common);
        debug_retype(program->module, variable->variable, false, type_in_register, &common);
        return;
    }
    vec_each (record, variable->records) {
        const Node *node = map_get(&describer->node_of_ir, record.value);
        if (node && node->places.count > 0) {
            describe_memory(program, variable->variable, node->places.items[0], !record.is_address);
            return;
        }
    }
}

void describe_for_debugger(Program *program) {
    Describer describer = {.program = program};
    vec_each (object, program->objects)
        if (object->global)
            describe_memory(program, debug_variable_in(object->global), (Place){object, 0}, false);
    vec_each (node, program->nodes)
        if (node->ir && !node->is_helper)
            map_put(program->arena, &describer.node_of_ir,
                    node->op == OP_OFFSET ? node->converted : node->ir, node);
    vec_each (routine, program->routines) {
        vec_each (parameter, routine->parameters)
            map_put(program->arena, &describer.node_of_ir, parameter->converted, parameter);
        debug_each_record(routine->function, collect, &describer);
    }
    vec_each (variable, describer.variables)
        describe_variable(&describer, variable);
}
