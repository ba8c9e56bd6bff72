/* Recover Fortran's directives from the little that flang writes on a loop.
 *
 *     flang's metadata                  on an OpenMP loop         on any other
 *     enable, parallel_accesses         simd                      !DIR$ IVDEP
 *     the same, with a width            simd simdlen(width)       the same, and VECTORLENGTH
 *     enable and a width                simd safelen(width)       !DIR$ VECTOR VECTORLENGTH
 *     enable                                                      !DIR$ VECTOR ALWAYS
 *
 * With both safelen and simdlen the width is simdlen, which flang has checked to be no larger. To
 * take that for the safelen is safe, and costs only the interleaving that the real one might allow.
 */
#include "directive/directive.h"
#include "directive/fortran/fortran.h"
#include "formats/loop_properties.h"
#include "options/options.h"
#include "report/locations.h"

typedef VEC(IrLoop *) LoopVec;

static void set_number(MarkedLoop *marked, MarkKey key, int64_t number) {
    int64_t limited = number < INT32_MAX ? number : INT32_MAX;
    marked->values[key] = LLVMConstInt(LLVMInt32TypeInContext(marked->context), limited, true);
}

static bool has_reduction(IrBlocks prologue) {
    vec_each (block, prologue)
        if (is_block_named(block, "omp.reduction.init"))
            return true;
    return false;
}

static bool is_openmp_loop(const IrLoop *loop) {
    return is_block_named(ir_loop_header(loop), "omp_loop.header") ||
           is_block_named(ir_loop_header(loop), "omp_collapsed.header");
}

/* LLVM would take any of it as leave to reorder sums, and parallel_accesses as leave to ignore
 * dependences that it can see. */
static void withdraw_from_llvm(const MarkedLoop *marked) {
    LLVMMetadataRef id = ir_loop_id(marked->loop);
    id = loop_id_without(marked->context, id, LOOP_PARALLEL_ACCESSES);
    ir_loop_set_id(marked->loop, loop_id_without(marked->context, id, "llvm.loop.vectorize."));
}

/* The loop is still vectorized if Weft can prove that safe. */
static void distrust_simd(MarkedLoop *marked) {
    withdraw_from_llvm(marked);
    if (marked_number(marked, MARK_SAFELEN) != SAFELEN_UNBOUNDED)
        set_number(marked, MARK_SIMDLEN, marked_number(marked, MARK_SAFELEN));
    marked->values[MARK_SAFELEN] = NULL;
    set_number(marked, MARK_FLAGS, marked_number(marked, MARK_FLAGS) | MARK_ALWAYS | MARK_INSIST);
}

static void read_metadata(MarkedLoop *marked, IrBlocks prologue) {
    LLVMMetadataRef id = ir_loop_id(marked->loop);
    bool is_parallel = loop_id_property(id, LOOP_PARALLEL_ACCESSES);
    int64_t width = loop_id_number(id, LOOP_VECTORIZE_WIDTH, 0);
    if (width > 0 && (is_parallel || !is_openmp_loop(marked->loop)))
        set_number(marked, MARK_SIMDLEN, width);

    if (is_openmp_loop(marked->loop)) {
        marked->directive = "omp simd";
        set_number(marked, MARK_SAFELEN, is_parallel ? SAFELEN_UNBOUNDED : width > 0 ? width : 1);
        set_number(marked, MARK_FLAGS, has_reduction(prologue) ? MARK_REORDER : 0);
    } else {
        /* IVDEP leaves no sign of a VECTOR ALWAYS beside it, so it has to imply one. */
        marked->directive = is_parallel ? "ivdep" : "vector";
        set_number(marked, MARK_FLAGS, MARK_ALWAYS | (is_parallel ? MARK_IVDEP : 0));
        withdraw_from_llvm(marked);
    }
}

/* The steps that are shared with C start each iteration's storage at a marker. */
static void add_marker(MarkedLoop *marked) {
    LLVMValueRef first = LLVMGetFirstInstruction(body_start(marked));
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    position_before(marked, first);
    LLVMValueRef nothing = LLVMGetPoison(LLVMInt1TypeInContext(marked->context));
    marked->marker = LLVMBuildFreeze(marked->builder, nothing, "");
}

static void record_loop(MarkedLoop *marked, Analyses *analyses, Sources *sources) {
    LLVMMetadataRef location = ir_loop_location(marked->loop);
    marked->place = source_place(marked->module, location);
    if (location) /* flang keeps the folder apart from the name */
        marked->place.file = source_of_node(sources, location_file(location))->identity.name;
    IrBlocks prologue = clause_prologue(marked);
    read_metadata(marked, prologue);
    forget_block_stacks(marked);
    add_marker(marked);
    Map moved = {0};
    move_clause_variables(marked, prologue, &moved);

    if (!list_in_source_order(marked, analyses))
        set_number(marked, MARK_FLAGS, MARK_NEVER);
    else if (marked->values[MARK_SAFELEN] &&
             (!options()->serial_lines || has_dropped_directive(sources, marked->insts)))
        distrust_simd(marked);
    find_variable_roles(marked, prologue, &moved);
    Map alloca_order = number_allocas(marked->arena, marked->function);
    describe_loop(marked, &alloca_order);
    LLVMInstructionEraseFromParent(marked->marker);
}

/* Inner loops come first, as in C. Under -save-temps the IR comes by a second time. */
static void find_directed_loops(Arena *arena, IrLoop *loop, LoopVec *found) {
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        find_directed_loops(arena, ir_loop_child(loop, i), found);
    LLVMMetadataRef id = ir_loop_id(loop);
    if (loop_id_number(id, LOOP_VECTORIZE_ENABLE, false) && !loop_id_property(id, LOOP_DIRECTIVE) &&
        !loop_id_property(id, LOOP_IS_VECTORIZED))
        vec_push(arena, found, loop);
}

/* A dropped directive may also bind to a loop in a caller. */
static bool protect_orphaned_directive(LLVMValueRef function, Sources *sources) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    if (!LLVMGetModuleFlag(module, "openmp", strlen("openmp")))
        return false;
    Arena *arena = arena_new();
    IrValues insts = {0};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            vec_push(arena, &insts, inst);
    bool has_one = has_dropped_directive(sources, insts);
    if (has_one)
        keep_out_of_line(function);
    arena_free(arena);
    return has_one;
}

static bool record_function(LLVMValueRef function, Analyses *analyses, Sources *sources) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMContextRef context = LLVMGetModuleContext(module);
    Arena *arena = arena_new();
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LoopVec loops = {0};
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        find_directed_loops(arena, ir_function_loop(analyses, function, i), &loops);
    if (loops.count > 0)
        hoist_linear_variables(arena, function, builder);
    vec_each (loop, loops) {
        MarkedLoop marked = {arena_new(),         module, context, builder, function, .loop = loop,
                             .analyses = analyses};
        record_loop(&marked, analyses, sources);
        arena_free(marked.arena);
    }
    analyses_invalidate(analyses, function);
    LLVMDisposeBuilder(builder);
    arena_free(arena);
    return loops.count > 0;
}

static bool record_fortran(LLVMModuleRef module, Analyses *analyses) {
    if (!is_fortran_module(module) || !options()->vectorize)
        return false;
    Sources sources = {.arena = arena_new()};
    bool has_changed = false;
    each_function (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        has_changed |= protect_orphaned_directive(function, &sources);
        has_changed |= record_function(function, analyses, &sources);
    }
    arena_free(sources.arena);
    return has_changed;
}

const IrPass pass_record_fortran = {
    .name = "weft-record-fortran",
    .run_on_module = record_fortran,
    .is_required = true,
};
