# A target's own folders are searched before those of the libraries that it links.
add_executable(released_c_user user.c)
add_executable(released_cpp_user user.cpp)
foreach(user released_c_user released_cpp_user)
  target_include_directories(${user} BEFORE PRIVATE released)
  target_link_libraries(${user} PRIVATE ndfit)
endforeach()
if(NDFIT_SANITIZE)  # The library needs the sanitizer's C++ runtime.
  set_target_properties(released_c_user PROPERTIES LINKER_LANGUAGE CXX)
endif()

ndfit_add_test(compat_command ${Python3_EXECUTABLE} -m support released_test)
set_tests_properties(compat_command PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST compat_command APPEND PROPERTY ENVIRONMENT
             PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command)

ndfit_add_test_program(compat_tests FOLDERS . FILES frozen_layout.cpp LINK ndfit_analyzer)
ndfit_add_test(compat_store compat_tests)
