file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(twin_tests ${sources})
target_link_libraries(twin_tests PRIVATE test_support ndfit_internal)
ndfit_add_test(twins twin_tests)
ndfit_add_test(twins_on_oclgrind ${CMAKE_CURRENT_SOURCE_DIR}/../device/oclgrind.sh
               $<TARGET_FILE:twin_tests> twin_results)

set_tests_properties(twins PROPERTIES LABELS "sanitize;threads")
