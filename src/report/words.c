#include "report/words.h"

#include "bridge/metadata.h"
#include "bridge/names.h"
#include "depend/loops.h"
#include "report/expressions.h"
#include "report/fortran_words.h"
#include "report/locations.h"
#include "report/warn.h"

#include <stdlib.h>
#include <string.h>

#define PARAMETERS_KIND "weft.report.parameters"

typedef const char *Cutter(Arena *arena, const char *line, unsigned column);

static const char *cut_at(Arena *arena, LLVMMetadataRef location, Cutter *cut) {
    Sources *sources = location ? sources_of(md_context(location)) : NULL;
    if (!sources)
        return NULL;
    const SourceFile *file = source_of_node(sources, location_file(location));
    return cut(arena, source_line(file, location_line(location)), location_column(location));
}

/* Flang writes _Q, then a capital before each module, submodule, host and procedure or variable. */
static const char *fortran_name(Arena *arena, const char *symbol) {
    const char *at = string_after(symbol, "_Q");
    if (at && string_after(at, "Qmain"))
        return arena_format(arena, "main program%s", at + strlen("Qmain"));
    Text name = text_new(arena);
    while (at && *at && strchr("MSFPE", *at)) {
        int length = (int)strcspn(++at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        text_printf(&name, "%s%.*s", name.length > 0 ? "::" : "", length, at);
        at += length;
    }
    return name.length > 0 && !*at ? text_string(&name) : NULL;
}

const char *demangled(Arena *arena, const char *symbol) {
    const char *fortran = fortran_name(arena, symbol);
    if (fortran)
        return fortran;
    char *name = demangled_name(symbol);
    const char *copy = arena_strdup(arena, name);
    free(name);
    return copy;
}

/* An access inside operator[] or another small function is best named as its caller wrote it. */
static LLVMMetadataRef users_location(LLVMValueRef value) {
    LLVMMetadataRef location = location_of(value);
    Sources *sources = location ? sources_of(md_context(location)) : NULL;
    return sources ? users_place(sources, location) : location;
}

const char *words_for_place(Arena *arena, LLVMValueRef value) {
    LLVMMetadataRef location = users_location(value);
    if (!location)
        return NULL;
    Sources *sources = sources_of(md_context(location));
    const SourceFile *file = sources ? source_of_node(sources, location_file(location)) : NULL;
    const char *name = file ? basename(file->identity.name) : "";
    bool is_elsewhere =
        *name &&
        !string_equals(name, basename(module_source(LLVMGetGlobalParent(ir_function_of(value)))));
    return arena_format(arena, "%s%s(%u, %u)", is_elsewhere ? name : "", is_elsewhere ? " " : "",
                        location_line(location), location_column(location));
}

static const char *quoted_or_placed(Arena *arena, const char *text, const char *noun,
                                    LLVMValueRef value) {
    if (text)
        return arena_format(arena, "`%s`", text);
    const char *place = words_for_place(arena, value);
    return place ? arena_format(arena, "the %s at %s", noun, place)
                 : arena_format(arena, "a %s", noun);
}

void add_new_word(Arena *arena, StringVec *words, const char *word) {
    vec_each (known, *words)
        if (string_equals(known, word))
            return;
    vec_push(arena, words, word);
}

const char *words_for_list(Arena *arena, StringVec words, const char *conjunction) {
    Text text = text_new(arena);
    vec_each (word, words) {
        if (word_index > 0 && word_index + 1 == words.count)
            text_printf(&text, " %s ", conjunction);
        else if (word_index > 0)
            text_append(&text, ", ");
        text_append(&text, word);
    }
    return text_string(&text);
}

/* Those that the same expression goes on to apply to it. */
static unsigned later_subscripts(LLVMValueRef pointer) {
    each_ir_use (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMMetadataRef at = location_of(user), own = location_of(pointer);
        if (location_line(at) != location_line(own) || location_column(at) > location_column(own))
            continue;
        if (LLVMIsAGetElementPtrInst(user) && LLVMGetOperand(user, 0) == pointer)
            return 1 + later_subscripts(user);
        if (LLVMIsALoadInst(user))
            return LLVMIsALoadInst(pointer) ? 1 + later_subscripts(user) : later_subscripts(user);
    }
    return 0;
}

const char *source_of_access(Arena *arena, LLVMValueRef access) {
    Sources *sources = sources_of(ir_context(access));
    if (sources && is_fortran_module(LLVMGetGlobalParent(ir_function_of(access))))
        return source_of_fortran_access(arena, sources, access);
    LLVMMetadataRef location = users_location(access);
    if (!sources || !location || location != location_of(access) || !LLVMIsALoadInst(access) ||
        LLVMGetTypeKind(LLVMTypeOf(access)) != LLVMPointerTypeKind)
        return cut_at(arena, location, accessed_expression);
    const SourceFile *file = source_of_node(sources, location_file(location));
    return loaded_pointer(arena, source_line(file, location_line(location)),
                          location_column(location),
                          LLVMIsAGlobalVariable(LLVMGetOperand(access, 0)) ||
                              LLVMIsAAllocaInst(LLVMGetOperand(access, 0)),
                          later_subscripts(access));
}

const char *words_for_access(Arena *arena, LLVMValueRef access) {
    const char *noun = LLVMIsALoadInst(access)    ? "load"
                       : LLVMIsAStoreInst(access) ? "store"
                                                  : "memory access";
    return quoted_or_placed(arena, source_of_access(arena, access), noun, access);
}

static bool is_merge(LLVMValueRef value) {
    return LLVMIsASelectInst(value) || LLVMIsAPHINode(value);
}

/* `if (c) sum += x` has become a choice between `sum + x` and `sum`, and there may be several. */
static LLVMValueRef conditional_update(Arena *arena, LLVMValueRef value) {
    enum { MAX_CHOICES = 64 };
    VEC(LLVMValueRef) choices = {0};
    Map is_choice = {0};
    vec_push(arena, &choices, value);
    vec_each (merge, choices) {
        for (int i = LLVMIsASelectInst(merge) != NULL;
             is_merge(merge) && i < LLVMGetNumOperands(merge) && choices.count < MAX_CHOICES; i++) {
            LLVMValueRef choice = LLVMIsAInstruction(LLVMGetOperand(merge, i))
                                      ?: LLVMIsAArgument(LLVMGetOperand(merge, i));
            if (!choice || map_get(&is_choice, choice))
                continue;
            map_put(arena, &is_choice, choice, choice);
            vec_push(arena, &choices, choice);
        }
    }
    vec_each (update, choices) {
        bool is_operation = LLVMIsABinaryOperator(update) || LLVMIsACallInst(update) ||
                            LLVMIsAGetElementPtrInst(update);
        for (int i = 0; is_operation && i < LLVMGetNumOperands(update); i++)
            if (map_get(&is_choice, LLVMGetOperand(update, i)) &&
                cut_at(arena, users_location(update), assigned_expression))
                return update;
    }
    return value;
}

const char *source_of_variable(Arena *arena, LLVMValueRef value) {
    LLVMMetadataRef location = users_location(conditional_update(arena, value));
    const char *name = cut_at(arena, location, assigned_expression);
    Sources *sources = location && !name ? sources_of(md_context(location)) : NULL;
    if (!sources)
        return name;
    /* What was merged from the arms of an `if` has the place of its condition. */
    const SourceFile *file = source_of_node(sources, location_file(location));
    unsigned line = location_line(location);
    return assigned_under_if(arena, arena_format(arena, "%s %s %s", source_line(file, line),
                                                 source_line(file, line + 1),
                                                 source_line(file, line + 2)));
}

const char *words_for_variable(Arena *arena, LLVMValueRef value) {
    return quoted_or_placed(arena, source_of_variable(arena, value), "value", value);
}

const char *name_of_callee(Arena *arena, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    const char *intrinsic = callee ? string_after(ir_name(callee), "llvm.") : NULL;
    if (intrinsic)
        return arena_strndup(arena, intrinsic, strcspn(intrinsic, "."));
    return callee ? demangled(arena, ir_name(callee)) : NULL;
}

const char *words_for_call(Arena *arena, LLVMValueRef call) {
    const char *name = name_of_callee(arena, call);
    if (name)
        return arena_format(arena, "the call to `%s`", name);
    bool is_assembly = LLVMIsAInlineAsm(LLVMGetCalledValue(call));
    return quoted_or_placed(arena, NULL,
                            is_assembly ? "piece of assembly" : "call through a pointer", call);
}

LoopForm loop_form(const IrLoop *loop) {
    LLVMMetadataRef location = ir_loop_location(loop);
    Sources *sources = location ? sources_of(md_context(location)) : NULL;
    const SourceFile *file = sources ? source_of_node(sources, location_file(location)) : NULL;
    if (!file || file->is_system)
        return LOOP_IS_IMPLIED;
    const char *line = source_line(file, location_line(location));
    unsigned column = location_column(location);
    if (is_fortran_module(LLVMGetGlobalParent(ir_loop_function(loop))))
        return starts_counted_do(line, column) ? LOOP_IS_COUNTED : LOOP_IS_IMPLIED;
    return starts_counted_for(line, column) ? LOOP_IS_COUNTED
           : starts_loop(line, column)      ? LOOP_IS_WRITTEN_OUT
                                            : LOOP_IS_IMPLIED;
}

const char *name_of_counter(Arena *arena, const IrLoop *loop) {
    LLVMMetadataRef location = ir_loop_location(loop);
    if (loop_form(loop) != LOOP_IS_COUNTED)
        return NULL;
    const SourceFile *file =
        source_of_node(sources_of(md_context(location)), location_file(location));
    return first_name_assigned(arena, source_line(file, location_line(location)),
                               location_column(location));
}

static unsigned parameters_kind(LLVMValueRef function) {
    return md_kind(ir_context(function), PARAMETERS_KIND);
}

/* Clang stores each parameter in an alloca, and locates each load of that at the name. Within a
 * macro that is the macro's name, so all loads must agree. */
static const char *parameter_name(Arena *arena, LLVMValueRef parameter) {
    LLVMUseRef first = LLVMGetFirstUse(parameter);
    LLVMValueRef store = first ? LLVMIsAStoreInst(LLVMGetUser(first)) : NULL;
    LLVMValueRef slot = store ? LLVMIsAAllocaInst(LLVMGetOperand(store, 1)) : NULL;
    const char *agreed = NULL;
    for (LLVMUseRef use = slot ? LLVMGetFirstUse(slot) : NULL; use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user == store)
            continue;
        if (!LLVMIsALoadInst(user))
            return NULL; /* it is assigned to, and may no longer mean what was passed */
        const char *name = cut_at(arena, location_of(user), name_at);
        if (name && agreed && !string_equals(name, agreed))
            return NULL;
        agreed = name ?: agreed;
    }
    return agreed;
}

