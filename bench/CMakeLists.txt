file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ndfit_bench ${sources})
target_link_libraries(ndfit_bench PRIVATE ndfit_internal CLI11::CLI11 fmt::fmt)
