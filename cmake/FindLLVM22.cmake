# Defines the targets llvm_headers, llvm_library, clang_library and isl_library, and LLVM_BIN.
# llvm-config is asked rather than LLVM's CMake package, which also wants zstd, curl and libedit.
set(WEFT_LLVM_MAJOR 22)
find_program(LLVM_CONFIG NAMES llvm-config-${WEFT_LLVM_MAJOR} llvm-config)
if(NOT LLVM_CONFIG)
  message(FATAL_ERROR "LLVM ${WEFT_LLVM_MAJOR} was not found: install llvm-${WEFT_LLVM_MAJOR}-dev")
endif()

function(ask_llvm_config variable question)
  execute_process(COMMAND ${LLVM_CONFIG} ${question} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_llvm_config(LLVM_VERSION --version)
ask_llvm_config(LLVM_BIN --bindir)
ask_llvm_config(LLVM_INCLUDE --includedir)
ask_llvm_config(LLVM_LIB --libdir)
if(NOT LLVM_VERSION MATCHES "^${WEFT_LLVM_MAJOR}\\.")
  message(FATAL_ERROR "${LLVM_CONFIG} is LLVM ${LLVM_VERSION}: install llvm-${WEFT_LLVM_MAJOR}-dev")
endif()

find_library(LLVM_LIBRARY LLVM PATHS ${LLVM_LIB} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_LIBRARY NAMES clang-cpp libclang-cpp.so.${WEFT_LLVM_MAJOR}.1
             PATHS ${LLVM_LIB} NO_DEFAULT_PATH REQUIRED)

add_library(llvm_headers INTERFACE)
target_include_directories(llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE})
add_library(llvm_library INTERFACE)
target_link_libraries(llvm_library INTERFACE llvm_headers ${LLVM_LIBRARY})
add_library(clang_library INTERFACE)
target_link_libraries(clang_library INTERFACE llvm_library ${CLANG_LIBRARY})

# Debian's libLLVM holds isl, for Polly. Those symbols would override a second copy's, and cost no
# time to load. So only the headers are needed there.
include(CheckLibraryExists)
check_library_exists(${LLVM_LIBRARY} isl_ctx_alloc "" LLVM_HAS_ISL)
find_path(ISL_INCLUDE isl/ast_build.h REQUIRED)
add_library(isl_library INTERFACE)
target_link_libraries(isl_library INTERFACE $<IF:$<BOOL:${LLVM_HAS_ISL}>,llvm_library,isl>)
