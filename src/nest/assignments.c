/* Compute the right side of `a = expression` in `a` itself, where that is allocatable.
 *
 *     t = malloc(...)                         if (a has t's shape, and nothing read is overwritten)
 *     for (i...) t[i] = a[i] + b[i]     =>        for (i...) a[i] = a[i] + b[i]
 *     _FortranAAssign(a, t)                   else
 *                                                 the same as before
 *
 * Flang always goes through a temporary, as `a` may have to be allocated anew. This assumes what is
 * true of its temporaries: a store that moves with all of its loops meets no element twice. */
#include "nest/assignments.h"

#include "bridge/alias.h"
#include "bridge/memory.h"
#include "bridge/rewrite.h"
#include "depend/build_checks.h"
#include "depend/graph.h"
#include "depend/scopes.h"
#include "formats/fortran_descriptor.h"
#include "nest/nests.h"
#include "report/report.h"
#include "target/function_options.h"
#include "tiny/tiny_nests.h"

enum { MAX_ASSIGNMENTS = 64, MAX_USES = 64, MAX_VERSIONS = 4, MAX_BLOCKS = 64 };

/* LLVM may have made several versions of the nest, of which one runs. */
typedef struct {
    IrLoop *root;
    LLVMValueRef store;
    Nest *nest;
    CheckVec checks;      /* in which the temporary stands for the variable */
    ValueVec own_element; /* the loads that read just what the store is about to write */
    LLVMValueRef is_safe, elements;
} Version;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMValueRef call, to, from, temporary;
    int64_t to_offset; /* of the descriptor in `to`, whose component it may be */
    unsigned rank;
    VEC(Version) versions;
    LLVMValueRef allocated; /* a variable that holds the temporary, once one is needed */
} Assignment;

static LLVMBasicBlockRef block_of(LLVMValueRef inst) {
    return LLVMGetInstructionParent(inst);
}

static bool is_call_of(const Assignment *a, LLVMValueRef inst, const char *name) {
    const char *callee =
        inst && LLVMIsACallInst(inst) ? ir_library_function(a->analyses, inst) : NULL;
    return callee && string_equals(callee, name);
}

static unsigned rank_of(LLVMValueRef descriptor) {
    LLVMTypeRef type = LLVMIsAAllocaInst(descriptor) ? LLVMGetAllocatedType(descriptor) : NULL;
    if (!type || LLVMGetTypeKind(type) != LLVMStructTypeKind ||
        LLVMCountStructElementTypes(type) != DIMENSIONS_FIELD + 1)
        return 0;
    type = LLVMStructGetTypeAtIndex(type, DIMENSIONS_FIELD);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? (unsigned)LLVMGetArrayLength2(type) : 0;
}

static bool add_version(Assignment *a, LLVMValueRef store) {
    IrLoop *root = NULL;
    for (IrLoop *loop = ir_loop_of_block(a->analyses, block_of(store));
         loop && !is_in(loop, a->temporary); loop = ir_loop_parent(loop))
        root = loop;
    vec_push(a->arena, &a->versions, (Version){.root = root, store});
    return root && a->versions.count <= MAX_VERSIONS && !is_in(root, a->call) &&
           is_small_and_plain(root) && only_way_into(a->analyses, ir_loop_header(root));
}

/* The temporary is only written, described and freed. */
static bool find_versions(Assignment *a) {
    ValueVec pointers = {0};
    vec_push(a->arena, &pointers, a->temporary);
    vec_each (pointer, pointers) {
        each_ir_use (use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);
            LLVMValueRef stored_to = LLVMIsAStoreInst(user) ? pointer_of(user) : NULL;
            bool frees = user == LLVMGetNextInstruction(a->call);
            bool describes = stored_to == a->from && pointer == a->temporary;
            if (LLVMIsAGetElementPtrInst(user) && pointers.count < MAX_USES)
                vec_push(a->arena, &pointers, user);
            else if (stored_to == pointer ? !add_version(a, user) : !frees && !describes)
                return false;
        }
    }
    return a->versions.count > 0;
}

/* Nothing else touches memory from the nest's start to the assignment, which always follows. */
static bool is_alone_until_call(const Assignment *a, const Version *v) {
    VEC(LLVMBasicBlockRef) blocks = {0};
    Map seen = {0};
    vec_push(a->arena, &blocks, ir_loop_header(v->root));
    vec_each (block, blocks) {
        bool is_inside = ir_loop_contains(v->root, block);
        each_ir_inst (inst, block) {
            if (inst == a->call)
                break;
            bool is_own = inst == v->store || (is_inside && LLVMIsALoadInst(inst));
            if (is_own ? !is_simple_access(inst)
                       : ir_may_access_memory(inst) || ir_has_side_effects(inst))
                return false;
        }
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (block == block_of(a->call))
            continue;
        if (!LLVMIsABranchInst(branch) || blocks.count > MAX_BLOCKS)
            return false;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            if (!map_get(&seen, LLVMGetSuccessor(branch, i)))
                vec_push(a->arena, &blocks, LLVMGetSuccessor(branch, i));
            map_put(a->arena, &seen, LLVMGetSuccessor(branch, i), block);
        }
    }
    return true;
}

