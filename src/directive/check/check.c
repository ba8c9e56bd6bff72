#include "directive/check/check.h"

#include "bridge/cloning.h"
#include "bridge/modules.h"
#include "formats/loop_properties.h"
#include "report/warn.h"

#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

static const unsigned char runtime[] = {
#include "check_shadow.inc"
};

typedef VEC(IrLoop *) LoopVec;

static void find_promises(Arena *arena, IrLoop *loop, LoopVec *found) {
    LLVMMetadataRef id = ir_loop_id(loop);
    if (loop_id_property(id, LOOP_DIRECTIVE) &&
        (loop_id_property(id, LOOP_SAFELEN) || loop_id_property(id, LOOP_IVDEP)))
        vec_push(arena, found, loop);
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        find_promises(arena, ir_loop_child(loop, i), found);
}

static LoopVec promising_loops(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    LoopVec loops = {0};
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        find_promises(arena, ir_function_loop(analyses, function, i), &loops);
    return loops;
}

static bool has_promises(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    return !ir_has_attribute(function, "optnone") &&
           promising_loops(arena, analyses, function).count > 0;
}

static bool has_same_target(LLVMValueRef a, LLVMValueRef b) {
    return string_equals(ir_string_attribute(a, "target-features") ?: "",
                         ir_string_attribute(b, "target-features") ?: "");
}

static bool may_be_inlined(LLVMValueRef inst, LLVMValueRef function) {
    LLVMValueRef callee = ir_callee(inst);
    return callee && callee != function && !LLVMIsDeclaration(callee) &&
           !ir_has_attribute(callee, "noinline") && has_same_target(callee, function);
}

static ValueVec calls_in_promises(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    ValueVec calls = {0};
    Map seen = {0};
    LoopVec loops = promising_loops(arena, analyses, function);
    vec_each (loop, loops) {
        each_loop_block (block, loop) {
            each_ir_inst (inst, block) {
                if (!may_be_inlined(inst, function) || map_get(&seen, inst))
                    continue;
                map_put(arena, &seen, inst, inst);
                vec_push(arena, &calls, inst);
            }
        }
    }
    return calls;
}

/* A callee's accesses then have a place in the body, and its variables a life within one iteration.
 * The limits are for recursion. */
static void inline_into_promises(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    enum { MAX_DEPTH = 16, MAX_CALLS = 2000 };
    unsigned inlined = 0;
    for (unsigned depth = 0, before = -1U; depth < MAX_DEPTH && inlined != before; depth++) {
        before = inlined;
        ValueVec calls = calls_in_promises(arena, analyses, function);
        vec_each (call, calls)
            inlined += inlined < MAX_CALLS && ir_inline_call(call);
        analyses_invalidate(analyses, function);
    }
}

/* What goes from one iteration to the next in a register is no matter of trust: the vectorizer sees
 * it. Neither pass moves an access. */
static void promote_variables(Analyses *analyses, LLVMValueRef function) {
    LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
    LLVMCantFail(
        LLVMRunPassesOnFunction(function, "sroa<preserve-cfg>,early-cse<memssa>", NULL, settings));
    LLVMDisposePassBuilderOptions(settings);
    analyses_invalidate(analyses, function);
}

static void withdraw_promise(LLVMContextRef context, IrLoop *loop) {
    LLVMMetadataRef id = loop_id_without(context, ir_loop_id(loop), "weft.loop.");
    id = loop_id_without(context, id, "llvm.loop.vectorize.");
    ir_loop_set_id(loop, loop_id_without(context, id, LOOP_PARALLEL_ACCESSES));
}

/* A resolver may run before there are threads' variables, and a coroutine outlives its call. */
static bool can_be_watched(LLVMValueRef function) {
    each_ir_use (use, function)
        if (LLVMIsAGlobalIFunc(LLVMGetUser(use)))
            return false;
    return !ir_has_attribute(function, "naked") && !ir_has_attribute(function, "presplitcoroutine");
}

static bool check_function(Analyses *analyses, Sources *sources, LLVMValueRef function) {
    Arena *arena = arena_new();
    CheckedCode callee = {arena, analyses, sources, function, .loop = NULL};
    CheckedCodeVec checked = {0};
    if (has_promises(arena, analyses, function)) {
        promote_variables(analyses, function);
        LoopVec loops = promising_loops(arena, analyses, function);
        vec_each (loop, loops) {
            vec_push(arena, &checked, callee);
            vec_last(checked).loop = loop;
            find_loop_sites(&vec_last(checked));
        }
    }
    if (can_be_watched(function))
        find_callee_sites(&callee);
    bool is_watched = instrument_function(&callee, checked);
    vec_each (each, checked)
        withdraw_promise(ir_context(function), each.loop);
    analyses_invalidate(analyses, function);
    arena_free(arena);
    return is_watched;
}

/* Without the attributes of the target that it was built for, it takes the module's. */
static void link_shadow(LLVMModuleRef module) {
    static const char *const foreign[] = {"target-cpu", "target-features"};
    LLVMValueRef last = LLVMGetLastFunction(module);
    while (LLVMIsDeclaration(last))
        last = LLVMGetPreviousFunction(last);
    ir_link_library(module, runtime, sizeof runtime);
    while ((last = LLVMGetNextFunction(last)))
        for (unsigned i = 0; i < COUNT_OF(foreign); i++)
            LLVMRemoveStringAttributeAtIndex(last, LLVMAttributeFunctionIndex, foreign[i],
                                             strlen(foreign[i]));
}

static bool check_directives(LLVMModuleRef module, Analyses *analyses) {
    if (LLVMPointerSize(LLVMGetModuleDataLayout(module)) != sizeof(uint64_t)) {
        error_at(module, (SourcePlace){0}, "-fweft-check-directives needs a 64-bit target");
        return false;
    }
    Sources sources = {.arena = arena_new()};
    ValueVec functions = {0};
    each_function (function, module)
        if (!LLVMIsDeclaration(function))
            vec_push(sources.arena, &functions, function);
    vec_each (function, functions)
        if (has_promises(sources.arena, analyses, function))
            inline_into_promises(sources.arena, analyses, function);
    bool is_watched = false;
    vec_each (function, functions)
        is_watched |= check_function(analyses, &sources, function);
    if (is_watched)
        link_shadow(module);
    arena_free(sources.arena);
    return true;
}

static bool check_nothing(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    warn_at(module, (SourcePlace){0}, WARNING_PRAGMAS,
            "-fweft-check-directives checks nothing at -O0; use -O1 or higher");
    return false;
}

const IrPass pass_check_directives = {"weft-check-directives", check_directives, NULL, true};
const IrPass pass_check_nothing = {"weft-check-nothing", check_nothing, NULL, true};
