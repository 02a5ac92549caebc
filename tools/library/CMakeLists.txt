# The harness for other people's tests. All of it is in one shared library with a C interface, so its
# compiler, its flags and its dependencies never meet theirs.
add_library(GlassproofC SHARED)
add_library(Glassproof::Glassproof ALIAS GlassproofC)
glassproof_sources(GlassproofC abi.cpp test_run.cpp)
glassproof_unoptimised(GlassproofC)
target_link_libraries(GlassproofC PRIVATE check report)
target_include_directories(GlassproofC INTERFACE "${PROJECT_SOURCE_DIR}/tools/include")
set_target_properties(GlassproofC PROPERTIES DEFINE_SYMBOL GLASSPROOF_EXPORTS WITHOUT_GLASS ON
  CXX_VISIBILITY_PRESET hidden IMPORT_PREFIX "" IMPORT_SUFFIX .lib
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>"
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
if(WIN32)
  glassproof_sources(GlassproofC windows.cpp ../../gpu/d3d11/shader_compiler.cpp ../../gpu/d3d11/surface.cpp)
  target_link_libraries(GlassproofC PRIVATE device)
  set_target_properties(GlassproofC PROPERTIES PREFIX "")
  if(MINGW)  # linked as the programs are
    separate_arguments(as_programs NATIVE_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")
    target_link_options(GlassproofC PRIVATE -static ${as_programs})
  endif()
else()
  glassproof_sources(GlassproofC posix.cpp)
  target_link_options(GlassproofC PRIVATE LINKER:--exclude-libs,ALL)
endif()
