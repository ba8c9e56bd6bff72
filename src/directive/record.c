/* Turn each marker of formats/loop_marks.h into properties of its loop, and erase it. Whatever a
 * marker added goes with it, so a loop that stays as it is compiles to clang's own code. */
#include "directive/directive.h"
#include "directive/marked_loop.h"
#include "formats/loop_properties.h"
#include "options/options.h"
#include "plan/vector_abi.h"
#include "report/report.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* One function's markers. */
typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    IrValues markers; /* in source order */
    Map alloca_order;
    Map ordered; /* each instruction of a serial region, to the marker that begins it */
    Map regions; /* and each such marker to those instructions */
    Map claimed; /* the markers of the regions that are in a marked loop */
} Recorder;

static bool is_marker(LLVMValueRef function) {
    return LLVMIsAFunction(function) && string_after(ir_name(function), "weft.mark.");
}

static const char *marker_name(LLVMValueRef inst) {
    bool is_marker_call = LLVMIsACallInst(inst) && is_marker(LLVMGetCalledValue(inst));
    return is_marker_call ? ir_name(LLVMGetCalledValue(inst)) : NULL;
}

static void read_marker(MarkedLoop *marked) {
    for (unsigned i = 0; i + 1 < LLVMGetNumArgOperands(marked->marker); i += 2) {
        MarkKey key = (MarkKey)LLVMConstIntGetZExtValue(LLVMGetOperand(marked->marker, i));
        LLVMValueRef value = LLVMGetOperand(marked->marker, i + 1);
        if (key >= MARK_PRIVATE && key <= MARK_CONDITIONAL)
            vec_push(marked->arena, &marked->variables,
                     (MarkedVariable){key, value, marked_number(marked, MARK_SIZE)});
        else if (key < MARK_KEY_COUNT)
            marked->values[key] = value;
    }
    const char *text = string_after(marker_name(marked->marker), MARKER_LOOP);
    size_t length = strcspn(text, ":");
    marked->directive = arena_strndup(marked->arena, text, length);
    marked->place = (SourcePlace){text + length + 1, marked_number(marked, MARK_LINE),
                                  marked_number(marked, MARK_COLUMN)};
}

/* Null for a statement that never repeats, such as `do ... while (0)`: the loop around its marker,
 * if there is one, is another. */
static IrLoop *loop_of_marker(const Recorder *recorder, const MarkedLoop *marked) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(marked->marker);
    IrLoop *loop = ir_loop_of_block(recorder->analyses, block);
    bool is_openmp = marked_number(marked, MARK_FLAGS) & MARK_IS_OPENMP;
    return loop && (is_openmp || ir_loop_header(loop) == block) ? loop : NULL;
}

/* Clang lays blocks out as it meets them in the source, from the header on. */
static void list_instructions(MarkedLoop *marked) {
    LLVMBasicBlockRef block = ir_loop_header(marked->loop);
    for (unsigned left = ir_loop_block_count(marked->loop); left > 0;) {
        if (ir_loop_contains(marked->loop, block)) {
            left--;
            each_ir_inst (inst, block)
                vec_push(marked->arena, &marked->insts, inst);
        }
        block = LLVMGetNextBasicBlock(block) ?: LLVMGetFirstBasicBlock(marked->function);
    }
}

static void find_ordered_accesses(Recorder *recorder, MarkedLoop *marked) {
    vec_each (inst, marked->insts) {
        LLVMValueRef region = map_get(&recorder->ordered, inst);
        LLVMValueRef callee = ir_callee(inst);
        if (region || (callee && ir_string_attribute(callee, ATTRIBUTE_HAS_SERIAL)))
            map_put(marked->arena, &marked->serial, inst, inst);
        if (region)
            map_put(marked->arena, &recorder->claimed, region, region);
    }
}

static void record_loop(Recorder *recorder, LLVMValueRef marker) {
    LLVMModuleRef module = LLVMGetGlobalParent(recorder->function);
    MarkedLoop marked = {.arena = recorder->arena,
                         .module = module,
                         .context = LLVMGetModuleContext(module),
                         .builder = recorder->builder,
                         .function = recorder->function,
                         .analyses = recorder->analyses,
                         .marker = marker};
    read_marker(&marked);
    if (!(marked.loop = loop_of_marker(recorder, &marked)))
        return;
    int32_t flags = marked_number(&marked, MARK_FLAGS);
    if (flags & MARK_SIMD_IGNORED)
        report_remark(loop_report(recorder->analyses, marked.loop), SIMD_IGNORED);
    list_instructions(&marked);
    keep_conditional_last_values(&marked);
    if (!(flags & MARK_ONLY_REPAIR))
        steer_nest(&marked);
    if (!*marked.directive)
        return;
    find_ordered_accesses(recorder, &marked);

    /* if(simd: c) makes two loops, and turns the vectorizer off for the second. */
    LLVMMetadataRef id = ir_loop_id(marked.loop);
    if (flags & MARK_ONLY_REPAIR || !loop_id_number(id, LOOP_VECTORIZE_ENABLE, true))
        return;
    describe_loop(&marked, &recorder->alloca_order);
    if (!(flags & MARK_IS_OPENMP) || flags & MARK_NEVER || !options()->vectorize ||
        !loop_test(&marked))
        return;
    if (marked.values[MARK_SAFELEN])
        assume_no_exceptions(&marked);
    read_bound_once(&marked);
    make_bound_exclusive(&marked);
    if (marked_number(&marked, MARK_COUNTERS) > 1 && !options()->checks_directives)
        split_into_rows(&marked, (unsigned)marked_number(&marked, MARK_COUNTERS));
}

