find_program(CLANG_PROGRAM clang REQUIRED)
execute_process(COMMAND ${CLANG_PROGRAM} -print-resource-dir OUTPUT_VARIABLE clang_resources
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_path(POCL_HEADERS _kernel.h PATH_SUFFIXES share/pocl/include PATHS ${CMAKE_SYSTEM_PREFIX_PATH})
if(NOT POCL_HEADERS)
  message(STATUS "PoCL's headers are absent, so the scan is not compared with their macros")
endif()

# RDNA4 came with Clang 19.
execute_process(COMMAND ${CLANG_PROGRAM} -dumpversion OUTPUT_VARIABLE clang_version
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_program(CLANG_19_PROGRAM clang-19)
if(CLANG_19_PROGRAM)
  set(amdgpu_clang ${CLANG_19_PROGRAM})
elseif(clang_version VERSION_GREATER_EQUAL 19)
  set(amdgpu_clang ${CLANG_PROGRAM})
else()
  message(STATUS "Clang 19 is absent, so AMD's occupancy is not compared with its figures")
endif()

ndfit_add_test_program(oracle_tests LINK ndfit_core
                       FILES oracle_test.cpp headers_test.cpp amdgpu_test.cpp generator.cpp clang_ir.cpp)
target_compile_definitions(oracle_tests PRIVATE NDFIT_CLANG="${CLANG_PROGRAM}"
                                                NDFIT_CLANG_RESOURCES="${clang_resources}"
                                                NDFIT_AMDGPU_CLANG="${amdgpu_clang}"
                                                NDFIT_POCL_HEADERS="${POCL_HEADERS}")
ndfit_add_test(oracle oracle_tests --log_level=message)

ndfit_add_test_program(driver_oracle_tests FILES driver_test.cpp LINK ndfit ndfit_internal)
ndfit_add_test(driver_oracle driver_oracle_tests)
