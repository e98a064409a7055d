# The layer, and the two libraries that put it under a loader that ignores layers.
set(layer_dir ${CMAKE_INSTALL_LIBDIR}/ndfit)

add_library(ndfit_layer SHARED layer/entry_points.cpp)
target_link_libraries(ndfit_layer PRIVATE ndfit_core ndfit_runtime ndfit_hooks Threads::Threads
                                          ${CMAKE_DL_LIBS})
target_link_options(ndfit_layer PRIVATE LINKER:-z,nodelete LINKER:-z,now LINKER:-Bsymbolic
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map)

# The functions of OpenCL 3.0's dispatch table, less Direct3D's. Later ones have no type there.
file(STRINGS ${OpenCL_INCLUDE_DIR}/CL/cl_icd.h members REGEX "[ *]cl[A-Z][A-Za-z0-9]+;")
string(REGEX MATCHALL "cl[A-Z][A-Za-z0-9]+" functions "${members}")
list(FILTER functions EXCLUDE REGEX "D3D|DX9")
list(REMOVE_DUPLICATES functions)
string(REGEX REPLACE "(clSetContextDestructorCallback);.*" "\\1" functions "${functions}")
list(TRANSFORM functions REPLACE ".+" "NDFIT_FUNCTION(\\0)\n")
string(JOIN "" functions ${functions})
file(CONFIGURE OUTPUT functions.inc CONTENT "${functions}")

add_library(ndfit_adapter SHARED adapter/adapter.cpp adapter/hidden_loader.cpp)
target_include_directories(ndfit_adapter PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(ndfit_adapter SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_options(ndfit_adapter PRIVATE -Wno-deprecated-declarations)
# adapter/hidden_loader.cpp says what the RUNPATH is for.
target_link_options(ndfit_adapter PRIVATE LINKER:-z,nodelete LINKER:-soname,libOpenCL.so.1
                    LINKER:--enable-new-dtags,-rpath,/.
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/adapter/versions.map)
set_target_properties(ndfit_adapter PROPERTIES NO_SONAME ON SKIP_BUILD_RPATH ON INSTALL_RPATH "")

add_library(ndfit_audit MODULE adapter/audit.cpp)

# These two are loaded while a program starts. No sanitizer's runtime may be there yet, and the
# system's C++ library must not get in ahead of one that the program ships.
foreach(target ndfit_adapter ndfit_audit)
  target_include_directories(${target} PRIVATE .)
  target_compile_options(${target} PRIVATE -fno-sanitize=all -fno-exceptions
                                           -fno-threadsafe-statics -U_GLIBCXX_ASSERTIONS)
  target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:--as-needed)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

set_target_properties(ndfit_layer ndfit_adapter ndfit_audit PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${layer_dir})
install(TARGETS ndfit_layer ndfit_adapter ndfit_audit DESTINATION ${layer_dir})

# Where a loader needs the adapter, `ndfit run` puts this folder on LD_LIBRARY_PATH.
set(links ${PROJECT_BINARY_DIR}/${layer_dir}/as-loader)
file(MAKE_DIRECTORY ${links})
foreach(name libOpenCL.so libOpenCL.so.1)
  file(CREATE_LINK ../libndfit_adapter.so ${links}/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${links} DESTINATION ${layer_dir})
