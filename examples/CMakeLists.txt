# Builds NAME.c, and tests that all its output matches the regular expression.
function(tfold_add_example name output)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE tfold tfold_warnings)
  add_test(NAME example_${name} COMMAND ${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()

tfold_add_example(first_sum "6 15")
tfold_add_example(graph_aggregation "mean: .3 30. .0 0. .4 30.\nmax: .4 40. .0 0. .8 50.")
