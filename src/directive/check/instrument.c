/*     loop:                          loop:
 *                                        shadow = weft_check_iteration(shadow, &promise)
 *         a[i] = ...          =>         weft_check_access(shadow, &a[i], 4, duties, site,
 * trips...) a[i] = ... f()                            weft_check_call(shadow, site, trips...)
 *                                        caller = shadow; f(); caller = what it was on entry
 *     exit:                          exit:
 *                                        weft_check_end(shadow)
 *
 * and in every function, weft_check_callee_access(caller on entry, &a[i], 4, &site). The graph
 * stays as it is, so loops within each other can be done in turn. */
#include "bridge/metadata.h"
#include "directive/check/check.h"
#include "directive/check/runtime/shadow.h"
#include "formats/loop_properties.h"
#include "report/expressions.h"
#include "report/fortran_words.h"
#include "report/locations.h"
#include "report/warn.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdlib.h>

typedef struct {
    LLVMValueRef number, trip;
} InnerLoop;

typedef struct {
    const CheckedCode *checked;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef caller; /* WEFT_CHECK_CALLER, as the function found it */
    LLVMValueRef shadow; /* the variable of the loop at hand */
    Map inner_loops;     /* IrLoop to InnerLoop */
} Writer;

static LLVMValueRef number(const Writer *writer, uint64_t value) {
    return LLVMConstInt(LLVMInt32TypeInContext(writer->context), value, false);
}

