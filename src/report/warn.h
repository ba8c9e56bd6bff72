/* Warnings and errors from the passes, in clang's layout. */
#pragma once

#include "formats/report.h"
#include "options/warnings.h"

#include <llvm-c/Types.h>

/* Whether flang made the module. */
bool is_fortran_module(LLVMModuleRef module);

/* The file that the module was compiled from. */
const char *module_source(LLVMModuleRef module);

/* The place that a DILocation names. Without one, only the module's source file is known. */
SourcePlace source_place(LLVMModuleRef module, LLVMMetadataRef location);

__attribute__((format(printf, 4, 5))) void warn_at(LLVMModuleRef module, SourcePlace place,
                                                   Warning warning, const char *format, ...);

/* Fails the compilation. */
__attribute__((format(printf, 3, 4))) void error_at(LLVMModuleRef module, SourcePlace place,
                                                    const char *format, ...);
