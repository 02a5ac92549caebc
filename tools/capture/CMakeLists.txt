# What `capture` puts into the user's program. It needs no DLL that Windows lacks.
add_library(glassproof-hook MODULE)
glassproof_sources(glassproof-hook hook/*.cpp)
target_link_libraries(glassproof-hook PRIVATE frame_device $<$<BOOL:${MINGW}>:-static>)
target_link_options(glassproof-hook PRIVATE $<$<BOOL:${MINGW}>:LINKER:--exclude-all-symbols>)
target_compile_options(glassproof-hook PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)
set_target_properties(glassproof-hook PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_library(capture STATIC)
glassproof_sources(capture *.cpp ../cli/capture.cpp)
target_link_libraries(capture PUBLIC frame device shell32)
glassproof_unoptimised(capture)
add_dependencies(capture glassproof-hook)
target_link_libraries(glassproof PRIVATE capture)
