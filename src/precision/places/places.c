/* Which cells each pointer may reach, and which cells escape: an inclusion-based points-to
 * analysis, repeated until nothing changes.
 *
 * Memory that comes from outside gets objects too, escaped from the start, so that an annotation on
 * a pointer to it has something to describe. */
#include "bridge/memory.h"
#include "bridge/modules.h"
#include "options/options.h"
#include "precision/import/import.h"
#include "precision/import/openmp.h"
#include "precision/places/solver.h"
#include "precision/program/layout.h"

static void escape_places(Solver *solver, PlaceVec places, const char *reason) {
    vec_each (place, places)
        escape_object(solver, place.object, reason);
}

static Object *object_of(const Solver *solver, LLVMValueRef global) {
    return map_get(&solver->program->object_of_global, global);
}

static void escape_constant(Solver *solver, LLVMValueRef constant, const char *reason) {
    if (object_of(solver, constant))
        escape_object(solver, object_of(solver, constant), reason);
    else if (LLVMIsAConstant(constant) && !LLVMIsAGlobalValue(constant))
        for (int i = 0; i < LLVMGetNumOperands(constant); i++)
            escape_constant(solver, LLVMGetOperand(constant, i), reason);
}

static void add_constant_place(Solver *solver, PlaceVec *places, LLVMValueRef constant) {
    Program *program = solver->program;
    if (is_pointer_type(LLVMTypeOf(constant))) {
        int64_t offset;
        LLVMValueRef base = ir_strip_offset(constant, program->module, &offset);
        Object *object = object_of(solver, base);
        if (object)
            add_place(solver, places,
                      (Place){object, first_element_offset(program, object, offset)});
        if (object || LLVMIsNull(constant) || LLVMIsUndef(constant))
            return;
    }
    escape_constant(solver, constant, is_punned);
    add_place(solver, places, (Place){new_object(solver, OBJECT_OUTSIDE), 0});
}

static void read_initializer_part(void *context, LLVMValueRef part, int64_t offset) {
    Solver *solver = context;
    if (LLVMIsNull(part) || LLVMIsUndef(part))
        return;
    int64_t within;
    Cell *cell = cell_at(solver->program, solver->global, offset, &within);
    if (!cell || within != 0 || cell->type != LLVMTypeOf(part))
        escape_object(solver, solver->global, is_punned);
    if (cell && is_pointer_type(LLVMTypeOf(part)))
        add_constant_place(solver, &cell->targets, part);
    else if (LLVMIsAConstantExpr(part))
        escape_constant(solver, part, is_punned);
}

static const char *why_global_escapes(LLVMValueRef global) {
    if (LLVMIsThreadLocal(global))
        return "it is thread-local";
    if (LLVMGetSection(global) && *LLVMGetSection(global))
        return "it has a section of its own";
    bool is_ours = is_internal(global) || options()->precision_whole_program;
    bool is_defined = !LLVMIsDeclaration(global) && !LLVMIsExternallyInitialized(global) &&
                      LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage &&
                      LLVMGetLinkage(global) != LLVMAppendingLinkage;
    return is_ours && is_defined ? NULL : is_external;
}

