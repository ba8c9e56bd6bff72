/* Give each call a clone of its callee, and afterwards take back the clones that were not needed.
 *
 * A call that is not followed (indirect, of unknown depth, or past a limit) is a boundary: its
 * numbers stay floating point, and the function that it reaches is an entry point, tuned by itself.
 */
#include "bridge/modules.h"
#include "options/options.h"
#include "precision/import/import.h"
#include "precision/import/openmp.h"
#include "precision/import/recursion.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

enum { MAX_NODES = 300000, MAX_CALL_DEPTH = 64 };

typedef struct {
    Program *program;
    IrValueVec entries;
    Map is_entry, original_of, is_analyzable, is_annotated;
    Recursions recursions;
} Cloner;

static void run_passes(Program *program) {
    LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(program->module, "function(mem2reg)", NULL, settings));
    each_function (function, program->module)
        drop_reloads(function);
    LLVMConsumeError(
        LLVMRunPasses(program->module, "function(simplifycfg,mergereturn,lcssa)", NULL, settings));
    LLVMDisposePassBuilderOptions(settings);
    each_function (function, program->module)
        analyses_invalidate(program->analyses, function);
}

void simplify_functions(Program *program) {
    unsigned kind = ir_attribute_kind("optnone");
    IrValueVec unoptimized = {0};
    each_function (function, program->module) {
        if (LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind))
            vec_push(program->arena, &unoptimized, function);
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
    }
    Map is_unoptimized = {0};
    vec_each (function, unoptimized)
        map_put(program->arena, &is_unoptimized, function, function);

    run_passes(program);
    if (openmp_flatten_tasks(program))
        run_passes(program);
    each_function (function, program->module)
        if (map_get(&is_unoptimized, function))
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                    LLVMCreateEnumAttribute(program->context, kind, 0));
}

static void add_entry(Cloner *cloner, LLVMValueRef function) {
    if (LLVMIsDeclaration(function) || map_get(&cloner->is_entry, function))
        return;
    map_put(cloner->program->arena, &cloner->is_entry, function, function);
    vec_push(cloner->program->arena, &cloner->entries, function);
}

/* The table of annotations leaves such constants behind. */
static bool is_dead_constant(LLVMValueRef value) {
    if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
        return false;
    each_ir_use (use, value)
        if (!is_dead_constant(LLVMGetUser(use)))
            return false;
    return true;
}

static bool is_only_called(LLVMValueRef function) {
    each_ir_use (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_dead_constant(user))
            continue;
        if (!*callee_name(user) || use != LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
            return false;
    }
    return true;
}

static bool is_main(LLVMValueRef function) {
    return string_equals(ir_name(function), "main");
}

bool is_exported(LLVMValueRef function) {
    return is_main(function) || (!is_internal(function) && !options()->precision_whole_program &&
                                 LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage);
}

static bool may_be_called_from_outside(LLVMValueRef function) {
    return is_exported(function) || !is_only_called(function);
}

static bool can_follow(const Cloner *cloner, const Node *call, LLVMValueRef callee) {
    LLVMTypeRef type = LLVMGlobalGetValueType(callee);
    LLVMLinkage linkage = LLVMGetLinkage(callee);
    if (!map_get(&cloner->is_analyzable, callee) || !LLVMIsACallInst(call->ir) ||
        LLVMGetCalledFunctionType(call->ir) != type || LLVMIsFunctionVarArg(type) ||
        linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage)
        return false;
    if (options()->precision_clones_only_annotated && !map_get(&cloner->is_annotated, callee) &&
        !strstr(ir_name(callee), ".omp"))
        return false;
    return call->block->routine->depth < MAX_CALL_DEPTH && cloner->program->nodes.count < MAX_NODES;
}

static bool is_recursive_call(const Node *call, LLVMValueRef callee) {
    for (const Node *outer = call; outer; outer = caller_of(outer))
        if (outer->block->routine->original == callee)
            return true;
    return false;
}

static Routine *add_routine(Program *program, LLVMValueRef function, LLVMValueRef original,
                            Node *call) {
    Routine *routine = NEW(program->arena, Routine);
    *routine = (Routine){.function = function, .original = original, .call = call};
    routine->depth = call ? call->block->routine->depth + 1 : 0;
    routine->is_reentrant =
        call ? call->block->routine->is_reentrant : !is_main(function) || LLVMGetFirstUse(function);
    vec_push(program->arena, &program->routines, routine);
    build_nodes(program, routine);
    return routine;
}

