# A libFuzzer program for each parser, in checked/fuzz/. See docs/fuzzing.md.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB parsers CONFIGURE_DEPENDS ${src}/support/*.c ${src}/options/*.c ${src}/formats/*.c
     ${src}/viewer/*.c)
file(GLOB_RECURSE driver CONFIGURE_DEPENDS ${src}/driver/*.c)

# The parsers once more, with coverage counters. What else they call comes from the checked variant.
add_library(fuzzed STATIC ${parsers} ${driver} ${src}/directive/front/pragmas.c
            ${src}/precision/numbers/annotation.c ${src}/precision/profile/range_file.c
            ${src}/plan/variant_names.c ${src}/plan/read.c ${src}/plan/validate.c
            ${src}/train/examples.c)
target_compile_options(fuzzed PUBLIC -fsanitize=fuzzer-no-link)
target_include_directories(fuzzed PRIVATE ${PROJECT_BINARY_DIR}/src/page)
target_link_libraries(fuzzed PUBLIC weft_passes_checked csv elf dw z)

foreach(name main exit execv posix_spawn waitpid setenv memfd_create chdir arena_new arena_free)
  set_property(SOURCE ${driver} APPEND PROPERTY COMPILE_DEFINITIONS ${name}=driver_${name})
endforeach()

foreach(target flags pragmas annotations ranges reports embedded samples dumps variants plans models)
  add_executable(fuzz_${target} ${target}.c fuzz.c)
  # As a shared library, ASan would have to be loaded before libFuzzer's libstdc++.
  target_link_libraries(fuzz_${target} PRIVATE fuzzed -fsanitize=fuzzer -static-libsan)
  set_target_properties(fuzz_${target} PROPERTIES OUTPUT_NAME ${target}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/checked/fuzz)
endforeach()
# The driver looks for its plugins.
add_dependencies(fuzz_flags passes_plugin_checked front_plugin_checked)
