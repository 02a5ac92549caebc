# Under another project, the harness is a build of its own, which starts only if something links to
# it. So it is always optimised, and its targets and dependencies cannot clash with that project's.
include(ExternalProject)
include("${CMAKE_CURRENT_LIST_DIR}/import_harness.cmake")

set(GLASSPROOF_SOURCES "" CACHE PATH "Holds the unpacked sources of dependencies, a folder each")
set(harness "${PROJECT_BINARY_DIR}/harness")
set(settings -DGLASSPROOF_HARNESS=ON -DGLASSPROOF_INSTALL=OFF -DCMAKE_BUILD_TYPE=Release
  "-DGLASSPROOF_SOURCES=${GLASSPROOF_SOURCES}")
if(CMAKE_TOOLCHAIN_FILE)
  list(APPEND settings "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}")
elseif(NOT CMAKE_GENERATOR MATCHES "Visual Studio")
  list(APPEND settings "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
endif()
if(NOT MSVC)  # as in the presets
  list(APPEND settings -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
    "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG")
endif()
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
glassproof_harness_files("${harness}" files)
ExternalProject_Add(glassproof_harness EXCLUDE_FROM_ALL ON SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  BINARY_DIR "${harness}" CMAKE_ARGS ${settings} BUILD_ALWAYS ON BUILD_BYPRODUCTS ${files}
  BUILD_COMMAND "${CMAKE_COMMAND}" --build . --config Release --target GlassproofC -j ${cores}
  INSTALL_COMMAND "" USES_TERMINAL_BUILD ON)
glassproof_import_harness("${harness}" "${PROJECT_SOURCE_DIR}/tools/include")
add_dependencies(Glassproof::Glassproof glassproof_harness)
