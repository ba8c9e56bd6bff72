/*     loop:                          loop:
 *                                        weft_check_iteration(&shadow, &promise)
 *         a[i] = ...          =>         weft_check_access(&shadow, &a[i], 4, site, trips...)
 *                                        a[i] = ...
 *     exit:                          exit:
 *                                        weft_check_end(&shadow)
 *
 * The graph stays as it is, so loops within each other can be done in turn. */
#include "bridge/metadata.h"
#include "directive/check/check.h"
#include "directive/check/runtime/shadow.h"
#include "formats/loop_properties.h"
#include "report/expressions.h"
#include "report/locations.h"
#include "report/warn.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

/* No vector loop of Weft's has more iterations in flight. */
enum { MAX_WINDOW = 1024 };

typedef struct {
    LLVMValueRef number, trip;
} InnerLoop;

typedef struct {
    const CheckedLoop *checked;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef shadow;
    Map inner_loops; /* IrLoop to InnerLoop */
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

static void call(const Writer *writer, const char *name, LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef *types = NEW_ARRAY(writer->checked->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(writer->context), types, count, false);
    LLVMValueRef callee =
        LLVMGetNamedFunction(writer->module, name) ?: LLVMAddFunction(writer->module, name, type);
    LLVMBuildCall2(writer->builder, type, callee, arguments, count, "");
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
    each_ir_use(use, LLVMBasicBlockAsValue(header)) {
        if (!LLVMIsAInstruction(LLVMGetUser(use)))
            continue;
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMValueRef value = ir_loop_contains(loop, from) ? next : number(writer, 0);
        LLVMAddIncoming(trip, &value, &from, 1);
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
    if (!site.is_write && is_fortran_module(writer->module))
        words = NULL; /* flang places a load at the start of its statement */
    words = words ?: site.is_write ? assigned_expression(arena, line, column) : NULL;
    fields[0] = string(
        writer, file ? arena_format(arena, "%s:%u", file->identity.name, location_line(location))
                     : "(no line)");
    fields[1] = string(writer, words ? arena_format(arena, "`%s`", words) : "a value");
}

/* Returns its WeftSite. */
static LLVMValueRef watch_site(Writer *writer, Site site, unsigned index) {
    const CheckedLoop *checked = writer->checked;
    VEC(IrLoop *) nest = {0};
    for (IrLoop *loop = ir_loop_of_block(checked->analyses, LLVMGetInstructionParent(site.inst));
         loop != checked->loop; loop = ir_loop_parent(loop))
        vec_push(checked->arena, &nest, loop);

    enum { FIRST_LOOP = 4, FIRST_TRIP = 4 };
    LLVMValueRef fields[FIRST_LOOP + WEFT_CHECK_DEPTH] = {NULL, NULL, number(writer, site.is_write),
                                                          number(writer, site.excuse)};
    LLVMValueRef arguments[FIRST_TRIP + WEFT_CHECK_DEPTH] = {writer->shadow, site.address, NULL,
                                                             number(writer, index)};
    for (unsigned depth = 0; depth < WEFT_CHECK_DEPTH; depth++) {
        const InnerLoop *inner = nest.count > 0 ? count_trips(writer, vec_pop(&nest)) : NULL;
        fields[FIRST_LOOP + depth] = inner ? inner->number : number(writer, 0);
        arguments[FIRST_TRIP + depth] = inner ? inner->trip : number(writer, 0);
    }
    position_before(writer, site.inst);
    arguments[2] = as_size(writer, site.size);
    call(writer, "weft_check_access", arguments, COUNT_OF(arguments));
    describe_site(writer, site, fields);
    return LLVMConstStructInContext(writer->context, fields, COUNT_OF(fields), false);
}

/* Null if there is no place that follows the call alone. */
static LLVMValueRef instruction_after(LLVMValueRef inst) {
    if (!LLVMIsAInvokeInst(inst))
        return LLVMGetNextInstruction(inst);
    LLVMBasicBlockRef next = LLVMGetNormalDest(inst);
    return ir_only_user(LLVMBasicBlockAsValue(next)) ? LLVMGetFirstInstruction(next) : NULL;
}

static void watch_renewal(const Writer *writer, LLVMValueRef inst) {
    if (!instruction_after(inst))
        return;
    position_before(writer, instruction_after(inst));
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
    call(writer, "weft_check_renew", (LLVMValueRef[]){writer->shadow, object, size}, 3);
}

static LLVMValueRef describe_promise(const Writer *writer, LLVMValueRef *sites) {
    const CheckedLoop *checked = writer->checked;
    LLVMMetadataRef id = ir_loop_id(checked->loop),
                    directive = loop_id_property(id, LOOP_DIRECTIVE);
    int64_t safelen = loop_id_number(id, LOOP_SAFELEN, SAFELEN_UNBOUNDED);
    LLVMValueRef fields[] = {
        string(writer, arena_format(checked->arena, "%s:%d", md_text(md_operand(directive, 2)),
                                    (int)md_integer(md_operand(directive, 3), 0))),
        string(writer, md_text(md_operand(directive, 1))),
        constant_global(writer, LLVMConstArray2(LLVMTypeOf(sites[0]), sites, checked->sites.count)),
        number(writer, safelen > 0 && safelen < MAX_WINDOW ? safelen : MAX_WINDOW),
        number(writer, checked->grain)};
    return constant_global(
        writer, LLVMConstStructInContext(writer->context, fields, COUNT_OF(fields), false));
}

static void end_at_exits(Writer *writer) {
    IrLoop *loop = writer->checked->loop;
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(ir_loop_block(loop, i));
        for (unsigned way = 0; way < LLVMGetNumSuccessors(last); way++) {
            if (ir_loop_contains(loop, LLVMGetSuccessor(last, way)))
                continue;
            position_before(writer, LLVMGetFirstInstruction(LLVMGetSuccessor(last, way)));
            call(writer, "weft_check_end", &writer->shadow, 1);
        }
    }
}

static bool has_write(const CheckedLoop *checked) {
    vec_each (site, checked->sites)
        if (site.is_write)
            return true;
    return false;
}

void instrument_loop(const CheckedLoop *checked) {
    if (!has_write(checked))
        return;
    LLVMContextRef context = ir_context(checked->function);
    Writer writer = {checked, LLVMGetGlobalParent(checked->function), context,
                     .builder = LLVMCreateBuilderInContext(context)};
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
    position_before(&writer, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(checked->function)));
    writer.shadow = LLVMBuildAlloca(writer.builder, pointer, "shadow");
    LLVMBuildStore(writer.builder, LLVMConstNull(pointer), writer.shadow);

    LLVMValueRef *sites = NEW_ARRAY(checked->arena, LLVMValueRef, checked->sites.count);
    vec_each (site, checked->sites)
        sites[site_index] = watch_site(&writer, site, site_index);
    vec_each (renewal, checked->renewals)
        watch_renewal(&writer, renewal);
    position_before(&writer, LLVMGetFirstInstruction(ir_loop_header(checked->loop)));
    call(&writer, "weft_check_iteration",
         (LLVMValueRef[]){writer.shadow, describe_promise(&writer, sites)}, 2);
    end_at_exits(&writer);
    LLVMDisposeBuilder(writer.builder);
}
