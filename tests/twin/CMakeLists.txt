ndfit_add_test_program(twin_tests FILES *.cpp LINK ndfit_internal)
ndfit_add_test(twins twin_tests)
ndfit_add_test(twins_on_oclgrind ${CMAKE_CURRENT_SOURCE_DIR}/../device/oclgrind.sh
               $<TARGET_FILE:twin_tests> twin_results)

set_tests_properties(twins PROPERTIES LABELS "sanitize;threads")
