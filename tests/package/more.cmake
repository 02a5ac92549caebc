# The other ways to use the library, which both projects build.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
add_subdirectory(../imgui imgui)

add_executable(switched ../switched.cpp)
target_link_libraries(switched PRIVATE LiquidGlass::LiquidGlass)

add_executable(from_c ../main.c)
set_target_properties(from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(from_c PRIVATE -Wall -Wextra -Werror)
target_link_libraries(from_c PRIVATE LiquidGlass::LiquidGlassC)
add_custom_command(TARGET from_c POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:LiquidGlass::LiquidGlassC> "${CMAKE_BINARY_DIR}")
