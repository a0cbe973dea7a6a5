# A user's C++ project. It builds tfold from TFOLD_SOURCE if that is set, or else finds it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(TFOLD_SOURCE)
  include(FetchContent)
  FetchContent_Declare(tfold SOURCE_DIR ${TFOLD_SOURCE})
  FetchContent_MakeAvailable(tfold)
else()
  find_package(tfold REQUIRED)
endif()

add_executable(row_sums row_sums.cpp)
target_compile_features(row_sums PRIVATE cxx_std_17)
target_compile_options(row_sums PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(row_sums PRIVATE tfold::tfold)
