# The tests of a Windows build. `./dev windows` runs them under Wine.
if(NOT MINGW OR NOT NDFIT_SHARED)
  message(FATAL_ERROR "The tests for Windows need MinGW and NDFIT_SHARED")
endif()
find_path(BOOST_INCLUDE_DIR boost/test/included/unit_test.hpp REQUIRED)

add_executable(windows_tests main.cpp driver_spy.cpp headers.cpp system_test.cpp
               ../device/differential_test.cpp ../device/tuned_test.cpp ../support/sly_kernels.cpp
               ../compat/frozen_layout.cpp
               ${PROJECT_SOURCE_DIR}/src/host/session.cpp ${PROJECT_SOURCE_DIR}/src/api/loader.cpp)
target_include_directories(windows_tests PRIVATE ..)
target_include_directories(windows_tests SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
# Launches go through the DLL. The other two give the tests what it does not export.
target_link_libraries(windows_tests PRIVATE ndfit ndfit_core ndfit_runtime Threads::Threads)

set(stack_bytes 1048576)  # MSVC's default, which is half of MinGW's.
target_link_options(windows_tests PRIVATE LINKER:--stack,${stack_bytes})
target_compile_definitions(windows_tests PRIVATE BOOST_ALL_NO_LIB NDFIT_TEST_STACK_BYTES=${stack_bytes}U
                           NDFIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(windows_tests PRIVATE -O0)  # It would take longer to optimize than to run.
add_test(NAME windows COMMAND windows_tests)
