# The suites on embedding, which join tfold-tests, and two programs of their own.
file(GLOB sources CONFIGURE_DEPENDS *.c)
if(TFOLD_WITH_OPENCL)
  target_link_libraries(tfold-tests PRIVATE OpenCL::OpenCL)
else()
  list(FILTER sources EXCLUDE REGEX "/ocl_[a-z_]*\\.c$")
endif()
target_sources(tfold-tests PRIVATE ${sources})
string(LENGTH "${TFOLD_SANITIZE}" sanitized)
target_compile_definitions(tfold-tests PRIVATE TESTS_ARE_SANITIZED=$<BOOL:${sanitized}>)
foreach(function malloc calloc realloc posix_memalign free)
  target_link_options(tfold-tests PRIVATE LINKER:--wrap=${function})
endforeach()

add_executable(tfold-create-time programs/create_time.c sizes.c ../support/fixture.c)
target_link_libraries(tfold-create-time PRIVATE tfold_test_libraries)
add_executable(tfold-reload programs/reload.c)
target_include_directories(tfold-reload PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tfold-reload PRIVATE tfold_warnings Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(tfold-create-time tfold-reload PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(suites stress fault_sweeps blobs verbose host_state)
tfold_add_suites(cpu SUITES ${suites} ENVIRONMENT ${cpu})
tfold_add_test(cpu_reload COMMAND tfold-reload $<TARGET_FILE:tfold>)
# A sanitizer's address space does not fit under the cap.
if(NOT TFOLD_SANITIZE)
  tfold_add_test(cpu_driver_limits
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_limits.py
    ENVIRONMENT ${cpu} PYTHONPATH=${driver_tests} OCL_ICD_VENDORS=/nonexistent TFOLD_NUM_THREADS=1
                OMP_NUM_THREADS=1)
endif()
if(TFOLD_WITH_OPENCL)
  tfold_add_suites(ocl SUITES ${suites} blob_processes interop in_place changing_shapes
                   ENVIRONMENT ${opencl} ${unoptimised} TFOLD_TEST_CALLS=4000)
endif()
