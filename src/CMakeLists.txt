include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
ndfit_embed_kernels(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)

# One object library for each set of folders that a program may want without the rest.
function(ndfit_add_part name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "layer/entry_points")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
  if(name STREQUAL ndfit_core)
    target_precompile_headers(${name} PRIVATE ${standard_headers})
  else()
    target_precompile_headers(${name} REUSE_FROM ndfit_core)
    target_include_directories(${name} SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
    target_link_libraries(${name} PRIVATE nlohmann_json::nlohmann_json)
  endif()
endfunction()

# No OpenCL, clock, file or environment.
ndfit_add_part(ndfit_core model model/* planner source source/* source/*/* twin)
target_sources(ndfit_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_include_directories(ndfit_core SYSTEM PRIVATE ${SPIRV_HEADERS_DIR})
# Calls OpenCL only through a table.
ndfit_add_part(ndfit_runtime runtime store twin/runtime ${system_folder})
ndfit_add_part(ndfit_api api)
set(objects $<TARGET_OBJECTS:ndfit_core> $<TARGET_OBJECTS:ndfit_runtime> $<TARGET_OBJECTS:ndfit_api>)

if(NDFIT_SHARED)
  add_library(ndfit SHARED ${objects})
  target_link_options(ndfit PRIVATE ${shared_link_options})
  set_property(TARGET ndfit_core ndfit_runtime ndfit_api APPEND
               PROPERTY COMPILE_DEFINITIONS $<$<PLATFORM_ID:Windows>:NDFIT_BUILDING_DLL>)
else()
  add_library(ndfit STATIC ${objects})
  foreach(library IN LISTS runtime_libraries)
    target_link_libraries(ndfit INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  endforeach()
endif()
add_library(ndfit::ndfit ALIAS ndfit)
set_target_properties(ndfit PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(ndfit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ndfit PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(NOT NDFIT_TOOLS)
  return()
endif()

ndfit_add_part(ndfit_hooks layer ledger tuning)
ndfit_add_part(ndfit_host host)
include(${PROJECT_SOURCE_DIR}/cmake/layer.cmake)

# Everything, with its private headers, for the command and the tests.
add_library(ndfit_internal STATIC ${objects} $<TARGET_OBJECTS:ndfit_hooks>
                                  $<TARGET_OBJECTS:ndfit_host>)
target_include_directories(ndfit_internal PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ndfit_internal PUBLIC OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
