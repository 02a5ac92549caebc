# cmake -S . -B build -DIMGUI_DIR=<a checkout of Dear ImGui> -DCMAKE_PREFIX_PATH=<the installed package>
cmake_minimum_required(VERSION 3.24)
project(GlassPlayer LANGUAGES CXX)

if(NOT TARGET LiquidGlass::LiquidGlass)
  find_package(LiquidGlass REQUIRED)
endif()

file(GLOB imgui "${IMGUI_DIR}/imgui*.cpp" "${IMGUI_DIR}/backends/imgui_impl_dx11.cpp"
  "${IMGUI_DIR}/backends/imgui_impl_win32.cpp")
list(FILTER imgui EXCLUDE REGEX "imgui_demo")
add_executable(glass_player ${imgui} fonts.cpp main.cpp player.cpp screen.cpp)
target_include_directories(glass_player PRIVATE "${IMGUI_DIR}" "${IMGUI_DIR}/backends")
target_link_libraries(glass_player PRIVATE LiquidGlass::LiquidGlass dwmapi)
