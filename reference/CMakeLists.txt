add_library(reference STATIC)
glassproof_sources(reference numeric/*.cpp texture/*.cpp)
target_link_libraries(reference PUBLIC eigen Threads::Threads)
if(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(reference PUBLIC -msse4.1)  # or every floor is a call
endif()

# The formulas.
add_library(glass STATIC)
glassproof_sources(glass glass/*.cpp)
target_link_libraries(glass PUBLIC reference)
# An interval is too large for GCC to inline its arithmetic unasked, and too large to pass cheaply.
foreach(target reference glass)
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:--param=max-inline-insns-auto=150;--param=max-inline-insns-single=400;--param=inline-unit-growth=200>")
endforeach()

# Reads and executes shader bytecode.
add_library(dxbc STATIC)
glassproof_sources(dxbc dxbc/*.cpp machine/*.cpp pipeline/*.cpp)
target_link_libraries(dxbc PUBLIC reference)

# Narrows the bounds that come out wide.
add_library(refinement OBJECT)
glassproof_sources(refinement refinement/*.cpp)
target_link_libraries(refinement PRIVATE reference)
target_link_libraries(dxbc PRIVATE refinement)

# Its vector code, which is compiled once for each instruction set.
add_library(kernels OBJECT)
glassproof_sources(kernels machine/vector/*.cpp)
target_link_libraries(kernels PRIVATE reference highway)
target_link_libraries(dxbc PRIVATE kernels highway)
# The bounds count on each operation being rounded as it is written.
target_compile_options(kernels PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-ffp-contract=off>)
if(MINGW)  # its GCC does not align the stack for AVX (GCC bug 54412)
  target_compile_options(kernels PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
endif()
