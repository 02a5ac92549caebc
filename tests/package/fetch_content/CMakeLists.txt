cmake_minimum_required(VERSION 3.24)
project(Consumer LANGUAGES C CXX)

include(FetchContent)
FetchContent_Declare(glassproof GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
FetchContent_MakeAvailable(glassproof)

add_executable(consumer ../main.cpp)
target_link_libraries(consumer PRIVATE LiquidGlass::LiquidGlass)
include(../more.cmake)
