# The libraries, their headers, a CMake package and a pkg-config file.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tfold)

install(TARGETS tfold EXPORT tfold-shared)
install(TARGETS tfold_static EXPORT tfold-static)
install(EXPORT tfold-shared NAMESPACE tfold:: DESTINATION ${package_dir})
install(EXPORT tfold-static NAMESPACE tfold:: DESTINATION ${package_dir})
install(FILES include/tfold/tfold.h include/tfold/tfold_operator.h
              include/tfold/tfold_operator_blocks.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tfold)
if(TFOLD_WITH_OPENCL)
  install(FILES include/tfold/tfold_ocl.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tfold)
endif()
install(FILES cmake/tfold_add_operator.cmake cmake/operator_blocks.c DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

configure_file(cmake/tfold-config.cmake.in tfold-config.cmake @ONLY)
write_basic_package_version_file(tfold-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tfold-config.cmake
              ${PROJECT_BINARY_DIR}/tfold-config-version.cmake DESTINATION ${package_dir})

# Paths relative to the file itself keep it right under `cmake --install --prefix`.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tfold.pc.in tfold.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tfold.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
