# Settings for every target of this project. They do not reach a project that includes it.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The headers of 3.0 name every query, and the calls of 1.2 work on every driver.
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_1_APIS
                        CL_USE_DEPRECATED_OPENCL_1_2_APIS)
if(MSVC)
  add_compile_options(/permissive- /utf-8 /bigobj /W3 $<$<BOOL:${NDFIT_WERROR}>:/WX>)
  add_compile_options(/constexpr:steps1048576)  # Clang's limit. The table of primes needs many.
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)  # It warns of getenv, which is standard.
else()
  # MSVC has no arrays of variable length, even in C.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla $<$<BOOL:${NDFIT_WERROR}>:-Werror>)
endif()

if(NDFIT_SANITIZE)
  add_compile_options(-fsanitize=${NDFIT_SANITIZE} -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=${NDFIT_SANITIZE})
endif()

# Reading these takes a third of a build, so they are precompiled. `./dev lint` does without, and so
# notices a missing #include.
set(standard_headers <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map>
                     <memory> <mutex> <optional> <set> <string> <unordered_map> <vector>)
