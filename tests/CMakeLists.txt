set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.70 CONFIG REQUIRED COMPONENTS unit_test_framework)

# Tests would take longer to optimize than to run. With -fPIC the programs are compiled like
# test_support, whose precompiled headers they use.
add_compile_options(-O0 -fPIC)

add_library(test_support OBJECT support/main.cpp support/sly_kernels.cpp support/fake_driver.cpp)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_include_directories(test_support SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(test_support PUBLIC NDFIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(NDFIT_SANITIZE)
  target_compile_definitions(test_support PUBLIC NDFIT_TEST_SANITIZED)
endif()
target_link_libraries(test_support PUBLIC Boost::unit_test_framework)
target_precompile_headers(test_support PRIVATE ${standard_headers} <boost/test/unit_test.hpp>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# A test program from the tests in FOLDERS, and from FILES.
function(ndfit_add_test_program name)
  cmake_parse_arguments(arg "" "" "FOLDERS;FILES;LINK" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND /*_test.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS} ${arg_FILES})
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_precompile_headers(${name} REUSE_FROM test_support)
  target_link_libraries(${name} PRIVATE test_support ${arg_LINK})
endfunction()

# A test that skips a case notes that in a file, which is shown and checked when CTest ends.
set(skips ${CMAKE_CURRENT_BINARY_DIR}/skips.txt)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake CONTENT [[
set(CTEST_CUSTOM_PRE_TEST "\"${CMAKE_COMMAND}\" -E rm -f \"${skips}\"")
set(CTEST_CUSTOM_POST_TEST "\"${CMAKE_CURRENT_SOURCE_DIR}/support/check_skips.sh\" \"${skips}\"")
]])

# A test that neither reads nor changes the user's tuned results and caches.
function(ndfit_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "Every case was skipped")
  set(own ${CMAKE_CURRENT_BINARY_DIR})
  set_property(TEST ${name} PROPERTY ENVIRONMENT NDFIT_STORE=${own}/store XDG_CACHE_HOME=${own}/cache
               "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:$ENV{PATH}" PYTHONDONTWRITEBYTECODE=1
               NDFIT_TEST_SKIPS=${skips})
endfunction()

# With no OpenCL linked: PoCL would hide a division by zero.
ndfit_add_test_program(core_tests FOLDERS model planner source LINK ndfit_core)
ndfit_add_test(core core_tests)

find_file(CUDA_OCCUPANCY_H cuda_occupancy.h PATHS /usr/local/cuda/include)
if(CUDA_OCCUPANCY_H)
  cmake_path(GET CUDA_OCCUPANCY_H PARENT_PATH cuda_include)
  set_source_files_properties(model/figures_test.cpp PROPERTIES
                              COMPILE_OPTIONS "-idirafter;${cuda_include};-DNDFIT_HAS_CUDA")
endif()

ndfit_add_test_program(tool_tests FOLDERS analyzer store tuning LINK ndfit_analyzer)
ndfit_add_test(tools tool_tests)

ndfit_add_test_program(fake_driver_tests FOLDERS api layer LINK ndfit_internal)
target_link_options(fake_driver_tests PRIVATE LINKER:--wrap=_Znwm)
ndfit_add_test(fake_driver fake_driver_tests)

ndfit_add_test_program(runtime_tests FOLDERS runtime LINK ndfit_internal)
ndfit_add_test(runtime runtime_tests)

ndfit_add_test_program(device_tests FOLDERS device LINK ndfit ndfit_internal)
ndfit_add_test(device device_tests)
ndfit_add_test(null_rule ${CMAKE_COMMAND} -E env POCL_WORK_GROUP_SPECIALIZATION=0
               $<TARGET_FILE:device_tests> --run_test=the_predicted_null* --log_level=message)

# The same tests through the layer: with OpenCL's own calls under `ndfit run`, and then with the
# library's under the layer alone.
ndfit_add_test_program(layer_tests FOLDERS device device/layer LINK ndfit ndfit_internal)
target_compile_definitions(layer_tests PRIVATE NDFIT_TEST_LAYER)
set(with_layer ${CMAKE_COMMAND} -E env OPENCL_LAYERS=$<TARGET_FILE:ndfit_layer>)
ndfit_add_test(layer ndfit_command run -- $<TARGET_FILE:layer_tests>)
ndfit_add_test(layer_and_library ${with_layer} $<TARGET_FILE:device_tests>)

foreach(app IN ITEMS plain_app busy_app)
  add_executable(${app} command/${app}.cpp)
  target_link_libraries(${app} PRIVATE ndfit_internal)
endforeach()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS command/*_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM module)
  ndfit_add_test(${module} ${Python3_EXECUTABLE} -m support ${module})
  set_tests_properties(${module} PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/command)
  set_property(TEST ${module} APPEND PROPERTY ENVIRONMENT NDFIT_TEST_LAYER=$<TARGET_FILE:ndfit_layer>
               NDFIT_TEST_LIBRARY=$<TARGET_FILE:ndfit>)
endforeach()

ndfit_add_test(oclgrind ${CMAKE_CURRENT_SOURCE_DIR}/device/oclgrind.sh $<TARGET_FILE:device_tests>
               templates)

get_directory_property(lessons DIRECTORY ../samples BUILDSYSTEM_TARGETS)
list(FILTER lessons INCLUDE REGEX "^[0-9]")
foreach(lesson IN LISTS lessons)
  ndfit_add_test(sample_${lesson} ${lesson})
endforeach()

# Each public header compiles alone.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/ndfit/*.h*)
add_library(headers_alone OBJECT ${headers})
set_source_files_properties(${headers} PROPERTIES LANGUAGE CXX)
target_link_libraries(headers_alone PRIVATE ndfit)

# check.sh builds these as a user would. This gives clang-tidy their commands.
add_library(package_users OBJECT EXCLUDE_FROM_ALL package/user.c package/user.cpp)
target_link_libraries(package_users PRIVATE ndfit)

if(NOT NDFIT_SANITIZE)
  ndfit_add_test(package ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_BINARY_DIR})
endif()

if(NDFIT_SANITIZE MATCHES fuzzer)
  foreach(fuzzer IN ITEMS scan_fuzzer spirv_fuzzer readers_fuzzer)
    add_executable(${fuzzer} fuzz/${fuzzer}.cpp)
    target_include_directories(${fuzzer} PRIVATE .)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
  target_link_libraries(scan_fuzzer PRIVATE ndfit_core)
  target_link_libraries(spirv_fuzzer PRIVATE ndfit_core)
  target_link_libraries(readers_fuzzer PRIVATE ndfit_analyzer)
endif()

# A folder whose programs need more than the above has a list of its own.
file(GLOB own_lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER own_lists EXCLUDE REGEX "/(package|windows)/CMakeLists.txt$")
foreach(own_list IN LISTS own_lists)
  cmake_path(GET own_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# The scripts among these give the command clinfo's output, data files and C++ to read.
set_tests_properties(core tools fake_driver runtime device layer devices_test arguments_test host_source_test
                     check_test PROPERTIES LABELS sanitize)
set_property(TEST fake_driver device layer APPEND PROPERTY LABELS threads)