void remember_parameter_names(LLVMValueRef function) {
    if (LLVMCountParams(function) == 0 || md_attached(function, parameters_kind(function)))
        return;
    Arena *arena = arena_new();
    LLVMContextRef context = ir_context(function);
    StringVec found = {0};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        vec_push(arena, &found, parameter_name(arena, LLVMGetParam(function, i)) ?: "");
    VEC(LLVMMetadataRef) names = {0};
    vec_each (name, found) {
        /* One that several parameters have is that of a macro, which holds all their uses. */
        unsigned bearers = 0;
        vec_each (other, found)
            bearers += string_equals(name, other);
        vec_push(arena, &names,
                 LLVMMDStringInContext2(context, name, bearers == 1 ? strlen(name) : 0));
    }
    md_attach(function, parameters_kind(function),
              LLVMMDNodeInContext2(context, names.items, names.count));
    arena_free(arena);
}

static const char *remembered_name(LLVMValueRef parameter) {
    LLVMValueRef function = LLVMGetParamParent(parameter);
    LLVMMetadataRef names = md_attached(function, parameters_kind(function));
    /* The count differs once a pass has rewritten the signature. */
    for (unsigned i = 0; md_count(names) == LLVMCountParams(function) && i < md_count(names); i++) {
        const char *name = md_text(md_operand(names, i));
        if (LLVMGetParam(function, i) == parameter && name && *name)
            return name;
    }
    return NULL;
}

