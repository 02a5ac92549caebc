# cmake -S . -B build -DIMGUI_DIR=<a checkout of Dear ImGui> -DCMAKE_PREFIX_PATH=<the installed package>
cmake_minimum_required(VERSION 3.24)
project(GlassPlayer LANGUAGES CXX)

if(NOT TARGET LiquidGlass::LiquidGlass)
  find_package(LiquidGlass REQUIRED)
endif()

set(imgui imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp
  backends/imgui_impl_win32.cpp backends/imgui_impl_dx11.cpp)
list(TRANSFORM imgui PREPEND "${IMGUI_DIR}/")
add_executable(glass_player ${imgui} fonts.cpp main.cpp player.cpp screen.cpp)
target_include_directories(glass_player PRIVATE "${IMGUI_DIR}" "${IMGUI_DIR}/backends")
target_link_libraries(glass_player PRIVATE LiquidGlass::LiquidGlass dwmapi)