static LLVMValueRef constant_global(const Writer *writer, LLVMValueRef value) {
    LLVMValueRef global = LLVMAddGlobal(writer->module, LLVMTypeOf(value), "weft.check");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

static LLVMValueRef string(const Writer *writer, const char *text) {
    text = string_printable(writer->checked->arena, text);
    return constant_global(writer,
                           LLVMConstStringInContext2(writer->context, text, strlen(text), false));
}

static void position_before(const Writer *writer, LLVMValueRef inst) {
    while (LLVMIsAPHINode(inst) || LLVMIsALandingPadInst(inst))
        inst = LLVMGetNextInstruction(inst);
    LLVMPositionBuilderBefore(writer->builder, inst);
}

static LLVMValueRef call_returning(const Writer *writer, LLVMTypeRef result, const char *name,
                                   LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef *types = NEW_ARRAY(writer->checked->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef callee =
        LLVMGetNamedFunction(writer->module, name) ?: LLVMAddFunction(writer->module, name, type);
    return LLVMBuildCall2(writer->builder, type, callee, arguments, count, "");
}

static void call(const Writer *writer, const char *name, LLVMValueRef *arguments, unsigned count) {
    call_returning(writer, LLVMVoidTypeInContext(writer->context), name, arguments, count);
}

static LLVMTypeRef pointer_type(const Writer *writer) {
    return LLVMPointerTypeInContext(writer->context, 0);
}

static LLVMValueRef load_pointer(const Writer *writer, LLVMValueRef variable) {
    return LLVMBuildLoad2(writer->builder, pointer_type(writer), variable, "");
}

static LLVMValueRef caller_variable(const Writer *writer) {
    LLVMValueRef variable = LLVMGetNamedGlobal(writer->module, WEFT_CHECK_CALLER);
    if (!variable) {
        variable = LLVMAddGlobal(writer->module, pointer_type(writer), WEFT_CHECK_CALLER);
        LLVMSetInitializer(variable, LLVMConstNull(pointer_type(writer)));
        LLVMSetLinkage(variable, LLVMWeakAnyLinkage);
        LLVMSetThreadLocal(variable, true);
    }
    return variable;
}

static void restore_caller_before(const Writer *writer, LLVMValueRef inst) {
    position_before(writer, inst);
    LLVMBuildStore(writer->builder, writer->caller, caller_variable(writer));
}

/* Even a `pure` function now writes to the shadow. */
static void forget_purity(LLVMValueRef value) {
    static const char *const names[] = {"memory", "speculatable"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (LLVMIsAFunction(value))
            LLVMRemoveEnumAttributeAtIndex(value, LLVMAttributeFunctionIndex,
                                           ir_attribute_kind(names[i]));
        else
            LLVMRemoveCallSiteEnumAttribute(value, LLVMAttributeFunctionIndex,
                                            ir_attribute_kind(names[i]));
}

/* As in WeftSite. */
static uint32_t name_hash(Arena *arena, LLVMValueRef function) {
    return function ? (uint32_t)strtoull(source_fingerprint(arena, ir_name(function)), NULL, 16)
                    : 0;
}

static LLVMValueRef as_size(const Writer *writer, LLVMValueRef value) {
    return LLVMBuildZExtOrBitCast(writer->builder, value, LLVMInt64TypeInContext(writer->context),
                                  "");
}

static const InnerLoop *count_trips(Writer *writer, IrLoop *loop) {
    InnerLoop *inner = map_get(&writer->inner_loops, loop);
    if (inner)
        return inner;
    LLVMBasicBlockRef header = ir_loop_header(loop);
    LLVMPositionBuilderBefore(writer->builder, LLVMGetFirstInstruction(header));
    LLVMValueRef trip = LLVMBuildPhi(writer->builder, LLVMInt32TypeInContext(writer->context), "");
    position_before(writer, trip);
    LLVMValueRef next = LLVMBuildAdd(writer->builder, trip, number(writer, 1), "");
    each_ir_use (use, LLVMBasicBlockAsValue(header)) {
        if (!LLVMIsAInstruction(LLVMGetUser(use)))
            continue;
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMValueRef value = ir_loop_contains(loop, from) ? next : number(writer, 0);
        ir_add_incoming(trip, value, from);
    }
    inner = NEW(writer->checked->arena, InnerLoop);
    *inner = (InnerLoop){number(writer, writer->inner_loops.count + 1), trip};
    map_put(writer->checked->arena, &writer->inner_loops, loop, inner);
    return inner;
}

/* Its place and its words. One within a system header is told as its caller wrote it. */
static void describe_site(const Writer *writer, Site site, LLVMValueRef *fields) {
    Arena *arena = writer->checked->arena;
    Sources *sources = writer->checked->sources;
    LLVMMetadataRef location = users_place(sources, location_of(site.inst));
    const SourceFile *file = source_of_node(sources, location_file(location));
    const char *line = source_line(file, location_line(location));
    unsigned column = location_column(location);
    const char *words =
        LLVMIsAMemIntrinsic(site.inst) ? NULL : accessed_expression(arena, line, column);
    words = words ?: site.is_write ? assigned_expression(arena, line, column) : NULL;
    if (is_fortran_module(writer->module)) {
        if (LLVMIsALoadInst(site.inst))
            remember_fortran_load(sources, site.inst);
        bool is_copied_from = LLVMIsAMemIntrinsic(site.inst) && !site.is_write;
        words = is_copied_from ? NULL : source_of_fortran_access(arena, sources, site.inst);
    }
    fields[0] = string(
        writer, file ? arena_format(arena, "%s:%u", file->identity.name, location_line(location))
                     : "(no line)");
    fields[1] = string(writer, words ? arena_format(arena, "`%s`", words) : "a value");
}

enum { FIELD_FUNCTION = 4, FIELD_LOOPS, FIELD_COUNT = FIELD_LOOPS + WEFT_CHECK_DEPTH };

/* Those of a WeftSite that is in no inner loop. */
static LLVMValueRef *site_fields(const Writer *writer, Site site, uint32_t function) {
    LLVMValueRef *fields = NEW_ARRAY(writer->checked->arena, LLVMValueRef, FIELD_COUNT);
    describe_site(writer, site, fields);
    uint32_t numbers[FIELD_COUNT] = {[2] = site.is_write, site.excuse, function};
    for (unsigned i = 2; i < FIELD_COUNT; i++)
        fields[i] = number(writer, numbers[i]);
    return fields;
}

static void watch_call(const Writer *writer, LLVMValueRef inst, LLVMValueRef *arguments) {
    call(writer, "weft_check_call", arguments, 2 + WEFT_CHECK_DEPTH);
    LLVMBuildStore(writer->builder, arguments[0], caller_variable(writer));
    restore_caller_before(writer, LLVMIsAInvokeInst(inst)
                                      ? LLVMGetFirstInstruction(LLVMGetNormalDest(inst))
                                      : LLVMGetNextInstruction(inst));
    forget_purity(inst);
    if (LLVMIsAFunction(LLVMGetCalledValue(inst)))
        forget_purity(LLVMGetCalledValue(inst));
}

/* Returns its WeftSite. */
static LLVMValueRef watch_site(Writer *writer, Site site, unsigned index) {
    const CheckedCode *checked = writer->checked;
    VEC(IrLoop *) nest = {0};
    for (IrLoop *loop = ir_loop_of_block(checked->analyses, LLVMGetInstructionParent(site.inst));
         loop != checked->loop; loop = ir_loop_parent(loop))
        vec_push(checked->arena, &nest, loop);

    LLVMValueRef callee = site.address ? NULL : LLVMIsAFunction(LLVMGetCalledValue(site.inst));
    LLVMValueRef *fields = site_fields(writer, site, name_hash(checked->arena, callee));
    LLVMValueRef trips[WEFT_CHECK_DEPTH];
    for (unsigned depth = 0; depth < WEFT_CHECK_DEPTH; depth++) {
        const InnerLoop *inner = nest.count > 0 ? count_trips(writer, vec_pop(&nest)) : NULL;
        fields[FIELD_LOOPS + depth] = inner ? inner->number : number(writer, 0);
        trips[depth] = inner ? inner->trip : number(writer, 0);
    }
    position_before(writer, site.inst);
    LLVMValueRef shadow = load_pointer(writer, writer->shadow), place = number(writer, index);
    if (!site.address) {
        watch_call(writer, site.inst,
                   (LLVMValueRef[]){shadow, place, trips[0], trips[1], trips[2]});
    } else {
        LLVMValueRef arguments[] = {shadow,
                                    site.address,
                                    as_size(writer, site.size),
                                    number(writer, site.duties),
                                    place,
                                    trips[0],
                                    trips[1],
                                    trips[2]};
        call(writer, "weft_check_access", arguments, COUNT_OF(arguments));
    }
    return LLVMConstStructInContext(writer->context, fields, FIELD_COUNT, false);
}

/* Null if there is no place that follows the call alone. */
static LLVMValueRef instruction_after(LLVMValueRef inst) {
    if (!LLVMIsAInvokeInst(inst))
        return LLVMGetNextInstruction(inst);
    LLVMBasicBlockRef next = LLVMGetNormalDest(inst);
    return ir_only_user(LLVMBasicBlockAsValue(next)) ? LLVMGetFirstInstruction(next) : NULL;
}

/* Whether only allocas lead from the one to the other. */
static bool is_before(LLVMValueRef inst, LLVMValueRef other) {
    while (LLVMIsAAllocaInst(inst))
        inst = LLVMGetNextInstruction(inst);
    return inst == other;
}

static void watch_renewal(const Writer *writer, LLVMValueRef inst) {
    if (!instruction_after(inst))
        return;
    /* What a function starts with stays ahead of all code. */
    bool is_early = is_before(inst, writer->caller);
    position_before(writer, instruction_after(is_early ? writer->caller : inst));
    unsigned factors = allocation_factors(inst);
    LLVMValueRef object = factors > 0 || LLVMIsAAllocaInst(inst) ? inst : LLVMGetOperand(inst, 0);
    LLVMValueRef size = as_size(writer, LLVMGetOperand(object, 0));
    if (factors == 2)
        size = LLVMBuildMul(writer->builder, size, as_size(writer, LLVMGetOperand(object, 1)), "");
    if (factors == 0) {
        uint64_t each = LLVMABISizeOfType(LLVMGetModuleDataLayout(writer->module),
                                          LLVMGetAllocatedType(object));
        size = LLVMBuildMul(writer->builder, size, LLVMConstInt(LLVMTypeOf(size), each, false), "");
    }
    LLVMValueRef shadow =
        writer->checked->loop ? load_pointer(writer, writer->shadow) : writer->caller;
    call(writer, "weft_check_renew", (LLVMValueRef[]){shadow, object, size}, 3);
}

static LLVMValueRef describe_promise(const Writer *writer, LLVMValueRef *sites) {
    const CheckedCode *checked = writer->checked;
    LLVMMetadataRef id = ir_loop_id(checked->loop),
                    directive = loop_id_property(id, LOOP_DIRECTIVE);
    int64_t safelen = loop_id_number(id, LOOP_SAFELEN, SAFELEN_UNBOUNDED);
    LLVMValueRef fields[] = {
        string(writer, arena_format(checked->arena, "%s:%d", md_text(md_operand(directive, 2)),
                                    (int)md_integer(md_operand(directive, 3), 0))),
        string(writer, md_text(md_operand(directive, 1))),
        constant_global(writer, LLVMConstArray2(LLVMTypeOf(sites[0]), sites, checked->sites.count)),
        number(writer,
               safelen > 0 && safelen < WEFT_CHECK_MAX_WINDOW ? safelen : WEFT_CHECK_MAX_WINDOW),
        number(writer, checked->grain)};
    return constant_global(
        writer, LLVMConstStructInContext(writer->context, fields, COUNT_OF(fields), false));
}

static void end_at_exits(Writer *writer) {
    IrLoop *loop = writer->checked->loop;
    each_loop_block (block, loop) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        for (unsigned way = 0; way < LLVMGetNumSuccessors(last); way++) {
            if (ir_loop_contains(loop, LLVMGetSuccessor(last, way)))
                continue;
            position_before(writer, LLVMGetFirstInstruction(LLVMGetSuccessor(last, way)));
            call(writer, "weft_check_end", (LLVMValueRef[]){load_pointer(writer, writer->shadow)},
                 1);
            LLVMBuildStore(writer->builder, LLVMConstNull(pointer_type(writer)), writer->shadow);
        }
    }
}

static bool has_write(const CheckedCode *checked) {
    vec_each (site, checked->sites)
        if (site.is_write)
            return true;
    return false;
}

static void instrument_loop(Writer writer) {
    const CheckedCode *checked = writer.checked;
    position_before(&writer, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(checked->function)));
    writer.shadow = LLVMBuildAlloca(writer.builder, pointer_type(&writer), "shadow");
    position_before(&writer, LLVMGetNextInstruction(writer.caller));
    LLVMBuildStore(writer.builder, LLVMConstNull(pointer_type(&writer)), writer.shadow);

    LLVMValueRef *sites = NEW_ARRAY(checked->arena, LLVMValueRef, checked->sites.count);
    vec_each (site, checked->sites)
        sites[site_index] = watch_site(&writer, site, site_index);
    vec_each (renewal, checked->renewals)
        watch_renewal(&writer, renewal);
    position_before(&writer, LLVMGetFirstInstruction(ir_loop_header(checked->loop)));
    LLVMValueRef arguments[] = {load_pointer(&writer, writer.shadow),
                                describe_promise(&writer, sites)};
    LLVMBuildStore(
        writer.builder,
        call_returning(&writer, pointer_type(&writer), "weft_check_iteration", arguments, 2),
        writer.shadow);
    end_at_exits(&writer);
}

static bool may_run_as_vector(LLVMValueRef function) {
    each_ir_use (use, function)
        if (LLVMIsAInstruction(LLVMGetUser(use)) && ir_function_of(LLVMGetUser(use)) == function)
            return false;
    return !ir_has_attribute(function, "noinline");
}

static void instrument_callee(const Writer *writer) {
    const CheckedCode *checked = writer->checked;
    vec_each (renewal, checked->renewals)
        watch_renewal(writer, renewal);
    if (checked->sites.count == 0)
        return;
    uint32_t hash =
        may_run_as_vector(checked->function) ? name_hash(checked->arena, checked->function) : 0;
    LLVMValueRef *sites = NEW_ARRAY(checked->arena, LLVMValueRef, checked->sites.count);
    vec_each (site, checked->sites) {
        bool repeats = ir_loop_of_block(checked->analyses, LLVMGetInstructionParent(site.inst));
        sites[site_index] = LLVMConstStructInContext(
            writer->context, site_fields(writer, site, repeats ? 0 : hash), FIELD_COUNT, false);
    }
    LLVMTypeRef type = LLVMTypeOf(sites[0]);
    LLVMValueRef table =
        constant_global(writer, LLVMConstArray2(type, sites, checked->sites.count));
    vec_each (site, checked->sites) {
        position_before(writer, site.inst);
        LLVMValueRef index = number(writer, site_index);
        LLVMValueRef arguments[] = {writer->caller, site.address, as_size(writer, site.size),
                                    LLVMConstInBoundsGEP2(type, table, &index, 1)};
        call(writer, "weft_check_callee_access", arguments, COUNT_OF(arguments));
    }
}

/* An exception or `longjmp` that comes to this function may have left a checked loop's call. */
static ValueVec places_after_jumps(Arena *arena, LLVMValueRef function) {
    ValueVec places = {0};
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            LLVMValueRef callee =
                LLVMIsACallInst(inst) ? LLVMIsAFunction(LLVMGetCalledValue(inst)) : NULL;
            if (LLVMIsALandingPadInst(inst) ||
                (callee && ir_has_attribute(callee, "returns_twice")))
                vec_push(arena, &places, LLVMGetNextInstruction(inst));
        }
    }
    return places;
}

bool instrument_function(const CheckedCode *callee, CheckedCodeVec loops) {
    LLVMValueRef function = callee->function;
    ValueVec places = places_after_jumps(callee->arena, function);
    if (loops.count + callee->sites.count + callee->renewals.count + places.count == 0)
        return false;
    LLVMContextRef context = ir_context(function);
    Writer writer = {callee, LLVMGetGlobalParent(function), context,
                     .builder = LLVMCreateBuilderInContext(context)};
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    position_before(&writer, first);
    writer.caller = load_pointer(&writer, caller_variable(&writer));
    forget_purity(function);
    instrument_callee(&writer);
    vec_each (loop, loops) {
        writer.checked = &loop;
        if (has_write(&loop))
            instrument_loop(writer);
    }
    vec_each (place, places)
        restore_caller_before(&writer, place);
    LLVMDisposeBuilder(writer.builder);
    return true;
}