static void add_globals(Solver *solver) {
    Program *program = solver->program;
    for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global;
         global = LLVMGetNextGlobal(global)) {
        Object *object = new_object(solver, OBJECT_GLOBAL);
        object->global = global;
        object->escape = why_global_escapes(global);
        object->outlives_calls = true;
        give_type(solver, object, LLVMGlobalGetValueType(global));
        map_put(program->arena, &program->object_of_global, global, object);
    }
    vec_each (routine, program->routines) {
        if (routine->call)
            continue;
        Object *object = new_object(solver, OBJECT_GLOBAL);
        object->entry = routine;
        give_type(solver, object, LLVMInt8TypeInContext(program->context));
        if (is_exported(routine->function))
            escape_object(solver, object, is_external);
        map_put(program->arena, &program->object_of_global, routine->function, object);
    }
    vec_each (object, program->objects) {
        LLVMValueRef initializer = object->global ? LLVMGetInitializer(object->global) : NULL;
        solver->global = object;
        if (initializer && !string_equals(ir_name(object->global), "llvm.global.annotations"))
            visit_constant(program, initializer, 0, read_initializer_part, solver);
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(program->module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        escape_constant(solver, LLVMAliasGetAliasee(alias), "it has an alias");
    vec_each (function, program->opaque_functions) {
        const char *reason =
            arena_format(program->arena, "'%s' uses it, and cannot be analysed", ir_name(function));
        each_ir_block (block, function)
            each_ir_inst (inst, block)
                for (int i = 0; i < LLVMGetNumOperands(inst); i++)
                    escape_constant(solver, LLVMGetOperand(inst, i), reason);
    }
}

static bool may_repeat(const Node *node) {
    for (; node; node = caller_of(node))
        if (node->block->loop->parent || node->block->routine->is_reentrant)
            return true;
    return false;
}

static void add_allocation(Solver *solver, Node *node) {
    bool is_task = openmp_allocates_task(node->ir);
    Object *object =
        new_object(solver, LLVMIsACallInst(node->ir) && !is_task ? OBJECT_HEAP : OBJECT_STACK);
    object->allocation = node;
    bool is_in_loop = LLVMIsAAllocaInst(node->ir) && node->block->loop->parent;
    object->is_many = is_in_loop || (object->kind == OBJECT_HEAP && may_repeat(node));
    node->object = object;
    add_place(solver, &node->places, (Place){object, 0});
    if (LLVMIsAAllocaInst(node->ir))
        give_type(solver, object, LLVMGetAllocatedType(node->ir));
}

static void seed(Solver *solver, Node *node) {
    bool is_passed = node->block && !node->block->routine->call && LLVMIsAArgument(node->ir);
    if (node->op == OP_ALLOCATE)
        add_allocation(solver, node);
    else if (node->op == OP_ADDRESS)
        add_constant_place(solver, &node->places, node->ir);
    else if (node->is_pointer && (node->op == OP_OPAQUE || node->op == OP_INERT) && !is_passed)
        add_place(solver, &node->places, (Place){new_object(solver, OBJECT_OUTSIDE), 0});
    if (node->op == OP_OPAQUE && !node->block) {
        bool is_harmless = true;
        vec_each (user, node->users)
            is_harmless &= openmp_names_dependence(user->ir);
        if (!is_harmless)
            escape_constant(solver, node->ir, is_punned);
    }
}

/* A task starts with a pointer to a block that the run time allocates for its shared variables. */
static void add_shareds(Solver *solver, Node *task) {
    if (task->object->cells.count == 0 || task->object->shareds)
        return;
    Object *shareds = task->object->shareds = new_object(solver, OBJECT_STACK);
    shareds->allocation = task;
    add_place(solver, &task->object->cells.items[0]->targets, (Place){shareds, 0});
}

static Place stepped(const Solver *solver, const Node *node, Place place) {
    const Program *program = solver->program;
    const Object *object = place.object;
    int64_t offset = place.offset;
    if (offset == ANY_OFFSET)
        return place;

    /* The fields first: then each index must walk an array around the scalar that they lead to. */
    int64_t end = first_element_offset(program, object, offset + (int64_t)node->number);
    for (unsigned i = 1; i < node->use_count; i++) {
        const Use *index = &node->uses[i];
        int64_t at = index->index == 1 ? offset : end;
        bool is_constant = index->node->op == OP_CONSTANT;
        int64_t stride = is_constant ? index->scale * (int64_t)index->node->number : index->scale;
        if (stride == 0 || walks_array(program, object, at, stride))
            continue;
        if (!is_constant || walks_array(program, object, at, 0))
            return (Place){place.object, ANY_OFFSET};
        end = first_element_offset(program, object, end + stride);
    }
    return (Place){place.object, end};
}

static void flow_through_offset(Solver *solver, Node *node) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(node->ir);
    vec_each (place, operand(node, 0)->places) {
        give_type(solver, place.object, type);
        add_place(solver, &node->places, stepped(solver, node, place));
    }
}

static void touch(Solver *solver, Node *access, Cell *cell, bool fits) {
    add_cell(solver, access, cell);
    if (!fits)
        escape_cell(solver, cell, is_punned);
    /* Arithmetic on bytes may have left the array that it started in. */
    if (!fits && size_of(solver->program, cell->type) == 1)
        escape_object(solver, cell->object, is_punned);
}

