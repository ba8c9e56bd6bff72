/* Warnings and errors from the passes, in clang's layout. */
#pragma once

#include "formats/report.h"
#include "options/options.h"
#include "options/warnings.h"

#include <llvm-c/Types.h>

/* The file that the module was compiled from. */
const char *module_source(LLVMModuleRef module);

/* The place that a DILocation names. Without one, only the module's source file is known. */
SourcePlace source_place(LLVMModuleRef module, LLVMMetadataRef location);

/* `flags` are the -W flags that apply, which in the linker need not be those of its own options. */
__attribute__((format(printf, 5, 6))) void warn_under(const char *flags, LLVMModuleRef module,
                                                      SourcePlace place, Warning warning,
                                                      const char *format, ...);
#define warn_at(...) warn_under(options()->warning_flags, __VA_ARGS__)

/* Fails the compilation. */
__attribute__((format(printf, 3, 4))) void error_at(LLVMModuleRef module, SourcePlace place,
                                                    const char *format, ...);
