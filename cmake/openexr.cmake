# The C core of OpenEXR, which reads every kind of compression. It needs no Imath and no threads.
glassproof_compiled(openexr AcademySoftwareFoundation/openexr v3.1.13
  SOURCES src/lib/OpenEXRCore/*.c INCLUDE src/lib/OpenEXRCore)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/openexr/OpenEXRConfig.h" CONTENT [[
#define OPENEXR_VERSION_MAJOR 3
#define OPENEXR_VERSION_MINOR 1
#define OPENEXR_VERSION_PATCH 13
#define OPENEXR_EXPORT
]])
foreach(header IlmThreadConfig ImathConfig OpenEXRConfigInternal)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/openexr/${header}.h" CONTENT "")
endforeach()
target_include_directories(openexr SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/openexr")
target_compile_definitions(openexr PRIVATE WIN32_LEAN_AND_MEAN
  $<$<NOT:$<BOOL:${WIN32}>>:_LARGEFILE64_SOURCE>)  # which one file would define too late for a unity build
# It reads words wherever a file has them.
target_compile_options(openexr PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:-O1;-w;-fno-sanitize=undefined>")
target_link_libraries(openexr PRIVATE zlib)
set_target_properties(openexr PROPERTIES UNITY_BUILD "${CMAKE_UNITY_BUILD}")
set_source_files_properties("${openexr_SOURCE_DIR}/src/lib/OpenEXRCore/unpack.c"
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
