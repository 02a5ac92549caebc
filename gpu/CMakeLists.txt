add_library(LiquidGlass STATIC)
add_library(LiquidGlass::LiquidGlass ALIAS LiquidGlass)
glassproof_sources(LiquidGlass *.cpp d3d11/*.cpp passes/*.cpp)
glassproof_embed(LiquidGlass shaders.inc ../shaders/*.hlsl ../shaders/*.hlsli)
glassproof_embed(LiquidGlass bytecode.inc BYTECODE bytecode/*.cso)
set_target_properties(LiquidGlass PROPERTIES DEBUG_POSTFIX d)
target_include_directories(LiquidGlass PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
# The library imports nothing from d3dcompiler, but its users may count on being linked with it.
target_link_libraries(LiquidGlass PUBLIC d3d11 dxgi d3dcompiler windowscodecs ole32)

# The C interface as a DLL, which exports every function of its header and nothing else.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/LiquidGlassC.h)
file(STRINGS include/LiquidGlassC.h exports REGEX "^[a-z].* lg_[a-z_]+\\(")
list(TRANSFORM exports REPLACE "^[^(]* (lg_[a-z_]+)\\(.*" "\\1")
list(FILTER exports INCLUDE REGEX "^lg_[a-z_]+$")
list(JOIN exports "\n" exports)
file(CONFIGURE OUTPUT LiquidGlassC.def CONTENT "EXPORTS\n${exports}\n")
file(CONFIGURE OUTPUT LiquidGlassC.cpp CONTENT "")
add_library(LiquidGlassC SHARED
  "${CMAKE_CURRENT_BINARY_DIR}/LiquidGlassC.def" "${CMAKE_CURRENT_BINARY_DIR}/LiquidGlassC.cpp")
add_library(LiquidGlass::LiquidGlassC ALIAS LiquidGlassC)
set_target_properties(LiquidGlassC PROPERTIES PREFIX "" DEBUG_POSTFIX d)
target_include_directories(LiquidGlassC INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(LiquidGlassC PRIVATE LiquidGlass $<$<BOOL:${MINGW}>:-static>)

if(NOT GLASSPROOF_INSTALL)
  set_target_properties(LiquidGlassC PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  # The library as one header and one source file. The header is also the one that is installed.
  set(drop_in "${PROJECT_BINARY_DIR}/drop-in")
  set(script "${PROJECT_SOURCE_DIR}/cmake/amalgamate.cmake")
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS *.cpp *.h ../reference/types/*.h)
  add_custom_command(OUTPUT "${drop_in}/LiquidGlass.h" "${drop_in}/LiquidGlass.cpp" VERBATIM
    DEPENDS ${inputs} "${script}" "${PROJECT_BINARY_DIR}/generated/shaders.inc"
      "${PROJECT_BINARY_DIR}/generated/bytecode.inc"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
      "-DGENERATED=${PROJECT_BINARY_DIR}/generated" "-DOUTPUT=${drop_in}" -P "${script}")
  add_custom_target(drop_in ALL DEPENDS "${drop_in}/LiquidGlass.h" "${drop_in}/LiquidGlass.cpp")
  add_dependencies(drop_in LiquidGlass)  # which generates those two files
endif()