static bool is_address_of_variable(const Assignment *a, LLVMValueRef pointer) {
    int64_t offset = 0;
    return ir_strip_offset(pointer, LLVMGetGlobalParent(ir_function_of(a->call)), &offset) ==
               a->to &&
           offset == a->to_offset;
}

/* This only picks the test that is likely to pass. */
static bool is_in_variable(const Assignment *a, LLVMValueRef load) {
    LLVMValueRef base = underlying_object(pointer_of(load));
    if (!LLVMIsACallInst(base))
        return LLVMIsALoadInst(base) && is_address_of_variable(a, pointer_of(base));
    each_ir_use (use, base) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (store && is_address_of_variable(a, pointer_of(store)))
            return true;
    }
    return false;
}

static bool require_zero(Version *v, Polynomial a) {
    Polynomial both[] = {a, poly_scale(v->nest, a, -1)};
    return !poly_has_counter(v->nest, a) &&
           add_assumptions(v->nest, &v->checks, (PolynomialVec){both, 2, 2});
}

/* The load must come first in the references' order, which is that of an iteration. */
static bool require_own_element(Version *v, const Reference *load, const Reference *store) {
    if (!is_exact(load) || load > store || load->loop != store->loop ||
        load->bytes != store->bytes ||
        !ir_dominates(v->nest->analyses, block_of(load->origin), block_of(store->origin)))
        return false;
    Polynomial gap = poly_subtract(v->nest, load->address, store->address), rest;
    for (IrLoop *loop = store->loop; loop != ir_loop_parent(v->root); loop = ir_loop_parent(loop)) {
        Polynomial drift = poly_coefficient(v->nest, gap, loop, &gap);
        if (poly_coefficient(v->nest, store->address, loop, &rest).terms.count == 0 ||
            !require_zero(v, drift) || poly_typical_value(v->nest, drift) != 0)
            return false;
    }
    vec_push(v->nest->arena, &v->own_element, load->origin);
    return require_zero(v, gap) && add_assumptions(v->nest, &v->checks, load->assumed) &&
           add_assumptions(v->nest, &v->checks, store->assumed);
}

static bool require_apart(Version *v, const Reference *load, const Reference *store) {
    Proof proof;
    LLVMValueRef object = underlying_object(load->pointer);
    if (LLVMIsAAllocaInst(object) || LLVMIsAGlobalVariable(object))
        return true; /* an allocatable is on the heap */
    if (!prove_apart(v->nest, load, store, &proof))
        return false;
    vec_each (check, proof.checks)
        add_check(v->nest, &v->checks, check);
    return true;
}

static bool find_checks(const Assignment *a, Version *v) {
    LLVMValueRef function = ir_function_of(a->call);
    v->nest = nest_new(a->arena, a->analyses, private_evolution(a->arena, a->analyses, function),
                       v->root);
    ReferenceVec references = graph_of_nest(v->nest).references;
    const Reference *store = NULL;
    for (Reference *each = references.items; each < references.items + references.count; each++) {
        find_address(v->nest, each);
        store = each->writes ? each : store;
    }
    if (!store || !is_exact(store))
        return false;
    for (Reference *load = references.items; load < references.items + references.count; load++)
        if (load != store && (is_in_variable(a, load->origin) ? !require_own_element(v, load, store)
                                                              : !require_apart(v, load, store)))
            return false;
    return true;
}

static LLVMValueRef load_field(LLVMBuilderRef builder, LLVMValueRef descriptor, int64_t offset,
                               LLVMTypeRef type) {
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMValueRef bytes = LLVMConstInt(LLVMInt64TypeInContext(context), offset, false);
    LLVMValueRef field =
        LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), descriptor, &bytes, 1, "");
    return LLVMBuildFreeze(builder, LLVMBuildLoad2(builder, type, field, ""), "");
}

static LLVMValueRef and_agree(const Assignment *a, LLVMBuilderRef builder, LLVMValueRef so_far,
                              unsigned offset, LLVMTypeRef type) {
    LLVMValueRef own = load_field(builder, a->to, a->to_offset + offset, type);
    LLVMValueRef agree =
        LLVMBuildICmp(builder, LLVMIntEQ, own, load_field(builder, a->from, offset, type), "");
    return LLVMBuildAnd(builder, so_far, agree, "");
}