static LLVMValueRef without_casts(LLVMValueRef value) {
    while (LLVMIsAFreezeInst(value) || LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) ||
           LLVMIsAFPExtInst(value) ||
           (LLVMIsATruncInst(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 1))
        value = LLVMGetOperand(value, 0);
    return value;
}

const char *words_for_value(Arena *arena, LLVMValueRef value) {
    value = without_casts(value);
    LLVMBool loses;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind)
        return NULL;
    if (LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64)
        return arena_format(arena, "%lld", LLVMConstIntGetSExtValue(value));
    if (LLVMIsAConstantFP(value))
        return arena_format(arena, "%g", LLVMConstRealGetDouble(value, &loses));
    if (LLVMIsAConstantPointerNull(value))
        return "NULL";
    if (LLVMIsAArgument(value))
        return remembered_name(value);
    if (!LLVMIsALoadInst(value))
        return NULL;
    LLVMValueRef global = LLVMIsAGlobalVariable(LLVMGetOperand(value, 0));
    if (global && LLVMGlobalGetValueType(global) == LLVMTypeOf(value))
        return demangled(arena, ir_name(global));
    return source_of_access(arena, value);
}

static const char *comparison_sign(LLVMIntPredicate predicate, bool holds, bool is_swapped) {
    static const char *const signs[][2] = {{"!=", "=="}, {"==", "!="}, {"<=", ">"},
                                           {"<", ">="},  {">=", "<"},  {">", "<="}};
    unsigned row = predicate >= LLVMIntSGT ? predicate - LLVMIntSGT + 2 : predicate - LLVMIntEQ;
    if (is_swapped && row >= 2)
        row += row < 4 ? 2 : -2;
    return signs[row][holds];
}

