add_library(reference STATIC)
glassproof_sources(reference numeric/*.cpp texture/*.cpp glass/*.cpp)
target_link_libraries(reference PUBLIC eigen Threads::Threads)
if(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(reference PUBLIC -msse4.1)  # or every floor is a call
endif()

# Reads and executes shader bytecode.
add_library(dxbc STATIC)
glassproof_sources(dxbc dxbc/*.cpp machine/*.cpp pipeline/*.cpp)
target_link_libraries(dxbc PUBLIC reference)