/* Whether the assignment would be no more than a copy of the temporary to `elements`. */
static LLVMValueRef build_is_copy(const Assignment *a, LLVMBuilderRef builder,
                                  LLVMValueRef elements) {
    LLVMContextRef context = ir_context(a->call);
    LLVMTypeRef word = LLVMInt64TypeInContext(context), byte = LLVMInt8TypeInContext(context);
    LLVMValueRef source = load_field(builder, a->from, 0, LLVMTypeOf(elements));
    LLVMValueRef all = LLVMBuildICmp(builder, LLVMIntEQ, source, a->temporary, "");
    all = LLVMBuildAnd(builder, all, LLVMBuildIsNotNull(builder, elements, ""), "");
    LLVMValueRef is_plain =
        LLVMBuildICmp(builder, LLVMIntULE, load_field(builder, a->from, TYPE_CODE_AT, byte),
                      LLVMConstInt(byte, LAST_PLAIN_TYPE_CODE, false), "");
    all = and_agree(a, builder, LLVMBuildAnd(builder, all, is_plain, ""), TYPE_CODE_AT, byte);
    LLVMValueRef is_allocatable = LLVMBuildICmp(
        builder, LLVMIntEQ, load_field(builder, a->to, a->to_offset + ATTRIBUTE_AT, byte),
        LLVMConstInt(byte, ALLOCATABLE_ATTRIBUTE, false), "");
    all = LLVMBuildAnd(builder, all, is_allocatable, "");
    all = and_agree(a, builder, all, ELEMENT_BYTES_AT, word);
    for (unsigned i = 0; i < a->rank; i++) {
        all = and_agree(a, builder, all, DIMENSIONS_AT + i * DIMENSION_BYTES + EXTENT_AT, word);
        all = and_agree(a, builder, all, DIMENSIONS_AT + i * DIMENSION_BYTES + STRIDE_AT, word);
    }
    return all;
}

static void build_test(const Assignment *a, Version *v, LLVMBuilderRef builder) {
    LLVMValueRef before = LLVMGetBasicBlockTerminator(ir_loop_isolate(a->analyses, v->root));
    LLVMPositionBuilderBefore(builder, before);
    v->elements = load_field(builder, a->to, a->to_offset + BASE_AT, LLVMTypeOf(a->temporary));
    Map values = {0};
    ScevVec inputs = inputs_of_checks(v->nest, v->checks);
    vec_each (scev, inputs)
        map_put(a->arena, &values, scev,
                scev_value(scev) == a->temporary ? v->elements
                                                 : scev_expand(v->nest->evolution, scev, before));
    Checker checker = start_checks(v->nest, v->checks, 1, builder, &values);
    v->is_safe = build_checks(&checker, NULL, NULL, build_is_copy(a, builder, v->elements));
}

static LLVMValueRef rebased(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef base) {
    if (!LLVMIsAGetElementPtrInst(pointer))
        return base;
    LLVMValueRef copy = LLVMInstructionClone(pointer);
    LLVMSetOperand(copy, 0, rebased(builder, LLVMGetOperand(pointer, 0), base));
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

/* Only the copy of a nest needs a temporary. An idle one would still cost its allocation, and may
 * make the C library hand its pages back to the system in each call. */
static void allocate_for(const Assignment *a, IrLoop *copy, LLVMBuilderRef builder) {
    LLVMBasicBlockRef ahead = only_way_into(a->analyses, ir_loop_header(copy));
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(ahead));
    LLVMValueRef temporary = LLVMInstructionClone(a->temporary);
    LLVMInsertIntoBuilder(builder, temporary);
    LLVMBuildStore(builder, temporary, a->allocated);
    LLVMValueRef described = LLVMBuildLoad2(builder, LLVMTypeOf(temporary), a->from, "");
    LLVMValueRef is_own = LLVMBuildICmp(builder, LLVMIntEQ, described, a->temporary, "");
    LLVMBuildStore(builder, LLVMBuildSelect(builder, is_own, temporary, described, ""), a->from);
    each_loop_block (block, copy) {
        each_ir_inst (inst, block) {
            if (!LLVMIsAStoreInst(inst))
                continue;
            LLVMPositionBuilderBefore(builder, inst);
            LLVMSetOperand(inst, 1, rebased(builder, pointer_of(inst), temporary));
        }
    }
}

/* Returns the block that leads to the direct nest alone. Its accesses to one element get one
 * address, so that LLVM sees them as such. */
