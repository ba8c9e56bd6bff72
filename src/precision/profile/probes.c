/* Name the reals of a module: variables by their names, and the rest by where they stand. */
#include "bridge/debug_info.h"
#include "formats/report.h"
#include "precision/profile/profile.h"
#include "support/file.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct {
    Program *program;
    SourceVec sources;
    Map source_of_file;
} Finder;

/* Of the lines, so that another system's line ends do not make a profile stale. */
static const char *checksum_of(Arena *arena, const char *path) {
    Text contents = text_new(arena), plain = text_new(arena);
    if (!is_regular_file(path) || !file_read(path, &contents))
        return NULL;
    StringVec lines = string_lines(arena, skip_byte_order_mark(text_string(&contents)));
    vec_each (line, lines)
        text_printf(&plain, "%s\n", line);
    return source_fingerprint(arena, text_string(&plain));
}

static Source *source_of(Finder *finder, LLVMMetadataRef file) {
    Arena *arena = finder->program->arena;
    Source *source = map_get(&finder->source_of_file, file);
    if (source)
        return source;
    unsigned length;
    const char *text = LLVMDIFileGetFilename(file, &length);
    const char *path = arena_strndup(arena, text, length), *slash = strrchr(path, '/');
    text = LLVMDIFileGetDirectory(file, &length);
    const char *checksum = checksum_of(
        arena, path[0] == '/' ? path : arena_format(arena, "%.*s/%s", (int)length, text, path));
    source = NEW(arena, Source);
    *source = (Source){.name = string_printable(arena, slash ? slash + 1 : path),
                       .checksum = checksum ?: checksum_of(arena, path)};
    vec_each (other, finder->sources)
        if (string_equals(other->name, source->name) &&
            string_equals(other->checksum ?: "", source->checksum ?: ""))
            source = other;
    if (source->probes.count == 0 && !source->is_main)
        vec_push(arena, &finder->sources, source);
    map_put(arena, &finder->source_of_file, file, source);
    return source;
}

static void add_probe(Finder *finder, LLVMMetadataRef file, Probe probe) {
    if (!file)
        return;
    Source *source = source_of(finder, file);
    vec_push(finder->program->arena, &source->probes, probe);
}

/* Without the blanks that a C++ name may have. */
static const char *as_word(Arena *arena, const char *text, size_t length) {
    char *word = arena_strndup(arena, text, length);
    for (char *blank = word; (blank = strchr(blank, ' '));)
        *blank = '_';
    return word;
}

static void add_variable(Finder *finder, LLVMValueRef storage) {
    Arena *arena = finder->program->arena;
    LLVMMetadataRef variable = debug_variable_in(storage);
    size_t length = 0;
    const char *name = variable ? debug_variable_name(variable, &length) : NULL;
    if (length == 0)
        return;
    name = as_word(arena, name, length);
    const char *function = debug_function_name(variable, &length);
    if (length > 0)
        name = arena_format(arena, "%s:%s", as_word(arena, function, length), name);
    add_probe(finder, LLVMDIVariableGetFile(variable),
              (Probe){RANGE_VARIABLE, name, storage, LLVMDIVariableGetLine(variable)});
}

static bool is_in_register(Program *program, LLVMValueRef address) {
    return LLVMIsAAllocaInst(address) && fits_in_register(program, address);
}

/* Intervals bound sums and products well enough, but not these. */
static bool has_loose_range(LLVMValueRef instruction) {
    if (LLVMGetInstructionOpcode(instruction) == LLVMFDiv)
        return !LLVMIsAConstant(LLVMGetOperand(instruction, 1));
    if (LLVMIsASIToFPInst(instruction) || LLVMIsAUIToFPInst(instruction))
        return LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(instruction, 0))) > 16;
    return LLVMIsACallInst(instruction) &&
           !is_one_of(callee_name(instruction),
                      "llvm.fmuladd.* llvm.fma.* llvm.fabs.* llvm.minnum.* llvm.maxnum.*");
}

static void add_instruction(Finder *finder, LLVMValueRef instruction, Map *registers) {
    Program *program = finder->program;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (LLVMIsAAllocaInst(instruction)) {
        add_variable(finder, instruction);
        if (is_in_register(program, instruction))
            map_put(program->arena, registers, instruction, instruction);
    }
    RangeKind kind = LLVMIsALoadInst(instruction)    ? RANGE_LOAD
                     : LLVMIsAStoreInst(instruction) ? RANGE_STORE
                                                     : RANGE_RESULT;
    LLVMValueRef value = kind == RANGE_STORE ? LLVMGetOperand(instruction, 0) : instruction;
    if (!location || !is_real_type(LLVMTypeOf(value)))
        return;
    if (kind == RANGE_RESULT
            ? !has_loose_range(instruction)
            : map_get(registers, LLVMGetOperand(instruction, kind == RANGE_STORE)) != NULL)
        return;
    unsigned line = LLVMDILocationGetLine(location);
    const char *name =
        arena_format(program->arena, "%u:%u", line, LLVMDILocationGetColumn(location));
    add_probe(finder, LLVMDIScopeGetFile(LLVMDILocationGetScope(location)),
              (Probe){kind, name, instruction, line});
}

static void add_main_files(Finder *finder) {
    Program *program = finder->program;
    unsigned count = LLVMGetNamedMetadataNumOperands(program->module, "llvm.dbg.cu");
    LLVMValueRef *units = NEW_ARRAY(program->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(program->module, "llvm.dbg.cu", units);
    for (unsigned i = 0; i < count; i++)
        source_of(finder, LLVMDIScopeGetFile(LLVMValueAsMetadata(units[i])))->is_main = true;
}

SourceVec find_probes(Program *program) {
    Finder finder = {.program = program};
    Map registers = {0};
    add_main_files(&finder);
    for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global;
         global = LLVMGetNextGlobal(global))
        add_variable(&finder, global);
    each_function (function, program->module)
        each_ir_block (block, function)
            each_ir_inst (instruction, block)
                add_instruction(&finder, instruction, &registers);
    return finder.sources;
}
