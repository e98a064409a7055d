include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ndfit)
install(TARGETS ndfit EXPORT ndfit-targets)
install(DIRECTORY include/ndfit TYPE INCLUDE)
install(DIRECTORY templates DESTINATION ${CMAKE_INSTALL_DATADIR}/ndfit)
if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs samples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
endif()

install(EXPORT ndfit-targets NAMESPACE ndfit:: DESTINATION ${package_dir})
configure_file(cmake/ndfit-config.cmake.in ndfit-config.cmake @ONLY)
write_basic_package_version_file(ndfit-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ndfit-config.cmake
              ${PROJECT_BINARY_DIR}/ndfit-config-version.cmake DESTINATION ${package_dir})

# Paths are relative to the file itself, so that the prefix can be moved.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(NOT NDFIT_SHARED)
  foreach(library IN LISTS runtime_libraries)
    string(APPEND pc_static_libs " -l${library}")
  endforeach()
endif()
configure_file(cmake/ndfit.pc.in ndfit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ndfit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