static LLVMBasicBlockRef store_directly(const Assignment *a, const Version *v,
                                        LLVMBuilderRef builder) {
    LLVMPositionBuilderBefore(builder,
                              LLVMGetBasicBlockTerminator(ir_loop_isolate(a->analyses, v->root)));
    IrLoop *copy = copy_nest(a->analyses, v->root, LLVMBuildNot(builder, v->is_safe, ""));
    allocate_for(a, copy, builder);
    report_origin(loop_report(a->analyses, copy), FROM_VERSIONING, 2);
    report_remark(report_origin(loop_report(a->analyses, v->root), FROM_VERSIONING, 1),
                  NEST_ASSIGNED_DIRECTLY);
    LLVMPositionBuilderBefore(builder, v->store);
    LLVMSetOperand(v->store, 1,
                   v->own_element.count > 0 ? pointer_of(v->own_element.items[0])
                                            : rebased(builder, pointer_of(v->store), v->elements));
    vec_each (load, v->own_element)
        LLVMSetOperand(load, 0, pointer_of(v->store));
    ir_set_type_tag(v->store, NULL);
    drop_alias_scopes(v->store);
    return only_way_into(a->analyses, ir_loop_header(v->root));
}

static void rewrite(Assignment *a) {
    LLVMValueRef function = ir_function_of(a->call);
    LLVMTypeRef flag = LLVMInt1TypeInContext(ir_context(function));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef needs_copy = LLVMBuildAlloca(builder, flag, "");
    LLVMValueRef nothing = LLVMBuildAlloca(builder, flag, "weft.no.elements");
    a->allocated = LLVMBuildAlloca(builder, LLVMTypeOf(a->temporary), "");
    LLVMPositionBuilderBefore(builder, a->temporary);
    LLVMBuildStore(builder, LLVMConstNull(LLVMTypeOf(a->temporary)), a->allocated);
    LLVMBuildStore(builder, LLVMConstAllOnes(flag), needs_copy);
    for (unsigned i = 0; i < a->versions.count; i++)
        build_test(a, &a->versions.items[i], builder);
    vec_each (version, a->versions) {
        LLVMBasicBlockRef direct = store_directly(a, &version, builder);
        LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(direct));
        LLVMBuildStore(builder, LLVMConstNull(flag), needs_copy);
    }
    LLVMValueRef release = LLVMGetNextInstruction(a->call);
    LLVMPositionBuilderBefore(builder, release);
    LLVMSetOperand(release, 0, ir_load_variable(builder, a->allocated));
    /* An empty array passes all the nests by, and needs only an address that is not null. */
    LLVMReplaceAllUsesWith(a->temporary, nothing);
    LLVMInstructionEraseFromParent(a->temporary);
    LLVMPositionBuilderBefore(builder, a->call);
    ir_run_only_if(a->call, LLVMBuildLoad2(builder, flag, needs_copy, ""));
    LLVMDisposeBuilder(builder);
}

static bool can_assign_directly(Assignment *a) {
    LLVMValueRef release = LLVMGetNextInstruction(a->call);
    a->to = ir_strip_offset(LLVMGetOperand(a->call, 0),
                            LLVMGetGlobalParent(ir_function_of(a->call)), &a->to_offset);
    a->from = LLVMGetOperand(a->call, 1);
    a->rank = rank_of(a->from);
    a->temporary = is_call_of(a, release, "free") ? LLVMGetOperand(release, 0) : NULL;
    if (a->rank == 0 || !is_call_of(a, a->temporary, "malloc") || !find_versions(a))
        return false;
    for (Version *v = a->versions.items; v < a->versions.items + a->versions.count; v++) {
        bool knows_variable = !LLVMIsAInstruction(a->to) ||
                              (!is_in(v->root, a->to) &&
                               ir_dominates(a->analyses, block_of(a->to), ir_loop_header(v->root)));
        if (!knows_variable || !is_alone_until_call(a, v) || !find_checks(a, v))
            return false;
    }
    return true;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    LLVMValueRef assign = LLVMGetNamedFunction(LLVMGetGlobalParent(function), "_FortranAAssign");
    if (!assign || !may_reorder_nests(function, analyses) || skips_pass(function, "nest-assign"))
        return false;
    LLVMValueRef calls[MAX_ASSIGNMENTS];
    unsigned count = 0, changed = 0;
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (count < MAX_ASSIGNMENTS && LLVMIsACallInst(inst) &&
                LLVMGetCalledValue(inst) == assign)
                calls[count++] = inst;
    for (unsigned i = 0; i < count; i++) {
        Assignment a = {arena_new(), analyses, .call = calls[i]};
        bool is_direct =
            can_assign_directly(&a) &&
            bisect_allows(ir_context(function), pass_direct_assignments.name, ir_name(function));
        if (is_direct)
            rewrite(&a);
        arena_free(a.arena);
        if (is_direct)
            analyses_invalidate(analyses, function);
        changed += is_direct;
    }
    return changed > 0;
}

const IrPass pass_direct_assignments = {.name = "weft-direct-assignments", .run_on_function = run};
