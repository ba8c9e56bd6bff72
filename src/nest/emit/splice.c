/* Put a new nest beside the old one.
 *
 *     before -> guard -> new nest -> after
 *                 `----> old nest ---^
 *
 * Values that the old nest leaves for later code go through stack slots, which both nests fill. */
#include "nest/emit/emitter.h"

#include "bridge/metadata.h"
#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "shelf/shelf.h"
#include "target/function_options.h"

#include <llvm-c/DebugInfo.h>

static LLVMBasicBlockRef split_edge(Emitter *e, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                                    const char *name) {
    LLVMBasicBlockRef middle = LLVMInsertBasicBlockInContext(e->context, to, name);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    ir_redirect(branch, to, middle);
    each_ir_phi (phi, to)
        ir_phi_set_incoming_block(phi, ir_incoming_index(phi, from), middle);
    LLVMPositionBuilderAtEnd(e->builder, middle);
    LLVMBuildBr(e->builder, to);
    return middle;
}

static void reload_operands(Emitter *e, LLVMValueRef user, LLVMValueRef value, LLVMValueRef slot) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        if (LLVMGetOperand(user, i) != value)
            continue;
        if (!LLVMIsAPHINode(user)) {
            LLVMPositionBuilderBefore(e->builder, user);
            LLVMSetOperand(user, i, LLVMBuildLoad2(e->builder, LLVMTypeOf(value), slot, ""));
            continue;
        }
        /* A phi must have one value for all the edges from one block. */
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(user, i);
        unsigned first = ir_incoming_index(user, from);
        LLVMPositionBuilderBefore(e->builder, LLVMGetBasicBlockTerminator(from));
        LLVMSetOperand(user, i,
                       (int)first < i ? LLVMGetOperand(user, first)
                                      : LLVMBuildLoad2(e->builder, LLVMTypeOf(value), slot, ""));
    }
}

static void pass_through_slot(Emitter *e, LLVMValueRef value, LLVMValueRef slot) {
    ValueVec users = {0};
    each_ir_use (use, value)
        if (!is_inside(e->model, LLVMGetUser(use)))
            vec_push(e->arena, &users, LLVMGetUser(use));
    LLVMValueRef after = LLVMGetNextInstruction(value);
    while (LLVMIsAPHINode(after))
        after = LLVMGetNextInstruction(after);
    LLVMPositionBuilderBefore(e->builder, after);
    LLVMBuildStore(e->builder, value, slot);
    vec_each (user, users)
        reload_operands(e, user, value, slot);
}

/* Alias scopes hold for one run of the nest. This keeps LLVM from comparing two. */
static void emit_barrier(Emitter *e) {
    LLVMBuildFence(e->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
}

/* Weft's tests define this variable, to see that the guard has passed. */
static void count_run(Emitter *e) {
    LLVMValueRef counter = LLVMGetNamedGlobal(LLVMGetGlobalParent(e->function), "weft_nests_run");
    Options options = options_of(e->function);
    if (counter && (options.forced_nest_size || options.checks_facts))
        LLVMBuildAtomicRMW(e->builder, LLVMAtomicRMWBinOpAdd, counter, word(e, 1),
                           LLVMAtomicOrderingMonotonic, false);
}

static void forget_attributes(LLVMValueRef function) {
    static const char *const inferred[] = {"memory", "nofree", "nosync"};
    for (unsigned i = 0; i < COUNT_OF(inferred); i++)
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       ir_attribute_kind(inferred[i]));
}

static bool leads_inside(Model *model, LLVMBasicBlockRef block, Map *seen) {
    IrLoop *around = ir_loop_parent(first_root(model->nest));
    if (map_get(seen, block) ||
        (around && (block == ir_loop_header(around) || !ir_loop_contains(around, block))))
        return false;
    map_put(model->arena, seen, block, block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; !map_get(&model->inside, block) && i < LLVMGetNumSuccessors(branch); i++)
        if (leads_inside(model, LLVMGetSuccessor(branch, i), seen))
            return true;
    return map_get(&model->inside, block);
}

const char *objection_to_emitting(Model *model, Schedule schedule) {
    if (needs_scratch(model, schedule) && !has_shelf(model->nest->function))
        return "it would need memory from the C library";
    if (model->nest->roots.count > 1 && leads_inside(model, model->exit->to, &(Map){0}))
        return "it has a cycle with several ways in";
    return NULL;
}

NewNest emit_nest(Model *model, Schedule schedule, isl_ast_node *loops, Facts needs) {
    LLVMValueRef function = model->nest->function;
    LLVMContextRef context = ir_context(function);
    Emitter emitter = {model,
                       model->arena,
                       schedule,
                       context,
                       function,
                       LLVMCreateBuilderInContext(context),
                       LLVMInt64TypeInContext(context),
                       .pointer = LLVMPointerTypeInContext(context, 0)};
    Emitter *e = &emitter;
    e->symbols = NEW_ARRAY(e->arena, LLVMValueRef, model->meanings.count);
    e->storage = NEW_ARRAY(e->arena, LLVMValueRef, model->arrays.count);
    LLVMSetCurrentDebugLocation2(e->builder, model->loops.items[0]->location);
    LLVMBasicBlockRef after = split_edge(e, model->exit->block, model->exit->to, "nest.done");
    LLVMBasicBlockRef ahead = split_edge(e, model->entry->block, model->entry->to, "nest.ahead");
    LLVMBasicBlockRef guard = split_edge(e, ahead, model->entry->to, "nest.guard");
    e->last_block = e->fallback = split_edge(e, guard, model->entry->to, "nest.source");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(guard));

    LLVMPositionBuilderAtEnd(e->builder, guard);
    emit_guard(e, needs);
    unsigned checks = e->made.count;
    count_run(e);
    emit_barrier(e);
    declare_scopes(e);
    emit_loops(e, loops);
    emit_barrier(e);
    emit_release(e);
    LLVMBuildBr(e->builder, after);

    vec_each (array, model->arrays)
        if (array->result)
            pass_through_slot(e, array->result, emit_address(e, array->sites.items[0]));
    vec_each (loop, model->loops)
        md_attach(LLVMGetBasicBlockTerminator(loop->back_edge->block), loop_id_kind(),
                  loop_id_with(context, loop->id, loop->parent ? LOOP_REORDERED : LOOP_FALLBACK,
                               NULL, 0));
    forget_attributes(function);
    LLVMDisposeBuilder(e->builder);
    for (unsigned i = 0; i < checks; i++)
        e->made.items[i].is_outermost = false;
    return (NewNest){e->made, ahead};
}