static void survey(Recorder *recorder) {
    LLVMValueRef region = NULL;
    int depth = 0;
    each_ir_block (block, recorder->function) {
        each_ir_inst (inst, block) {
            const char *name = marker_name(inst);
            if (name)
                vec_push(recorder->arena, &recorder->markers, inst);
            if (name && string_after(name, MARKER_SERIAL)) {
                depth += string_equals(name, MARKER_SERIAL_END) ? -1 : 1;
                region = depth > 0 ? region ?: inst : NULL;
            }
            if (!region)
                continue;
            map_put(recorder->arena, &recorder->ordered, inst, region);
            IrValues *insts = map_get(&recorder->regions, region) ?: NEW(recorder->arena, IrValues);
            vec_push(recorder->arena, insts, inst);
            map_put(recorder->arena, &recorder->regions, region, insts);
        }
    }
    recorder->alloca_order = number_allocas(recorder->arena, recorder->function);
}

static void erase_with_operands(Arena *arena, LLVMValueRef inst) {
    IrValues operands = {0};
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);
        bool is_pure = LLVMIsALoadInst(operand) || LLVMIsAGetElementPtrInst(operand) ||
                       LLVMIsACastInst(operand) || LLVMIsABinaryOperator(operand);
        if (is_pure && !LLVMGetNextUse(LLVMGetFirstUse(operand)))
            vec_push(arena, &operands, operand);
    }
    LLVMInstructionEraseFromParent(inst);
    vec_each (operand, operands)
        erase_with_operands(arena, operand);
}

static void erase_marker(Arena *arena, LLVMValueRef marker) {
    MarkedLoop marked = {.arena = arena, .marker = marker};
    if (string_after(marker_name(marker), MARKER_LOOP))
        read_marker(&marked);

    /* Under -fsanitize=builtin the assumption is tested first. */
    IrValues assumptions = {0};
    each_ir_use (use, marker)
        if (LLVMIsAIntrinsicInst(LLVMGetUser(use)))
            vec_push(arena, &assumptions, LLVMGetUser(use));
    vec_each (assumption, assumptions)
        LLVMInstructionEraseFromParent(assumption);
    LLVMReplaceAllUsesWith(marker, LLVMConstAllOnes(LLVMTypeOf(marker)));
    erase_with_operands(arena, marker);

    LLVMValueRef temporary = marked.values[MARK_BODY_START];
    if (temporary && LLVMIsAAllocaInst(temporary)) {
        while (LLVMGetFirstUse(temporary))
            LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(temporary)));
        LLVMInstructionEraseFromParent(temporary);
    }
}

static void record_function(LLVMValueRef function, Analyses *analyses) {
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
    Recorder recorder = {.arena = arena_new(),
                         .analyses = analyses,
                         .function = function,
                         .builder = LLVMCreateBuilderInContext(context)};
    survey(&recorder);
    vec_each (marker, recorder.markers) {
        const IrValues *region = map_get(&recorder.regions, marker);
        if (region && string_equals(marker_name(marker), MARKER_ATOMIC_BEGIN))
            keep_atomic_apart(recorder.arena, *region);
    }
    /* Inner loops first: their storage is then known to be an outer iteration's own, too. */
    vec_each_reversed (marker, recorder.markers)
        if (string_after(marker_name(marker), MARKER_LOOP))
            record_loop(&recorder, marker);
    vec_each (marker, recorder.markers) {
        if (string_equals(marker_name(marker), MARKER_ORDERED_BEGIN) &&
            !map_get(&recorder.claimed, marker))
            keep_out_of_line(function);
        const char *sizes = string_after(marker_name(marker), MARKER_POINTEE_SIZES);
        if (sizes)
            ir_set_string_attribute(function, ATTRIBUTE_POINTEE_SIZES, sizes);
        erase_marker(recorder.arena, marker);
    }
    analyses_invalidate(analyses, function);
    LLVMDisposeBuilder(recorder.builder);
    arena_free(recorder.arena);
}

static LLVMValueRef function_of(LLVMUseRef use) {
    LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
    return user ? ir_function_of(user) : NULL;
}

/* Labels the functions that hold a serial region, and those that call them. */
static void find_serial_functions(Arena *arena, IrValues markers) {
    IrValues pending = {0};
    vec_each (marker, markers)
        if (string_after(ir_name(marker), MARKER_SERIAL))
            vec_push(arena, &pending, marker);
    vec_each (callee, pending) {
        each_ir_use (use, callee) {
            LLVMValueRef caller = function_of(use);
            if (caller && !ir_string_attribute(caller, ATTRIBUTE_HAS_SERIAL)) {
                ir_set_string_attribute(caller, ATTRIBUTE_HAS_SERIAL, "true");
                vec_push(arena, &pending, caller);
            }
        }
    }
}

static bool record_directives(LLVMModuleRef module, Analyses *analyses) {
    Arena *arena = arena_new();
    IrValues declarations = {0};
    each_function (function, module)
        if (is_marker(function))
            vec_push(arena, &declarations, function);
    find_serial_functions(arena, declarations);
    Map is_marked = {0};
    vec_each (declaration, declarations)
        each_ir_use (use, declaration)
            if (function_of(use))
                map_put(arena, &is_marked, function_of(use), use);
    each_function (function, module)
        if (map_get(&is_marked, function))
            record_function(function, analyses);
    vec_each (declaration, declarations)
        if (!LLVMGetFirstUse(declaration))
            LLVMDeleteFunction(declaration);
    arena_free(arena);
    return declarations.count > 0;
}

const IrPass pass_record_directives = {
    .name = "weft-record-directives",
    .run_on_module = record_directives,
    .is_required = true,
};
