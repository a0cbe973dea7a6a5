# A project of its own, as a user of the installed package would write it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)
find_package(tfold REQUIRED)

add_executable(shared ${PROGRAM})
target_link_libraries(shared PRIVATE tfold::tfold)
add_executable(static ${PROGRAM})
target_link_libraries(static PRIVATE tfold::tfold_static)
