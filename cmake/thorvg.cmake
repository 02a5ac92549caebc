# ThorVG, with nothing but its software renderer and its loaders of SVG and PNG.
glassproof_compiled(thorvg thorvg/thorvg v0.15.16
  SOURCES src/common/*.cpp src/renderer/*.cpp src/renderer/sw_engine/*.cpp
    src/loaders/svg/*.cpp src/loaders/raw/*.cpp src/loaders/external_png/*.cpp
  INCLUDE inc src/common src/renderer src/renderer/sw_engine
    src/loaders/svg src/loaders/raw src/loaders/external_png)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/thorvg/config.h" CONTENT [[
#define THORVG_VERSION_STRING "0.15.16"
#define THORVG_SW_RASTER_SUPPORT
#define THORVG_SVG_LOADER_SUPPORT
#define THORVG_PNG_LOADER_SUPPORT
]])
target_include_directories(thorvg PRIVATE "${PROJECT_BINARY_DIR}/thorvg")
target_compile_definitions(thorvg PUBLIC TVG_STATIC PRIVATE NOMINMAX)
target_link_libraries(thorvg PRIVATE libpng)
set_target_properties(thorvg PROPERTIES CXX_STANDARD 14)  # its names clash with those of C++20
set_target_properties(thorvg PROPERTIES UNITY_BUILD "${CMAKE_UNITY_BUILD}")
# This loader needs the option even for memory. The rest go without, and so can open no file.
set_source_files_properties("${thorvg_SOURCE_DIR}/src/loaders/external_png/tvgPngLoader.cpp"
  PROPERTIES COMPILE_DEFINITIONS THORVG_FILE_IO_SUPPORT)
set_source_files_properties("${thorvg_SOURCE_DIR}/src/loaders/svg/tvgSvgPath.cpp"
  "${thorvg_SOURCE_DIR}/src/renderer/tvgSaver.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
glassproof_unoptimised(thorvg)
