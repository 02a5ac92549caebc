cmake_minimum_required(VERSION 3.24)
project(ShaderTests CXX)

if(GLASSPROOF_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(glassproof GIT_REPOSITORY "${GLASSPROOF_REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(glassproof)
else()
  find_package(Glassproof REQUIRED)
endif()

if(GOOGLETEST_DIR)  # its source, for a compiler that has none installed
  add_subdirectory("${GOOGLETEST_DIR}" googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()

add_executable(shader_tests tone_map_test.cpp)
target_link_libraries(shader_tests PRIVATE Glassproof::Glassproof GTest::gmock_main)
if(WIN32)
  add_custom_command(TARGET shader_tests POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy_if_different
    $<TARGET_FILE:Glassproof::Glassproof> $<TARGET_FILE_DIR:shader_tests>)
endif()

enable_testing()
add_test(NAME shaders COMMAND shader_tests)
