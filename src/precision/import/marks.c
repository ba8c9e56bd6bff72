/* Read the annotations, and turn them into calls that survive promotion to registers and cloning.
 *
 *     weft.pin.T(value, mark)     the value, as it is assigned to an annotated scalar
 *     weft.read.T(value, mark)    the same as it is read; it may be speculated, so that a clamp
 *                                 still becomes a select
 *     weft.claim(pointer, mark)   the mark describes the memory that the pointer reaches */
#include "bridge/modules.h"
#include "options/options.h"
#include "precision/import/import.h"
#include "precision/import/openmp.h"
#include "precision/profile/profile.h"

#include <string.h>

static const char *constant_string(Arena *arena, LLVMValueRef pointer) {
    LLVMValueRef bytes = LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : NULL;
    if (!bytes || !LLVMIsAConstantDataSequential(bytes) || !LLVMIsConstantString(bytes))
        return "";
    size_t length;
    const char *text = LLVMGetAsString(bytes, &length);
    return arena_strndup(arena, text, length);
}

/* `record` is a call or a struct whose operands are the object, the text, the file and the line.
 * Returns null for another tool's annotation, and for a malformed one. */
static Mark *read_mark(Program *program, LLVMValueRef record, LLVMValueRef owner) {
    Arena *arena = program->arena;
    const char *text = constant_string(arena, LLVMGetOperand(record, 1));
    if (!is_precision_annotation(text))
        return NULL;
    Mark *mark = NEW(arena, Mark);
    mark->text = text;
    mark->owner = owner;
    mark->place.file = constant_string(arena, LLVMGetOperand(record, 2));
    mark->place.line = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(record, 3));
    AnnotationError error = annotation_parse(arena, text, &mark->annotation);
    vec_push(arena, &program->marks, mark);
    if (error.message)
        fail_in_annotation(program, mark, error.position, error.message);
    return error.message ? NULL : mark;
}

void fail_in_annotation(Program *program, Mark *mark, unsigned position, const char *message) {
    program->has_failed = true;
    vec_each (other, program->marks)
        if (other->is_diagnosed && other->place.line == mark->place.line &&
            string_equals(other->text, mark->text))
            return;
    mark->is_diagnosed = true;

    enum { CONTEXT = 100 };
    unsigned start = position > CONTEXT ? position - CONTEXT : 0;
    char *shown =
        arena_strndup(program->arena, mark->text + start, strnlen(mark->text + start, 2 * CONTEXT));
    for (char *at = shown; *at; at++)
        *at = (unsigned char)*at < ' ' ? ' ' : *at;
    error_at(program->module, mark->place, "in annotation, at character %u: %s\n    %s\n    %*s",
             position + 1, message, shown, (int)(position - start + 1), "^");
}

static void add_attributes(const Program *program, LLVMValueRef function, const char *names) {
    StringVec list = string_split(program->arena, names, ' ');
    vec_each (name, list) {
        unsigned kind = ir_attribute_kind(name);
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(program->context, kind, 0));
    }
}

/* Marks with the latest mark. Returns the value to go on with. */
static LLVMValueRef build_marker(Program *program, LLVMValueRef value, bool is_read) {
    LLVMTypeRef type = LLVMTypeOf(value), number = LLVMInt32TypeInContext(program->context);
    bool is_claim = is_pointer_type(type);
    const char *name = "weft.claim";
    if (!is_claim)
        name = arena_format(program->arena, "weft.%s.%c%llu", is_read ? "read" : "pin",
                            is_real_type(type) ? 'f' : 'i',
                            LLVMSizeOfTypeInBits(program->layout, type));
    LLVMTypeRef result = is_claim ? LLVMVoidTypeInContext(program->context) : type;
    LLVMTypeRef signature = LLVMFunctionType(result, (LLVMTypeRef[]){type, number}, 2, false);
    LLVMValueRef marker = declare_function(program, name, signature);
    add_attributes(program, marker,
                   is_read ? "nounwind willreturn memory speculatable" : "nounwind nomerge");
    LLVMValueRef arguments[] = {value, LLVMConstInt(number, program->marks.count - 1, false)};
    LLVMValueRef call = LLVMBuildCall2(program->builder, signature, marker, arguments, 2, "");
    return is_claim ? value : call;
}

static void mark_operand(Program *program, LLVMValueRef user, bool may_speculate) {
    build_before(program, user);
    LLVMSetOperand(user, 0, build_marker(program, LLVMGetOperand(user, 0), may_speculate));
}

static void mark_result(Program *program, LLVMValueRef instruction, bool is_read) {
    build_before(program, instruction);
    LLVMPositionBuilderBefore(program->builder, LLVMGetNextInstruction(instruction));
    LLVMValueRef marked = build_marker(program, instruction, is_read);
    if (marked != instruction) {
        LLVMReplaceAllUsesWith(instruction, marked);
        LLVMSetOperand(marked, 0, instruction);
    }
}

/* A constant or an annotated variable needs no pin, since the value gets one when it is read. */
static bool is_mere_copy(LLVMValueRef value) {
    return LLVMIsAConstant(value) || is_one_of(callee_name(value), "weft.read.*");
}