static void find_cells(Solver *solver, Node *access, Place place) {
    Program *program = solver->program;
    Object *object = place.object;
    if (!object->type && !solver->guesses_types)
        return;
    give_type(solver, object, access->type);
    if (place.offset == ANY_OFFSET) {
        vec_each (cell, object->cells)
            touch(solver, access, cell, cell->type == access->type);
        return;
    }
    int64_t within, size = (int64_t)LLVMStoreSizeOfType(program->layout, access->type);
    Cell *first = cell_at(program, object, place.offset, &within);
    if (first && within == 0 && first->type == access->type) {
        touch(solver, access, first, true);
        return;
    }
    if (!first) {
        escape_object(solver, object, is_punned);
        first = object->cells.items[0];
    }
    touch(solver, access, first, false);
    for (int64_t byte = 1; byte < size; byte++) {
        Cell *cell = cell_at(program, object, place.offset + byte, &within);
        if (cell)
            touch(solver, access, cell, false);
    }
}

static void flow_through_access(Solver *solver, Node *access) {
    vec_each (place, operand(access, 0)->places)
        find_cells(solver, access, place);
    bool is_volatile = (LLVMIsALoadInst(access->ir) || LLVMIsAStoreInst(access->ir)) &&
                       LLVMGetVolatile(access->ir);
    vec_each (cell, access->cells) {
        if (is_volatile)
            escape_cell(solver, cell, "it is volatile");
        cell->is_written |= access->op == OP_STORE;
        if (access->is_pointer && access->op == OP_STORE) {
            add_places(solver, &cell->targets, operand(access, 1)->places);
        } else if (access->is_pointer) {
            if (cell->escape)
                add_place(solver, &cell->targets, place_beyond(solver, cell));
            add_places(solver, &access->places, cell->targets);
        }
    }
}

static const char *why_operands_escape(Program *program, const Node *node) {
    if (*callee_name(node->ir))
        return arena_format(program->arena, "its address is passed to '%s'", callee_name(node->ir));
    if (LLVMIsACallInst(node->ir) || LLVMIsAInvokeInst(node->ir))
        return "its address is passed to an unknown function";
    if (LLVMIsALoadInst(node->ir) || LLVMIsAStoreInst(node->ir))
        return "it is volatile";
    return LLVMIsAReturnInst(node->ir) ? is_external : is_punned;
}

static bool can_enter(const Node *call, const Object *callee) {
    if (!callee || !callee->entry || callee->escape)
        return false;
    LLVMValueRef function = callee->entry->function;
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    bool can = LLVMGetCalledFunctionType(call->ir) == type && !LLVMIsFunctionVarArg(type);
    vec_each (parameter, callee->entry->parameters)
        can &=
            !is_aggregate_type(parameter->type) &&
            !LLVMGetEnumAttributeAtIndex(function, parameter_index + 1, ir_attribute_kind("byval"));
    return can;
}

static void escape_operands(Solver *solver, const Node *node) {
    for (unsigned i = 0; i < node->use_count; i++)
        vec_each (place, operand(node, i)->places)
            if (!place.object->escape)
                escape_object(solver, place.object, why_operands_escape(solver->program, node));
}

/* The callee is analysed by itself, as if it might run at any moment. */
static void flow_to_callee(Solver *solver, const Node *call, Object *callee) {
    if (!can_enter(call, callee)) {
        escape_operands(solver, call);
        if (callee)
            escape_object(solver, callee, is_external);
        return;
    }
    vec_each (parameter, callee->entry->parameters) {
        PlaceVec places = operand(call, parameter_index)->places;
        add_places(solver, &parameter->places, places);
        vec_each (place, places) {
            solver->has_changed |= !place.object->outlives_calls;
            place.object->outlives_calls = true;
        }
    }
}

static void flow_through_opaque(Solver *solver, const Node *node) {
    if (node->is_helper || (!LLVMIsACallInst(node->ir) && !LLVMIsAInvokeInst(node->ir)))
        escape_operands(solver, node);
    else if (*callee_name(node->ir))
        flow_to_callee(solver, node, object_of(solver, LLVMGetCalledValue(node->ir)));
    else
        vec_each (callee, operand(node, node->use_count - 1)->places)
            flow_to_callee(solver, node, callee.object);
}

