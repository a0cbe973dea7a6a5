if(NOT TFOLD_WITH_OPENCL)
  tfold_add_part(tfold_gpu absent.c)
  return()
endif()

set(root ${PROJECT_SOURCE_DIR}/src)
file(GLOB texts CONFIGURE_DEPENDS RELATIVE ${root} ${root}/algebra/* ${root}/gpu/kernels/*.cl)
list(FILTER texts EXCLUDE REGEX target_host)
list(TRANSFORM texts PREPEND ${root}/ OUTPUT_VARIABLE text_paths)
add_custom_command(
  OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${texts}" -DOUTPUT=embedded.c -P
          ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${text_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c runtime/*.c ${root}/jit/*.c)
list(FILTER sources EXCLUDE REGEX "/absent\\.c$")
tfold_add_part(tfold_gpu ${sources} ${root}/api/ocl.c ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
# The loader is opened at run time, so only its headers are needed here.
target_include_directories(tfold_gpu SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