static const char *words_for_comparison(Arena *arena, LLVMValueRef comparison, bool holds) {
    bool is_swapped = LLVMIsAConstant(LLVMGetOperand(comparison, 0));
    LLVMValueRef a = LLVMGetOperand(comparison, is_swapped),
                 b = LLVMGetOperand(comparison, !is_swapped);
    const char *left = words_for_value(arena, a), *right = words_for_value(arena, b);
    if (!left || !right)
        return NULL;
    const char *sign = comparison_sign(LLVMGetICmpPredicate(comparison), holds, is_swapped);
    return arena_format(arena, "%s %s %s", left, sign, right);
}

static const char *describe(Arena *arena, LLVMValueRef condition, bool holds, unsigned depth) {
    enum { MAX_DEPTH = 3 };
    condition = without_casts(condition);
    if (LLVMIsAICmpInst(condition))
        return words_for_comparison(arena, condition, holds);

    LLVMOpcode opcode = LLVMIsAInstruction(condition) ? LLVMGetInstructionOpcode(condition) : 0;
    bool is_boolean = LLVMGetIntTypeWidth(LLVMTypeOf(condition)) == 1;
    if ((opcode == LLVMAnd || opcode == LLVMOr) && is_boolean && depth < MAX_DEPTH) {
        const char *a = describe(arena, LLVMGetOperand(condition, 0), holds, depth + 1);
        const char *b = describe(arena, LLVMGetOperand(condition, 1), holds, depth + 1);
        const char *join = (opcode == LLVMAnd) == holds ? "&&" : "||";
        return a && b ? arena_format(arena, depth ? "(%s %s %s)" : "%s %s %s", a, join, b) : NULL;
    }
    const char *flag = words_for_value(arena, condition);
    return flag && !holds ? arena_format(arena, "!%s", flag) : flag;
}

const char *words_for_condition(Arena *arena, LLVMValueRef condition, bool holds) {
    return describe(arena, condition, holds, 0);
}