/* A run time that leaves memory alone may still call a function that it is given. */
static void escape_functions(Solver *solver, const Node *node) {
    for (unsigned i = 0; i < node->use_count; i++)
        vec_each (place, operand(node, i)->places)
            if (place.object->entry)
                escape_object(solver, place.object, is_external);
}

static void admit_outside_callers(Solver *solver) {
    vec_each (routine, solver->program->routines) {
        const Object *object = routine->call ? NULL : object_of(solver, routine->function);
        if (!object || !object->escape || map_get(&solver->has_outside_callers, routine))
            continue;
        map_put(solver->program->arena, &solver->has_outside_callers, routine, routine);
        vec_each (parameter, routine->parameters)
            if (parameter->is_pointer)
                add_place(solver, &parameter->places,
                          (Place){new_object(solver, OBJECT_OUTSIDE), 0});
    }
}

static void flow(Solver *solver, Node *node) {
    switch (node->op) {
    case OP_OPAQUE:
        flow_through_opaque(solver, node);
        break;
    case OP_INERT:
        escape_functions(solver, node);
        break;
    case OP_PHI:
    case OP_COPY:
    case OP_SELECT:
    case OP_CALL:
        for (unsigned i = 0; i < node->use_count; i++)
            add_places(solver, &node->places, operand(node, i)->places);
        break;
    case OP_ALLOCATE:
        if (openmp_allocates_task(node->ir))
            add_shareds(solver, node);
        if (is_reallocation(node))
            add_places(solver, &node->places, operand(node, 0)->places);
        break;
    case OP_OFFSET:
        flow_through_offset(solver, node);
        break;
    case OP_LOAD:
    case OP_STORE:
        flow_through_access(solver, node);
        break;
    case OP_COPY_MEMORY:
        flow_through_copy(solver, node);
        break;
    case OP_FILL:
        flow_through_fill(solver, node);
        break;
    default:
        break;
    }
}

static void flow_through_cell(Solver *solver, const Cell *cell) {
    if (cell->escape)
        escape_places(solver, cell->targets, cell->escape);
    vec_each (target, cell->targets) {
        solver->has_changed |= cell->object->outlives_calls && !target.object->outlives_calls;
        target.object->outlives_calls |= cell->object->outlives_calls;
    }
}

void merge_storage(Program *program, Cell *a, Cell *b) {
    Storage *kept = a->storage, *gone = b->storage;
    if (kept == gone)
        return;
    if (kept->cells.count < gone->cells.count) {
        merge_storage(program, b, a);
        return;
    }
    vec_each (cell, gone->cells) {
        cell->storage = kept;
        vec_push(program->arena, &kept->cells, cell);
    }
}

void find_places(Program *program) {
    Solver solver = {.program = program};
    add_globals(&solver);
    vec_each (node, program->nodes)
        seed(&solver, node);
    for (int round = 0; round < 2; round++) {
        solver.guesses_types = round == 1;
        do {
            solver.has_changed = false;
            admit_outside_callers(&solver);
            vec_each (node, program->nodes)
                flow(&solver, node);
            vec_each (cell, program->cells)
                flow_through_cell(&solver, cell);
        } while (solver.has_changed);
    }
    vec_each (node, program->nodes) {
        for (unsigned i = 1; node->op != OP_FILL && i < node->cells.count; i++)
            if (node->op != OP_COPY_MEMORY || i % 2 == 1)
                merge_storage(program, node->cells.items[i - 1], node->cells.items[i]);
    }
}

void collect_storages(Program *program) {
    vec_each (cell, program->cells) {
        Storage *storage = cell->storage;
        storage->refusal = storage->refusal ?: cell->escape;
        storage->needed = storage->assumed = storage->terms = NO_VALUES;
        if (storage->cells.items[0] == cell)
            vec_push(program->arena, &program->storages, storage);
    }
    vec_each (node, program->nodes) {
        Storage *storage = is_access(node) ? storage_of(node) : NULL;
        if (storage)
            vec_push(program->arena, node->op == OP_LOAD ? &storage->loads : &storage->stores,
                     node);
        vec_each (cell, node->cells)
            cell->storage->is_moved_as_bytes |= !is_access(node);
        if (node->is_unordered && node->op != OP_LOAD)
            vec_each (cell, node->cells)
                cell->storage->is_contended |= cell->is_written;
    }
}
