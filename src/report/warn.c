#include "report/warn.h"

#include "bridge/diagnostics.h"
#include "bridge/ir.h"
#include "support/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>

/* Flang gives all modules one name. The file's is in their compile unit, if they have one. */
const char *module_source(LLVMModuleRef module) {
    if (is_fortran_module(module) && LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu") == 1) {
        LLVMValueRef unit;
        LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", &unit);
        unsigned length;
        return LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMValueAsMetadata(unit)), &length);
    }
    size_t length;
    return LLVMGetSourceFileName(module, &length);
}

SourcePlace source_place(LLVMModuleRef module, LLVMMetadataRef location) {
    SourcePlace place = {module_source(module), 0, 0};
    LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
    if (!file)
        return place;
    unsigned length;
    return (SourcePlace){LLVMDIFileGetFilename(file, &length), LLVMDILocationGetLine(location),
                         LLVMDILocationGetColumn(location)};
}

static const char *prefix_for(Arena *arena, SourcePlace place) {
    if (!place.file)
        return "";
    if (place.line == 0)
        return arena_format(arena, "%s: ", place.file);
    if (place.column == 0)
        return arena_format(arena, "%s:%u: ", place.file, place.line);
    return arena_format(arena, "%s:%u:%u: ", place.file, place.line, place.column);
}

/* Printed here rather than through LLVM, whose warnings a plain -Werror would make fatal. */
void warn_under(const char *flags, LLVMModuleRef module, SourcePlace place, Warning warning,
                const char *format, ...) {
    Severity severity = warning_severity(flags, warning);
    if (severity == SEVERITY_IGNORED)
        return;

    Arena *arena = arena_new();
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(arena, format, arguments);
    va_end(arguments);

    const char *name = warning_table[warning].name;
    if (severity == SEVERITY_ERROR)
        error_at(module, place, "%s [-Werror=%s]", message, name);
    else
        fprintf(stderr, "%swarning: %s [-W%s]\n", prefix_for(arena, place), message, name);
    arena_free(arena);
}

void error_at(LLVMModuleRef module, SourcePlace place, const char *format, ...) {
    Arena *arena = arena_new();
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(arena, format, arguments);
    va_end(arguments);
    emit_llvm_error(LLVMGetModuleContext(module),
                    arena_format(arena, "%s%s", prefix_for(arena, place), message));
    arena_free(arena);
}
