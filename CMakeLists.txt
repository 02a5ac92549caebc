cmake_minimum_required(VERSION 3.24)
project(Glassproof VERSION 0.1.0 LANGUAGES C CXX)

option(GLASSPROOF_HARNESS "Build glassproof and its tests beside LiquidGlass" ${PROJECT_IS_TOP_LEVEL})
option(GLASSPROOF_INSTALL "Generate the drop-in files and the install rules" ${PROJECT_IS_TOP_LEVEL})
option(GLASSPROOF_WERROR "Treat warnings as errors" OFF)
include(cmake/targets.cmake)

if(WIN32)
  add_subdirectory(gpu)
endif()

if(GLASSPROOF_HARNESS)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
  if(MSVC)
    add_link_options(/STACK:2097152)  # as much as MinGW gives, with which the tests are run
  endif()
  include(cmake/dependencies.cmake)
  enable_testing()
  add_subdirectory(reference)
  add_subdirectory(fixtures)
  add_subdirectory(tools)
  add_subdirectory(tests)
endif()

if(WIN32 AND GLASSPROOF_INSTALL)
  include(cmake/install.cmake)
endif()
