#include "depend/variables.h"

#include "bridge/alias.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/loops.h"
#include "support/text.h"
#include "target/function_options.h"

/* On a function, a tuple of the roots of its own tags. In a module, a sign that it has any. */
static const char OWN_ROOTS[] = "weft.own.roots";

/* Past this, arguments get no scopes, and are checked at run time once they are inlined. */
enum { MAX_SCOPES = 32 };

typedef VEC(LLVMMetadataRef) NodeVec;

static unsigned kind_named(LLVMValueRef value, const char *name) {
    return md_kind(ir_context(value), name);
}

static LLVMMetadataRef type_of(LLVMValueRef inst) {
    return md_operand(ir_type_tag(inst), 0);
}

static LLVMMetadataRef parent_of(LLVMMetadataRef type) {
    return md_operand(type, 1);
}

static bool is_named(LLVMMetadataRef type, const char *name) {
    return string_equals(md_text(md_operand(type, 0)) ?: "", name);
}

/* Null unless it is one of flang's. */
static LLVMMetadataRef root_of(LLVMMetadataRef type) {
    while (parent_of(type))
        type = parent_of(type);
    return string_after(md_text(md_operand(type, 0)) ?: "", "Flang function root") ? type : NULL;
}

static bool is_argument(LLVMMetadataRef type) {
    return is_named(parent_of(type), "dummy arg data");
}

static bool is_variable(LLVMMetadataRef type) {
    return is_named(parent_of(parent_of(type)), "any data access");
}

bool is_tagged_by_variable(LLVMValueRef access) {
    return LLVMIsAInstruction(access) && root_of(type_of(access));
}

bool is_tagged_as(LLVMValueRef access, const char *name) {
    return pointer_of(access) && is_named(type_of(access), name);
}

/* LLVM makes scopes of its own for a `noalias` parameter, but not for what a descriptor points to.
 */
static bool needs_scope(LLVMValueRef access) {
    if (!pointer_of(access) || !is_argument(type_of(access)))
        return false;
    LLVMValueRef parameter = LLVMIsAArgument(underlying_object(pointer_of(access)));
    return !parameter || !ir_is_restricted(parameter);
}

static LLVMMetadataRef new_node(LLVMContextRef context, LLVMMetadataRef domain) {
    LLVMMetadataRef node = md_distinct(context, NULL, 0);
    md_append(node, node);
    if (domain)
        md_append(node, domain);
    return node;
}

static void put_in_scopes(LLVMValueRef access, NodeVec arguments, NodeVec scopes) {
    LLVMContextRef context = ir_context(access);
    LLVMMetadataRef others[MAX_SCOPES];
    unsigned count = 0;
    vec_each (scope, scopes) {
        if (arguments.items[scope_index] == type_of(access))
            md_attach(access, kind_named(access, "alias.scope"),
                      LLVMMDNodeInContext2(context, &scope, 1));
        else
            others[count++] = scope;
    }
    if (count > 0)
        md_attach(access, kind_named(access, "noalias"),
                  LLVMMDNodeInContext2(context, others, count));
}

static void add_scopes(Arena *arena, LLVMValueRef function, NodeVec arguments) {
    LLVMContextRef context = ir_context(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(builder, first);
    LLVMMetadataRef domain = new_node(context, NULL);
    NodeVec scopes = {0};
    while (scopes.count < arguments.count) {
        LLVMMetadataRef scope = new_node(context, domain);
        LLVMValueRef list = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &scope, 1));
        ir_build_intrinsic(builder, "llvm.experimental.noalias.scope.decl", NULL, 0, &list, 1);
        vec_push(arena, &scopes, scope);
    }
    LLVMDisposeBuilder(builder);
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (pointer_of(inst) && is_variable(type_of(inst)) &&
                root_of(type_of(inst)) == root_of(arguments.items[0]))
                put_in_scopes(inst, arguments, scopes);
}

static bool scope_arguments(LLVMValueRef function) {
    unsigned own_roots = kind_named(function, OWN_ROOTS);
    if (md_attached(function, own_roots) || !options_of(function).vectorize)
        return false;
    Arena *arena = arena_new();
    NodeVec roots = {0}, arguments = {0};
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            if (!is_tagged_by_variable(inst))
                continue;
            vec_push_once(arena, &roots, root_of(type_of(inst)));
            if (arguments.count <= MAX_SCOPES && needs_scope(inst))
                vec_push_once(arena, &arguments, type_of(inst));
        }
    }
    if (roots.count > 0)
        md_attach(function, own_roots,
                  LLVMMDNodeInContext2(ir_context(function), roots.items, roots.count));
    if (roots.count == 1 && LLVMGetFirstUse(function) && arguments.count > 0 &&
        arguments.count <= MAX_SCOPES)
        add_scopes(arena, function, arguments);
    arena_free(arena);
    return roots.count > 0;
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    bool has_changed = false;
    if (!is_fortran_module(module))
        return false;
    each_function (function, module)
        has_changed |= scope_arguments(function);
    if (has_changed)
        LLVMGetOrInsertNamedMetadata(module, OWN_ROOTS, strlen(OWN_ROOTS));
    return has_changed;
}

const IrPass pass_scope_arguments = {
    .name = "weft-scope-arguments", .run_on_module = run, .is_required = true};

bool has_variable_tags(LLVMModuleRef module) {
    return LLVMGetNamedMetadata(module, OWN_ROOTS, strlen(OWN_ROOTS));
}

void widen_inlined_tags(LLVMValueRef function) {
    LLVMMetadataRef own_roots = md_attached(function, kind_named(function, OWN_ROOTS));
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            LLVMMetadataRef type = type_of(inst);
            if (!type || !is_argument(type) || md_has_operand(own_roots, root_of(type)))
                continue;
            LLVMMetadataRef data = parent_of(parent_of(type));
            LLVMMetadataRef tag[] = {data, data, md_operand(ir_type_tag(inst), 2)};
            ir_set_type_tag(inst, LLVMMDNodeInContext2(ir_context(function), tag, COUNT_OF(tag)));
        }
    }
}
