# Builds NAME.c, and tests that all its output matches the regular expression.
function(tfold_add_example name output)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE tfold tfold_warnings)
  add_test(NAME example_${name} COMMAND ${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()

tfold_add_example(first_sum "6 15")
tfold_add_example(graph_aggregation "mean: .3 30. .0 0. .4 30.\nmax: .4 40. .0 0. .8 50.")
if(TFOLD_WITH_OPENCL)
  tfold_add_example(shared_queue "totals: 1 32 0 26\nbad index 9 at position 2")
  target_link_libraries(shared_queue PRIVATE OpenCL::OpenCL)
endif()
