cmake_minimum_required(VERSION 3.24)
project(Consumer LANGUAGES C CXX)

find_package(LiquidGlass 0.1 REQUIRED)

add_executable(consumer ../main.cpp)
target_link_libraries(consumer PRIVATE LiquidGlass::LiquidGlass)
include(../more.cmake)
add_subdirectory(../player player)
