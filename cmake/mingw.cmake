# Cross-compiles for 64-bit Windows with MinGW-w64.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# GNU ld takes 20 s over glassproof, and lld 0.2 s. This one shares its LLVM with Debian 12's Mesa.
# Debian's GCC ignores -fuse-ld, so a specs file names it.
set(lld /usr/lib/llvm-15/bin/ld.lld)
if(EXISTS ${lld} AND GLASSPROOF_CLANG)
  add_link_options($<$<LINK_LANGUAGE:CXX>:-fuse-ld=${lld}>)
elseif(EXISTS ${lld})
  string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " \"-specs=${CMAKE_CURRENT_LIST_DIR}/lld.specs\"")
endif()

# GNU ar takes from 20 s to minutes over the many sections of an unoptimised object.
find_program(CMAKE_AR NAMES llvm-ar-15 llvm-ar-19 x86_64-w64-mingw32-ar)
find_program(CMAKE_RANLIB NAMES llvm-ranlib-15 llvm-ranlib-19 x86_64-w64-mingw32-ranlib)

if(GLASSPROOF_CLANG)
  # Clang does not find the C++ library of Debian's MinGW by itself.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name= OUTPUT_VARIABLE gcc
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(CMAKE_CXX_COMPILER clang++-19)
  set(CMAKE_CXX_COMPILER_TARGET x86_64-w64-mingw32)
  set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${gcc}include/c++ ${gcc}include/c++/x86_64-w64-mingw32)
  # It was built with the first two, and its own stable_sort uses what it has deprecated.
  set(CMAKE_CXX_FLAGS_INIT "-pthread -femulated-tls -Wno-deprecated-declarations")
  string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -L${gcc}")
  list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GLASSPROOF_CLANG)
endif()

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32 ${CMAKE_PREFIX_PATH})
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/../tools/wine)
