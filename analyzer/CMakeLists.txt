if(NDFIT_SANITIZE)
  add_compile_options(-O0)  # To optimize it would take longer than its tests do.
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*/*.cpp)
add_library(ndfit_analyzer STATIC ${sources})
target_include_directories(ndfit_analyzer PUBLIC .)
target_link_libraries(ndfit_analyzer PUBLIC ndfit_internal fmt::fmt nlohmann_json::nlohmann_json
                                     PRIVATE muparser::muparser)
target_precompile_headers(ndfit_analyzer PRIVATE ${standard_headers} <fmt/format.h> <nlohmann/json.hpp>)
file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(ndfit_analyzer PUBLIC NDFIT_VERSION="${PROJECT_VERSION}"
                           NDFIT_BIN_TO_INCLUDE="${to_include}" NDFIT_BIN_TO_LIB="${to_lib}")

add_executable(ndfit_command main.cpp)
set_target_properties(ndfit_command PROPERTIES OUTPUT_NAME ndfit)
target_link_libraries(ndfit_command PRIVATE ndfit_analyzer CLI11::CLI11)
add_dependencies(ndfit_command ndfit_layer ndfit_adapter ndfit_audit)
install(TARGETS ndfit_command)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT ndfit.1 ndfit.bash DEPENDS ndfit_command
                     COMMAND ndfit_command --manual > ndfit.1
                     COMMAND ndfit_command --completion > ndfit.bash)
  add_custom_target(ndfit_manual ALL DEPENDS ndfit.1 ndfit.bash)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ndfit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ndfit.bash RENAME ndfit
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
