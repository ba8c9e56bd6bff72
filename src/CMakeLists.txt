add_library(weft_flags INTERFACE)
target_include_directories(weft_flags INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(weft_flags INTERFACE -Wall -Wextra -Werror
                       $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
target_compile_definitions(weft_flags INTERFACE _GNU_SOURCE WEFT_VERSION="${PROJECT_VERSION}"
                           WEFT_LLVM_MAJOR="${WEFT_LLVM_MAJOR}" WEFT_LLVM_BIN="${LLVM_BIN}")

# Sets `variable` to the C files of the given folders.
function(c_files_of variable)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

c_files_of(base_sources support options formats)
c_files_of(pass_sources pipeline repair runtime nest directive vectorize predict precision tiny shelf counters depend search plan target report)
c_files_of(driver_sources driver)
c_files_of(cli_sources cli viewer train)

include(${PROJECT_SOURCE_DIR}/cmake/BranchModel.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/ReportPage.cmake)
write_report_page(${CMAKE_CURRENT_SOURCE_DIR}/viewer/page ${CMAKE_CURRENT_BINARY_DIR}/page/report_page.h)

# Routines that compiled programs call become bitcode that suits any target, kept as an array of
# bytes in the plugin. WebAssembly is the target that bends their types and arguments least.
function(add_runtime name stem target)
  set(stem ${CMAKE_CURRENT_SOURCE_DIR}/${stem})
  list(REMOVE_ITEM pass_sources ${stem}.c)
  set(pass_sources ${pass_sources} PARENT_SCOPE)
  add_custom_command(OUTPUT ${name}.inc DEPENDS ${stem}.c ${stem}.h VERBATIM
                     COMMAND ${LLVM_BIN}/clang --target=${target} -ffreestanding -O2 -Wall -Wextra
                             -Werror -fvisibility=default -c -emit-llvm ${stem}.c -o ${name}.bc
                     COMMAND ${CMAKE_COMMAND} -DINPUT=${name}.bc -DOUTPUT=${name}.inc
                             -P ${PROJECT_SOURCE_DIR}/cmake/BytesOf.cmake)
  add_custom_target(${name} DEPENDS ${name}.inc)
endfunction()
add_runtime(precision_kernels precision/runtime/kernels wasm32)
add_runtime(precision_checks precision/runtime/checks wasm32)
add_runtime(precision_recorder precision/runtime/recorder wasm32)
add_runtime(check_shadow directive/check/runtime/shadow wasm64)

# The C++ is slow to compile, so both variants below share one copy of it.
file(GLOB bridge_sources CONFIGURE_DEPENDS bridge/*.cpp)
add_library(weft_bridge STATIC ${bridge_sources})
target_link_libraries(weft_bridge PUBLIC weft_flags llvm_library)
add_library(passes_entry OBJECT plugin/passes.cpp)
target_link_libraries(passes_entry PUBLIC weft_flags llvm_library)
file(GLOB clang_sources CONFIGURE_DEPENDS bridge/clang/*.cpp)
add_library(front_entry OBJECT plugin/front.cpp ${clang_sources})
target_link_libraries(front_entry PUBLIC weft_flags clang_library)

# The first name under which CMake looks for the scanner of C++ modules. LLVM's packages leave it free.
set(scanner clang-scan-deps-${WEFT_LLVM_MAJOR}.1)

# Builds the whole product into `tree`/bin and `tree`/lib/weft, with `suffix` on each target's name.
function(add_variant suffix tree flags)
  add_library(weft_base${suffix} STATIC ${base_sources})
  target_link_libraries(weft_base${suffix} PUBLIC ${flags} embedded_model jansson unistring m
                        ${CMAKE_DL_LIBS})

  add_library(weft_passes${suffix} STATIC ${pass_sources})
  target_link_libraries(weft_passes${suffix} PUBLIC weft_base${suffix} weft_bridge isl_library)
  target_include_directories(weft_passes${suffix} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(weft_passes${suffix} precision_kernels precision_checks precision_recorder check_shadow)

  add_library(passes_plugin${suffix} MODULE)
  target_link_libraries(passes_plugin${suffix} PRIVATE passes_entry weft_passes${suffix})
  set_target_properties(passes_plugin${suffix} PROPERTIES OUTPUT_NAME weft-passes PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${tree}/lib/weft)

  # It needs clang's symbols, which opt and lld lack, so it is a shared object of its own.
  add_library(front_plugin${suffix} MODULE)
  target_link_libraries(front_plugin${suffix} PRIVATE front_entry weft_passes${suffix})
  set_target_properties(front_plugin${suffix} PROPERTIES OUTPUT_NAME weft-front PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${tree}/lib/weft)

  add_executable(weftcc${suffix} ${driver_sources})
  target_link_libraries(weftcc${suffix} PRIVATE weft_base${suffix})
  set_target_properties(weftcc${suffix} PROPERTIES OUTPUT_NAME weftcc
                        RUNTIME_OUTPUT_DIRECTORY ${tree}/bin)
  add_custom_command(TARGET weftcc${suffix} POST_BUILD VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E create_symlink weftcc ${tree}/bin/weftc++
                     COMMAND ${CMAKE_COMMAND} -E create_symlink weftcc ${tree}/bin/weftfc
                     COMMAND ${CMAKE_COMMAND} -E create_symlink weftcc ${tree}/bin/${scanner})

  # Debian's flang does not look for this header where it is. Its own folder cannot be searched
  # instead, as the modules there would then no longer be intrinsic.
  get_filename_component(llvm_prefix ${LLVM_BIN} DIRECTORY)
  file(CONFIGURE OUTPUT ${tree}/lib/weft/fortran/omp_lib.h
       CONTENT "      include '${llvm_prefix}/include/flang/omp_lib.h'\n")

  add_executable(weft${suffix} ${cli_sources})
  target_link_libraries(weft${suffix} PRIVATE weft_base${suffix} onnx_schema xgboost csv elf dw z)
  target_include_directories(weft${suffix} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page)
  set_target_properties(weft${suffix} PROPERTIES OUTPUT_NAME weft
                        RUNTIME_OUTPUT_DIRECTORY ${tree}/bin)
endfunction()

add_variant("" ${PROJECT_BINARY_DIR} weft_flags)
install(TARGETS weftcc weft RUNTIME DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/bin/weftc++ ${PROJECT_BINARY_DIR}/bin/weftfc
              ${PROJECT_BINARY_DIR}/bin/${scanner} DESTINATION bin)
install(TARGETS passes_plugin front_plugin LIBRARY DESTINATION lib/weft)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft/fortran DESTINATION lib/weft)

# The variant that the tests also run: under ASan and UBSan, and with internal checks made fatal.
option(WEFT_CHECKED "Also build the checked variant, in checked/" OFF)
if(WEFT_CHECKED)
  execute_process(COMMAND ${CMAKE_C_COMPILER}
                          -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                  OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  get_filename_component(asan_folder ${asan_runtime} DIRECTORY)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_library(checked_flags INTERFACE)
  target_link_libraries(checked_flags INTERFACE weft_flags)
  target_compile_options(checked_flags INTERFACE ${sanitize} -O1 -g)
  target_compile_definitions(checked_flags INTERFACE WEFT_CHECKED
                             WEFT_ASAN_RUNTIME="${asan_runtime}")
  target_link_options(checked_flags INTERFACE ${sanitize} -shared-libsan
                      LINKER:-rpath,${asan_folder})
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  add_variant(_checked ${PROJECT_BINARY_DIR}/checked checked_flags)
endif()
