# What `cmake --install` lays out: the library with its CMake package, and the program.
include(CMakePackageConfigHelpers)

set(package lib/cmake/LiquidGlass)
install(TARGETS LiquidGlass LiquidGlassC EXPORT LiquidGlass
  ARCHIVE DESTINATION lib RUNTIME DESTINATION bin INCLUDES DESTINATION include)
install(FILES "${PROJECT_BINARY_DIR}/drop-in/LiquidGlass.h" gpu/include/LiquidGlassC.h
  gpu/include/LiquidGlassImGui.h gpu/include/LiquidGlassMotion.h gpu/include/WindowsLiquidGlass.h DESTINATION include)
install(EXPORT LiquidGlass NAMESPACE LiquidGlass:: FILE LiquidGlassConfig.cmake
  DESTINATION ${package})
write_basic_package_version_file(LiquidGlassConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/LiquidGlassConfigVersion.cmake" DESTINATION ${package})
install(FILES LICENSE README.md DESTINATION share/doc/glassproof OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/glassproof OPTIONAL)

if(GLASSPROOF_HARNESS)
  install(TARGETS glassproof GlassproofC RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
  install(TARGETS glassproof-hook LIBRARY DESTINATION bin)
  install(DIRECTORY tools/include/ DESTINATION include)
  install(FILES cmake/GlassproofConfig.cmake cmake/import_harness.cmake DESTINATION lib/cmake/Glassproof)
  install(FILES "${PROJECT_BINARY_DIR}/LiquidGlassConfigVersion.cmake" DESTINATION lib/cmake/Glassproof
    RENAME GlassproofConfigVersion.cmake)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/share/glassproof/fixtures/"
    DESTINATION share/glassproof/fixtures)
  install(DIRECTORY shaders DESTINATION share/glassproof)  # to copy and edit, for --shaders
  if(CMAKE_HOST_UNIX)
    install(PROGRAMS tools/runtime/installed DESTINATION bin RENAME glassproof)
    install(FILES tools/runtime/common.sh tools/runtime/packages.sh tools/runtime/session.sh
      tools/runtime/compiler.sh tools/runtime/lavapipe.sh tools/runtime/wine.sh
      DESTINATION share/glassproof/runtime)
  endif()
endif()
