#include "predict/callees.h"

#include "bridge/ir.h"
#include "bridge/names.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

enum { WRAPPER_LIMIT = 3 };

/* The first row with a piece of the name wins. A space stands for the edge of a word. */
static const struct {
    CallKind kind;
    const char *pieces;
} name_table[] = {
    {CALL_FAILURE, "error| err |errno|fail|fatal|abort|panic|assert|throw|exception| die |exit |"
                   "warn|overflow|corrupt|invalid| bad |usage|longjmp| bug "},
    {CALL_PRINT, "print|puts |debug|trace|report|message| msg |dump"},
    {CALL_ALLOCATE, "alloc|grow|resize|expand|reserve|rehash|enlarge| new |strdup|create| init"},
    {CALL_RELEASE, "free|delete|destroy|release|close|cleanup|dispose|collect| gc |~|reset"},
    {CALL_TRANSFER, "flush|fill|read |write |seek|open|getc |putc |uflow|fgets"},
    {CALL_COMPARE, "cmp |compare|equal"},
    {CALL_COPY, " mem| str|copy"},
};

bool is_call_site(LLVMValueRef value) {
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

/* "luaG_runError2" becomes " lua g run error ". */
static const char *spaced_words(Arena *arena, const char *name) {
    Text words = text_new(arena);
    text_append(&words, " ");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        text_printf(&words, "%c", isalpha(*at) || *at == '~' ? tolower(*at) : ' ');
        if (!at[1] || (islower(*at) && isupper(at[1])))
            text_append(&words, " ");
    }
    return text_string(&words);
}

static CallKind kind_of_call(Arena *arena, Map *known, LLVMValueRef inst, unsigned depth);

/* A function that never returns fails; a wrapper is what it wraps. */
static CallKind kind_by_body(Arena *arena, Map *known, LLVMValueRef function, unsigned depth) {
    bool returns = false;
    each_ir_block (block, function)
        returns |= LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)) != NULL;
    CallKind most = returns ? CALL_DEFINED_HERE : CALL_FAILURE;
    each_ir_inst (inst, LLVMGetEntryBasicBlock(function)) {
        CallKind kind = depth < WRAPPER_LIMIT ? kind_of_call(arena, known, inst, depth + 1) : 0;
        most = kind >= CALL_TRANSFER && kind > most ? kind : most;
    }
    return most;
}

static CallKind kind_of_callee(Arena *arena, Map *known, LLVMValueRef callee, unsigned depth) {
    if (ir_has_attribute(callee, "noreturn") || ir_has_attribute(callee, "cold"))
        return CALL_FAILURE;
    if (LLVMGetIntrinsicID(callee))
        return string_after(ir_name(callee), "llvm.mem") ? CALL_COPY : CALL_NONE;

    char name[128];
    ir_base_name(callee, name, sizeof name);
    const char *words = spaced_words(arena, name);
    size_t length = strlen(words);
    for (unsigned i = 0; i < COUNT_OF(name_table); i++) {
        for (const char *piece = name_table[i].pieces; *piece; piece += *piece == '|') {
            size_t size = strcspn(piece, "|");
            if (memmem(words, length, piece, size))
                return name_table[i].kind;
            piece += size;
        }
    }
    if (!LLVMIsDeclaration(callee))
        return kind_by_body(arena, known, callee, depth);
    LLVMTypeKind result = LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(callee)));
    return result == LLVMFloatTypeKind || result == LLVMDoubleTypeKind ? CALL_MATH : CALL_EXTERNAL;
}

static CallKind kind_of_call(Arena *arena, Map *known, LLVMValueRef inst, unsigned depth) {
    if (!is_call_site(inst))
        return CALL_NONE;
    LLVMValueRef callee = LLVMGetCalledValue(inst);
    if (!LLVMIsAFunction(callee))
        return LLVMIsAInlineAsm(callee) ? CALL_NONE : CALL_INDIRECT;
    if (callee == ir_function_of(inst))
        return CALL_RECURSIVE;
    CallKind *kind = map_get(known, callee);
    if (!kind) {
        kind = NEW(arena, CallKind);
        *kind = kind_of_callee(arena, known, callee, depth);
        map_put(arena, known, callee, kind);
    }
    return *kind;
}

CallKind call_kind(Arena *arena, Map *known, LLVMValueRef inst) {
    return kind_of_call(arena, known, inst, 0);
}
