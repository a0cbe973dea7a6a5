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

# The examples below check their own results, and take the engine as their argument.
function(tfold_add_checking_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE tfold tfold_warnings m)
endfunction()

# tfold_add_operator_example(NAME OPERATOR description...)
function(tfold_add_operator_example name operator)
  tfold_add_checking_example(${name})
  tfold_add_operator(${name} NAME ${operator} SOURCE operators/${operator}.h ${ARGN})
  tfold_add_test(example_${name} COMMAND ${name})
  if(TFOLD_WITH_OPENCL)
    tfold_add_test(example_${name}_ocl COMMAND ${name} ${TFOLD_TEST_OPENCL_ENGINE}
                   ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/pocl-cache)
    if(NOT "$ENV{CI}" STREQUAL true)
      set_tests_properties(example_${name}_ocl PROPERTIES SKIP_REGULAR_EXPRESSION "no OpenCL")
    endif()
  endif()
endfunction()

tfold_add_operator_example(bounding_box box INPUTS f32 f32 MAP)
tfold_add_operator_example(mean_squared_error squared_error INPUTS f32 f32 MAP VALUE f32)
tfold_add_operator_example(integral strip MAP PARAMS VALUE f32)

# MPI's libraries keep memory that a leak check would report.
if(NOT TFOLD_SANITIZE)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  tfold_add_checking_example(mpi_shards)
  target_link_libraries(mpi_shards PRIVATE MPI::MPI_C)
  foreach(ranks 2 3)
    # The ranks share one machine, so Open MPI needs no network.
    tfold_add_test(example_mpi_shards_${ranks}
      COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
              $<TARGET_FILE:mpi_shards>
      ENVIRONMENT OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader)
    # Open MPI declines these cases unless MPIEXEC_PREFLAGS allows them.
    if(NOT CMAKE_REQUIRE_FIND_PACKAGE_MPI)
      set_tests_properties(example_mpi_shards_${ranks} PROPERTIES
                           SKIP_REGULAR_EXPRESSION "run as root;not enough slots")
    endif()
  endforeach()
endif()