static void mark_local(Program *program, LLVMValueRef slot, LLVMValueRef declaration) {
    if (!fits_in_register(program, slot)) {
        vec_last(program->marks)->is_on_slot = true;
        build_before(program, declaration);
        build_marker(program, slot, false);
        return;
    }
    bool is_number = is_number_type(LLVMGetAllocatedType(slot));
    IrValueVec users = users_of(program->arena, slot);
    bool is_read = false;
    vec_each (user, users)
        is_read |= LLVMIsALoadInst(user) != NULL;
    bool pins_reads = is_number && is_read && !options()->precision_check;
    vec_each (user, users) {
        if (LLVMIsALoadInst(user) && pins_reads)
            mark_result(program, user, true);
        else if (LLVMIsAStoreInst(user) && !(pins_reads && is_mere_copy(LLVMGetOperand(user, 0))))
            mark_operand(program, user, pins_reads && LLVMIsALoadInst(LLVMGetOperand(user, 0)));
    }
}

static void mark_function(Program *program, LLVMValueRef function) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (!is_number_type(result) && !is_pointer_type(result))
        return;
    each_ir_block (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            mark_operand(program, LLVMGetBasicBlockTerminator(block), false);

    /* The calls too, for those that will not be followed. */
    IrValueVec users = users_of(program->arena, function);
    vec_each (user, users)
        if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function &&
            LLVMTypeOf(user) == result &&
            (LLVMIsDeclaration(function) || !options()->precision_check))
            mark_result(program, user, false);
}

/* Leaves other tools' entries in the table. */
static void read_global_marks(Program *program) {
    LLVMValueRef table = LLVMGetNamedGlobal(program->module, "llvm.global.annotations");
    LLVMValueRef entries = table ? LLVMGetInitializer(table) : NULL;
    if (!entries || !LLVMIsAConstantArray(entries))
        return;
    IrValueVec others = {0};
    for (int i = 0; i < LLVMGetNumOperands(entries); i++) {
        LLVMValueRef entry = LLVMGetOperand(entries, i), owner = LLVMGetOperand(entry, 0);
        if (!read_mark(program, entry, owner))
            vec_push(program->arena, &others, entry);
        else if (LLVMIsAFunction(owner))
            mark_function(program, owner);
    }
    LLVMTypeRef entry_type = LLVMGetElementType(LLVMTypeOf(entries));
    if (others.count == 0)
        LLVMDeleteGlobal(table);
    else
        ir_replace_initializer(table, LLVMConstArray2(entry_type, others.items, others.count));
}

static bool has_marks(Program *program, IrValueVec records) {
    LLVMValueRef table = LLVMGetNamedGlobal(program->module, "llvm.global.annotations");
    LLVMValueRef entries = table ? LLVMGetInitializer(table) : NULL;
    for (int i = 0; entries && i < LLVMGetNumOperands(entries); i++)
        vec_push(program->arena, &records, LLVMGetOperand(entries, i));
    vec_each (record, records)
        if (is_precision_annotation(constant_string(program->arena, LLVMGetOperand(record, 1))))
            return true;
    return false;
}

static bool read_measure(Program *program, LLVMValueRef variable, LLVMValueRef owner) {
    Mark *mark = read_attached_mark(program, variable);
    if (!mark)
        return false;
    mark->owner = owner;
    vec_push(program->arena, &program->marks, mark);
    return true;
}

/* An annotation is the better witness, where there is one. */
static void mark_measured_variables(Program *program, const Map *is_annotated) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global;
         global = LLVMGetNextGlobal(global))
        if (!map_get(is_annotated, global))
            read_measure(program, global, global);
    each_function (function, program->module)
        each_ir_block (block, function)
            each_ir_inst (slot, block)
                if (LLVMIsAAllocaInst(slot) && !map_get(is_annotated, slot) &&
                    read_measure(program, slot, function))
                    mark_local(program, slot, LLVMGetNextInstruction(slot));
}

bool read_marks(Program *program) {
    static const char intrinsics[] = "llvm.var.annotation* llvm.ptr.annotation*";
    program->has_measures = has_attached_ranges(program);
    if (!program->has_measures && !has_marks(program, calls_to(program, intrinsics)))
        return false;
    openmp_expose_data(program);

    read_global_marks(program);
    Map is_annotated = {0};
    vec_each (mark, program->marks)
        map_put(program->arena, &is_annotated, mark->owner, mark);
    IrValueVec calls = calls_to(program, intrinsics);
    vec_each (call, calls) {
        LLVMValueRef function = ir_function_of(call);
        Mark *mark = read_mark(program, call, function);
        if (!mark)
            continue;
        mark->is_on_field = is_pointer_type(LLVMTypeOf(call));
        if (mark->is_on_field) {
            build_before(program, call);
            LLVMReplaceAllUsesWith(call, build_marker(program, LLVMGetOperand(call, 0), false));
        } else {
            mark_local(program, LLVMGetOperand(call, 0), call);
            map_put(program->arena, &is_annotated, LLVMGetOperand(call, 0), mark);
        }
        LLVMInstructionEraseFromParent(call);
    }
    if (program->has_measures)
        mark_measured_variables(program, &is_annotated);
    return true;
}

void remove_marks(Program *program) {
    static const char markers[] = "weft.pin.* weft.read.* weft.claim weft.keep";
    IrValueVec calls = calls_to(program, markers);
    vec_each (call, calls) {
        if (LLVMGetFirstUse(call))
            LLVMReplaceAllUsesWith(call, LLVMGetOperand(call, 0));
        LLVMInstructionEraseFromParent(call);
    }
    for (LLVMValueRef next, function = LLVMGetFirstFunction(program->module); function;
         function = next) {
        next = LLVMGetNextFunction(function);
        if (is_one_of(ir_name(function), markers))
            LLVMDeleteFunction(function);
    }
}
