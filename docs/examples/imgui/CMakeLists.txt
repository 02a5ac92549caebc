# cmake -S . -B build -DIMGUI_DIR=<a checkout of Dear ImGui> -DCMAKE_PREFIX_PATH=<the installed package>
# Or give -DREPOSITORY=<Glassproof's git URL> in place of the prefix.
cmake_minimum_required(VERSION 3.24)
project(GlassWindows LANGUAGES CXX)

if(TARGET LiquidGlass::LiquidGlass)
  # A parent project has brought it.
elseif(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(glassproof GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(glassproof)
else()
  find_package(LiquidGlass REQUIRED)
endif()

set(imgui imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp
  backends/imgui_impl_win32.cpp backends/imgui_impl_dx11.cpp)
list(TRANSFORM imgui PREPEND "${IMGUI_DIR}/")
add_executable(glass_windows ${imgui} main.cpp)
target_include_directories(glass_windows PRIVATE "${IMGUI_DIR}" "${IMGUI_DIR}/backends")
target_link_libraries(glass_windows PRIVATE LiquidGlass::LiquidGlass dwmapi)
