# What branch prediction and training need: the embedded model, ONNX Runtime and the ONNX schema.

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

include(${CMAKE_CURRENT_LIST_DIR}/OnnxRuntime.cmake)

find_program(PROTOC_C protoc-c REQUIRED)
find_path(ONNX_SCHEMA_FOLDER onnx.proto PATH_SUFFIXES onnx REQUIRED)
add_custom_command(OUTPUT onnx.pb-c.c onnx.pb-c.h VERBATIM
                   COMMAND ${PROTOC_C} --c_out=. -I${ONNX_SCHEMA_FOLDER} onnx.proto)
add_library(onnx_schema STATIC ${CMAKE_CURRENT_BINARY_DIR}/onnx.pb-c.c)
target_include_directories(onnx_schema SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(onnx_schema PUBLIC protobuf-c)
