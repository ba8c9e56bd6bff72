# Finds ONNX Runtime, which Weft loads when it first needs it. Without one, all else still builds.
# One that is not the system's goes into lib/weft, so that an installed Weft depends on no other folder.
set(fetched ${PROJECT_SOURCE_DIR}/build/onnxruntime) # by ./dev
find_library(ONNXRUNTIME_LIBRARY onnxruntime PATHS ${fetched}/lib)
find_path(ONNXRUNTIME_HEADERS onnxruntime_c_api.h PATHS ${fetched}/include
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
set(ONNXRUNTIME_LICENSE "" CACHE FILEPATH "The licence to install with a copy of ONNX Runtime")

if(NOT ONNXRUNTIME_LIBRARY OR NOT ONNXRUNTIME_HEADERS)
  message(STATUS "ONNX Runtime was not found, so -fprofile-ml-use will only warn")
  file(CONFIGURE OUTPUT model/onnx_runtime.h CONTENT "")
  return()
endif()

# Joins the licences of the library and of what is linked into it. Its makers' archives have them at
# the top; conda leaves them in its cache, which may be cleaned, so an earlier result is kept.
function(gather_licenses prefix output)
  file(GLOB files ${ONNXRUNTIME_LICENSE} ${prefix}/LICENSE ${prefix}/ThirdPartyNotices.txt)
  file(GLOB records ${prefix}/conda-meta/onnxruntime*.json)
  foreach(record IN LISTS records)
    file(READ ${record} json)
    string(JSON package ERROR_VARIABLE ignored GET "${json}" extracted_package_dir)
    file(GLOB_RECURSE found ${package}/info/licenses/*)
    list(APPEND files ${found})
  endforeach()
  if(files)
    file(WRITE ${output} "The licences of ONNX Runtime, and of the libraries within it.\n")
  endif()
  foreach(file IN LISTS files)
    file(READ ${file} text)
    string(REGEX MATCH "[^/]+-src/[^/]+$|[^/]+$" title ${file})
    file(APPEND ${output} "\n==== ${title} ====\n\n${text}")
  endforeach()
endfunction()

file(REAL_PATH ${ONNXRUNTIME_LIBRARY} runtime)
cmake_path(GET ONNXRUNTIME_LIBRARY PARENT_PATH folder)
if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES AND NOT folder MATCHES "^/usr/local/lib(64)?$")
  foreach(tree ${PROJECT_BINARY_DIR} ${PROJECT_BINARY_DIR}/checked)
    file(MAKE_DIRECTORY ${tree}/lib/weft)
    file(CREATE_LINK ${runtime} ${tree}/lib/weft/libonnxruntime.so SYMBOLIC)
  endforeach()
  set(licenses ${CMAKE_CURRENT_BINARY_DIR}/LICENSE.onnxruntime)
  gather_licenses(${folder}/.. ${licenses})
  if(NOT EXISTS ${licenses})
    install(CODE [[message(FATAL_ERROR "ONNX Runtime cannot be copied without its licence: "
                                       "configure with -DONNXRUNTIME_LICENSE=FILE")]])
  endif()
  install(FILES ${licenses} DESTINATION lib/weft)
  install(FILES ${runtime} DESTINATION lib/weft RENAME libonnxruntime.so)
  set(runtime libonnxruntime.so)
endif()
file(CONFIGURE OUTPUT model/onnx_runtime.h @ONLY CONTENT [[
#define WEFT_ONNXRUNTIME "@runtime@"
#include "@ONNXRUNTIME_HEADERS@/onnxruntime_c_api.h"
]])