static void follow_call(Cloner *cloner, Node *call) {
    Program *program = cloner->program;
    /* The caller may be a clone of an entry point whose own calls have been followed already. */
    LLVMValueRef callee = LLVMGetCalledValue(call->ir);
    callee = map_get(&cloner->original_of, callee) ?: callee;
    unsigned callee_operand = LLVMGetNumOperands(call->ir) - 1;
    LLVMSetOperand(call->ir, callee_operand, callee);
    bool is_followed = can_follow(cloner, call, callee);
    /* Measured ranges hold at every depth, so one copy serves all. */
    LLVMValueRef level = is_followed && !program->has_measures
                             ? level_for_call(&cloner->recursions, call, callee)
                             : NULL;
    if (!is_followed || (!level && is_recursive_call(call, callee))) {
        add_entry(cloner, callee);
        return;
    }
    LLVMValueRef clone = ir_clone_function(level ?: callee);
    map_put(program->arena, &cloner->original_of, clone, callee);
    LLVMSetOperand(call->ir, callee_operand, clone);
    bind_call(program, call, add_routine(program, clone, callee, call));
}

static void add_tree(Cloner *cloner, LLVMValueRef entry) {
    Program *program = cloner->program;
    if (!map_get(&cloner->is_analyzable, entry)) {
        vec_push(program->arena, &program->opaque_functions, entry);
        each_ir_block (block, entry)
            each_ir_inst (inst, block)
                if (*callee_name(inst))
                    add_entry(cloner, LLVMGetCalledValue(inst));
        return;
    }
    unsigned next = program->nodes.count;
    add_routine(program, entry, entry, NULL);
    for (; next < program->nodes.count; next++) {
        Node *node = program->nodes.items[next];
        if (node->op == OP_OPAQUE && !node->is_helper && *callee_name(node->ir) &&
            !LLVMIsDeclaration(LLVMGetCalledValue(node->ir)))
            follow_call(cloner, node);
    }
}

void build_routines(Program *program) {
    Cloner cloner = {.program = program,
                     .recursions = {.program = program, .original_of = &cloner.original_of}};
    vec_each (mark, program->marks)
        map_put(program->arena, &cloner.is_annotated, mark->owner, mark);
    each_function (function, program->module) {
        if (!LLVMIsDeclaration(function) && can_analyze(program, function))
            map_put(program->arena, &cloner.is_analyzable, function, function);
        if (may_be_called_from_outside(function))
            add_entry(&cloner, function);
    }
    vec_each (entry, cloner.entries)
        add_tree(&cloner, entry);
    erase_levels(&cloner.recursions);
    link_users(program);
}

void undo_needless_clones(Program *program) {
    Map is_changed = {0};
    vec_each (routine, program->routines)
        if (!routine->call && routine->is_changed)
            map_put(program->arena, &is_changed, routine->original, routine);
    /* A caller that went back to its original would call the changed entry point, not the clone. */
    vec_each (routine, program->routines)
        if (map_get(&is_changed, routine->original))
            for (Routine *at = routine; at; at = at->call ? at->call->block->routine : NULL)
                at->is_changed = true;
    vec_each (routine, program->routines) {
        if (!routine->call || routine->is_changed || map_get(&is_changed, routine->original))
            continue;
        LLVMReplaceAllUsesWith(routine->function, routine->original);
        erase_function(program, routine->function);
        routine->function = NULL;
    }
}

/* Erases the functions that only their clones stand for now, and hands on their names. */
static void erase_replaced_originals(Program *program) {
    Map is_erased = {0};
    for (bool has_erased = true; has_erased;) {
        has_erased = false;
        vec_each (routine, program->routines) {
            LLVMValueRef original = routine->original;
            if (!routine->call || !routine->function || map_get(&is_erased, original) ||
                may_be_called_from_outside(original))
                continue;
            bool is_called = false;
            each_ir_use (use, original)
                is_called |= LLVMIsAInstruction(LLVMGetUser(use)) != NULL;
            if (is_called)
                continue;
            const char *name = arena_strdup(program->arena, ir_name(original));
            map_put(program->arena, &is_erased, original, routine);
            erase_function(program, original);
            LLVMSetValueName2(routine->function, name, strlen(name));
            has_erased = true;
        }
    }
}

void tidy_clones(Program *program) {
    erase_replaced_originals(program);
    IrValueVec clones = {0};
    vec_each (routine, program->routines) {
        if (!routine->call || !routine->function)
            continue;
        LLVMSetUnnamedAddress(routine->function, LLVMGlobalUnnamedAddr);
        analyses_invalidate(program->analyses, routine->function);
        vec_push(program->arena, &clones, routine->function);
    }
    ir_merge_functions(clones.items, clones.count);
}
