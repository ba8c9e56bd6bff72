# What branch prediction and training need: the embedded model, ONNX Runtime and the ONNX schema.

# Without ONNX Runtime all else still builds. ./dev installs one in build/onnxruntime.
set(private_runtime ${PROJECT_SOURCE_DIR}/build/onnxruntime)
find_library(ONNXRUNTIME_LIBRARY onnxruntime PATHS ${private_runtime}/lib)
find_path(ONNXRUNTIME_HEADERS onnxruntime_c_api.h PATHS ${private_runtime}/include
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)

set(model ${PROJECT_SOURCE_DIR}/models/branches.onnx)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model})
file(READ ${model} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(CONFIGURE OUTPUT embedded_model.c @ONLY CONTENT [[
#include <stddef.h>
const unsigned char embedded_model[] = "@bytes@";
const size_t embedded_model_size = sizeof embedded_model - 1;
]])
add_library(embedded_model STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded_model.c)
target_include_directories(embedded_model SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/model)

if(ONNXRUNTIME_LIBRARY AND ONNXRUNTIME_HEADERS)
  file(REAL_PATH ${ONNXRUNTIME_LIBRARY} runtime)
  file(CONFIGURE OUTPUT model/onnx_runtime.h @ONLY CONTENT [[
#define WEFT_ONNXRUNTIME "@runtime@"
#include "@ONNXRUNTIME_HEADERS@/onnxruntime_c_api.h"
]])
  # An installed Weft must outlive the build folder.
  cmake_path(IS_PREFIX private_runtime ${ONNXRUNTIME_LIBRARY} is_private)
  if(is_private)
    install(FILES ${runtime} DESTINATION lib/weft RENAME libonnxruntime.so)
  endif()
else()
  file(CONFIGURE OUTPUT model/onnx_runtime.h CONTENT "")
  message(STATUS "ONNX Runtime was not found, so -fprofile-ml-use will only warn")
endif()

find_program(PROTOC_C protoc-c REQUIRED)
find_path(ONNX_SCHEMA_FOLDER onnx.proto PATH_SUFFIXES onnx REQUIRED)
add_custom_command(OUTPUT onnx.pb-c.c onnx.pb-c.h VERBATIM
                   COMMAND ${PROTOC_C} --c_out=. -I${ONNX_SCHEMA_FOLDER} onnx.proto)
add_library(onnx_schema STATIC ${CMAKE_CURRENT_BINARY_DIR}/onnx.pb-c.c)
target_include_directories(onnx_schema SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(onnx_schema PUBLIC protobuf-c)
