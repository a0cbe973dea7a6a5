# The suites on own operators and partial results, which join tfold-tests, and a benchmark.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(tfold-tests PRIVATE ${sources})

function(tfold_add_test_operator name)
  tfold_add_operator(tfold-tests NAME ${name} SOURCE texts/${name}.h ${ARGN})
endfunction()
tfold_add_test_operator(blend INPUTS f32 s8 s64 s16 MAP FINALIZE PARAMS)
tfold_add_test_operator(histogram INPUTS s32 MAP)
tfold_add_test_operator(masked_product INPUTS f32 f32 s32 MAP VALUE f32)
tfold_add_test_operator(ramp MAP PARAMS)
tfold_add_test_operator(shifted_sum INPUTS s32)
tfold_add_test_operator(span INPUTS f32 s32 MAP PARAMS)
tfold_add_test_operator(tally INPUTS s32 MAP FINALIZE PARAMS)
tfold_add_operator(tfold-tests NAME sum SOURCE programs/sum.h INPUTS f32)

add_executable(tfold-operator-time programs/operator_time.c)
tfold_add_operator(tfold-operator-time NAME sum SOURCE programs/sum.h INPUTS f32)
tfold_add_operator(tfold-operator-time NAME product SOURCE programs/product.h INPUTS f32 f32 MAP
                   VALUE f32)
target_include_directories(tfold-operator-time PRIVATE ${PROJECT_SOURCE_DIR}/examples
                                                       ${PROJECT_SOURCE_DIR}/benchdnn-lite/src)
target_link_libraries(tfold-operator-time PRIVATE benchdnn_core tfold_warnings m)
set_target_properties(tfold-operator-time PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(suites own_reductions own_scatters fused_passes partial_results bad_operators)
tfold_add_suites(cpu SUITES ${suites} ENVIRONMENT ${cpu} TFOLD_TEST_PROBLEMS=600)
if(TFOLD_WITH_OPENCL)
  tfold_add_suites(ocl SUITES ${suites} operator_texts
                   ENVIRONMENT ${opencl} ${unoptimised} TFOLD_TEST_PROBLEMS=10)
endif()
