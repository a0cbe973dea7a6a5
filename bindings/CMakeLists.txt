# A wheel holds the install component "python": the extension, the provider and one libtfold.
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_RPATH $ORIGIN)

find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_c_api.h HINTS $ENV{CONDA_PREFIX}/include
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
if(ONNXRUNTIME_INCLUDE_DIR)
  file(STRINGS ${ONNXRUNTIME_INCLUDE_DIR}/onnxruntime_c_api.h line REGEX "^#define ORT_API_VERSION")
  string(REGEX MATCH "[0-9]+" ort_api_version "${line}")
endif()

add_library(tfold_call OBJECT common/call.c)
set_target_properties(tfold_call PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tfold_call PUBLIC common)
target_link_libraries(tfold_call PUBLIC tfold tfold_warnings)

if(ort_api_version GREATER_EQUAL 24)
  file(GLOB provider_sources CONFIGURE_DEPENDS onnxruntime/*.c)
  add_library(tfold_onnxruntime MODULE ${provider_sources})
  target_include_directories(tfold_onnxruntime SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
  target_link_libraries(tfold_onnxruntime PRIVATE tfold_call Threads::Threads)
  install(TARGETS tfold_onnxruntime DESTINATION ${CMAKE_INSTALL_LIBDIR})
elseif(TFOLD_BUILD_ONNXRUNTIME)
  message(FATAL_ERROR "Set ONNXRUNTIME_INCLUDE_DIR to the headers of ONNX Runtime 1.24 or later")
else()
  message(WARNING "Without the headers of ONNX Runtime 1.24 or later, the provider is left out")
endif()

if(TFOLD_BUILD_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  # pyproject.toml brings the header in the package apache-tvm-ffi.
  find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h PATH_SUFFIXES tvm_ffi/include REQUIRED)
  file(GLOB extension_sources CONFIGURE_DEPENDS python/src/*.c)
  add_library(tfold_python MODULE ${extension_sources})
  set_target_properties(tfold_python PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so)
  target_compile_definitions(tfold_python PRIVATE Py_LIMITED_API=0x030B0000)
  target_include_directories(tfold_python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
  target_link_libraries(tfold_python PRIVATE tfold_call Python::Module)

  set(into_wheel DESTINATION tfold COMPONENT python EXCLUDE_FROM_ALL)
  install(TARGETS tfold_python ${into_wheel})
  # A wheel cannot hold symbolic links.
  install(PROGRAMS $<TARGET_FILE:tfold> RENAME $<TARGET_SONAME_FILE_NAME:tfold> ${into_wheel})
  if(TARGET tfold_onnxruntime)
    install(TARGETS tfold_onnxruntime ${into_wheel})
  endif()
endif()
