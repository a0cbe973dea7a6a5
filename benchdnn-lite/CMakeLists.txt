add_library(benchdnn_core STATIC
  src/base/number.c
  src/base/parallel.c
  src/base/problem.c
  src/base/report.c
  src/base/text.c
  src/base/walk.c
  src/cli/ranking.c
  src/cli/result.c
  src/cli/run_options.c
  src/cli/runner.c
  src/cli/script.c
  src/data/fill.c
  src/data/indices.c
  src/data/npy_read.c
  src/data/npy_write.c
  src/data/pattern.c
  src/harness/case.c
  src/harness/check.c
  src/harness/describe.c
  src/harness/tensor.c
  src/reference/expect.c
  src/reference/finalize.c
  src/reference/fold.c
  src/reference/landings.c
  src/reference/post_ops.c
  src/reference/reduction.c
  src/reference/scatter.c
  src/sweep/dice.c
  src/sweep/typical.c
  src/sweep/wide.c
  src/syntax/files.c
  src/syntax/options.c
  src/syntax/post_ops.c
  src/syntax/settings.c
  src/syntax/shapes.c
  src/syntax/words.c
  src/timing/clock.c
  src/timing/floor_cpu.c
  src/timing/timing.c)
target_include_directories(benchdnn_core PUBLIC include PRIVATE src)
target_compile_definitions(benchdnn_core PRIVATE _DEFAULT_SOURCE)
target_link_libraries(benchdnn_core PUBLIC tfold PRIVATE tfold_warnings m)

if(TFOLD_WITH_OPENCL)
  target_sources(benchdnn_core PRIVATE src/timing/floor_ocl.c)
  target_compile_definitions(benchdnn_core PRIVATE BD_WITH_OPENCL)
  target_link_libraries(benchdnn_core PRIVATE OpenCL::OpenCL)
endif()
if(TFOLD_WITH_OPENMP)
  target_link_libraries(benchdnn_core PRIVATE OpenMP::OpenMP_C)
endif()

add_executable(benchdnn-lite src/cli/main.c)
target_include_directories(benchdnn-lite PRIVATE src)
target_link_libraries(benchdnn-lite PRIVATE benchdnn_core tfold_warnings)
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
# At the top of the build tree, the name is taken by this folder.
set_target_properties(benchdnn-lite PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
  INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS benchdnn-lite)
