# The harness's dependencies: found where they are installed, else fetched at pinned versions.
# LiquidGlass itself has none.
include(FetchContent)

set(GLASSPROOF_SOURCES "" CACHE PATH "Holds the unpacked sources of dependencies, a folder each")

# The SHA-256 of each archive that is named below.
set(benchmark_SHA256 32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981)
set(cli11_SHA256 26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
set(eigen_SHA256 8586084f71f9bde545ee7fa6d00288b264a2b7ac3607b974e54d13e7162c1c72)
set(fmtlib_SHA256 78b8c0a72b1c35e4443a7e308df52498252d1cefc2b08c9a97bc9ee6cfe61f8b)
set(googletest_SHA256 78c676fc63881529bf97bf9d45948d905a66833fbfa5318ea2cd7478cb98f399)
set(highway_SHA256 7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343)
set(imgui_SHA256 21dcc985bb2ae8fe48047c86135dbc438d6980a8f2e08babbda5be820592f282)
set(json_SHA256 d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
set(lcms_SHA256 cb4bf968aa66e3d5d16d1f094a99595966d4330cbd6be46c66129f2747ad2b0d)
set(libdeflate_SHA256 1ab18349b9fb0ce8a0ca4116bded725be7dcbfa709e19f6f983d99df1fb8b25f)
set(libpng_SHA256 b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0)
set(libstb_SHA256 cfeab9f800961882d6d22ddf36e965523b33002f4f937de08321304c9ba72af3)
set(netsurf_SHA256 4dea880ff3c2f698bfd62c982b259340f9abcd7f67e6c8eb2b32c61f71644b7b)
set(openexr_SHA256 26d265d8cf8df4dad115b066ba209118ca8832cda076ec704ce1a57f827c75c6)
set(pugixml_SHA256 610f98375424b5614754a6f34a491adbddaaec074e9044577d965160ec103d2e)
set(thorvg_SHA256 a7fc0aaf9e1aa5c1bc8f4f2035571ce87136a3c65fd9b3019eb25f9c58fba83c)
set(utfcpp_SHA256 3ba9b0dbbff08767bdffe8f03b10e596ca351228862722e4c9d4d126d2865250)
set(xxhash_SHA256 aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)
set(zlib_SHA256 17e88863f3600672ab49182f217281b6fc4d3c762bde361935e436a95214d05c)

# An archive is GitHub's unless its address is here. What has no SHA-256 is cloned at a commit.
set(netsurf_URL https://download.netsurf-browser.org/netsurf/releases/source-full/netsurf-all-3.11.tar.gz)

# Sets <name>_SOURCE_DIR. The dependency's own CMake files are not run.
function(glassproof_fetch name repository tag)
  if(GLASSPROOF_SOURCES AND EXISTS "${GLASSPROOF_SOURCES}/${name}")
    set(${name}_SOURCE_DIR "${GLASSPROOF_SOURCES}/${name}")
  else()
    set(url https://github.com/${repository}/archive/${tag}.tar.gz)
    if(DEFINED ${name}_URL)
      set(url ${${name}_URL})
    endif()
    if(DEFINED ${name}_SHA256)
      FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${${name}_SHA256}
        SOURCE_SUBDIR none DOWNLOAD_EXTRACT_TIMESTAMP ON)
    else()
      FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git
        GIT_TAG ${tag} GIT_SUBMODULES "" SOURCE_SUBDIR none)
    endif()
    FetchContent_MakeAvailable(${name})
  endif()
  set(${name}_SOURCE_DIR "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# A header-only library, whose headers are the folder `folder` ("." for the include folder itself),
# and any that are named last.
function(glassproof_headers name folder header repository tag include_dir)
  find_path(${name}_FOUND_IN ${folder}/${header} PATHS /usr/include PATH_SUFFIXES eigen3 utf8cpp
    NO_CMAKE_FIND_ROOT_PATH NO_SYSTEM_ENVIRONMENT_PATH)  # PATH leads to other compilers' headers
  if(NOT ${name}_FOUND_IN)
    glassproof_fetch(${name} ${repository} ${tag})
    set(include "${${name}_SOURCE_DIR}/${include_dir}")
  elseif(CMAKE_CROSSCOMPILING AND NOT folder STREQUAL ".")
    # Linked in alone, which keeps the host's libc headers off the cross compiler's path.
    set(include "${PROJECT_BINARY_DIR}/headers")
    file(MAKE_DIRECTORY "${include}")
    foreach(linked ${folder} ${ARGN})
      file(CREATE_LINK "${${name}_FOUND_IN}/${linked}" "${include}/${linked}" SYMBOLIC)
    endforeach()
  else()
    set(include "${${name}_FOUND_IN}")
  endif()
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE "${include}")
endfunction()

# A library compiled from the SOURCES patterns, with the INCLUDE folders public.
function(glassproof_compiled name repository tag)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;INCLUDE")
  glassproof_fetch(${name} ${repository} ${tag})
  list(TRANSFORM arg_SOURCES PREPEND "${${name}_SOURCE_DIR}/")
  list(TRANSFORM arg_INCLUDE PREPEND "${${name}_SOURCE_DIR}/")
  file(GLOB sources ${arg_SOURCES})
  list(FILTER sources EXCLUDE REGEX "(benchmark_main|pngtest)\\.cc?$")
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${arg_INCLUDE})
  # librsvg brings the system's libpng and zlib, whose calls must not land in these copies.
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
  set(${name}_SOURCE_DIR "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# A C library that is all in `header`, which has its code where `macro` is defined.
function(glassproof_single_header name repository commit header macro)
  glassproof_fetch(${name} ${repository} ${commit})
  set(source "${PROJECT_BINARY_DIR}/generated/${name}.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#define ${macro}\n#include <${header}>\n")
  add_library(${name} STATIC EXCLUDE_FROM_ALL "${source}")
  target_include_directories(${name} SYSTEM PUBLIC "${${name}_SOURCE_DIR}")
  # These read words wherever a file has them, and shift into the sign.
  target_compile_options(${name} PRIVATE
    "$<$<NOT:$<BOOL:${MSVC}>>:-fno-strict-aliasing;-fno-sanitize=alignment,shift>")
endfunction()

find_package(Threads REQUIRED)
glassproof_headers(eigen Eigen Core eigen-mirror/eigen 3.4.0 . unsupported)
glassproof_headers(utfcpp . utf8.h nemtrif/utfcpp v3.2.3 source)
glassproof_headers(cli11 CLI CLI.hpp CLIUtils/CLI11 v2.1.2 include)
glassproof_headers(json nlohmann json.hpp nlohmann/json v3.11.2 include)

# An older stb_image, such as Debian 12's, overruns its tables on a corrupt JPEG.
glassproof_fetch(libstb nothings/stb 5c205738c191bcb0abc65c4febfa9bd25ff35234)
add_library(stb STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/stb_image.c")
target_include_directories(stb SYSTEM PUBLIC "${libstb_SOURCE_DIR}")

glassproof_fetch(xxhash Cyan4973/xxHash v0.8.3)
add_library(xxhash INTERFACE)
target_include_directories(xxhash SYSTEM INTERFACE "${xxhash_SOURCE_DIR}")

glassproof_fetch(rapidjson Tencent/rapidjson f54b0e47a08782a6131cc3d60f94d038fa6e0a51)  # 1.1.0
add_library(rapidjson INTERFACE)
target_include_directories(rapidjson SYSTEM INTERFACE "${rapidjson_SOURCE_DIR}/include")

# Of NetSurf, only its BMP decoder.
glassproof_compiled(netsurf netsurf 3.11 SOURCES libnsbmp/src/libnsbmp.c INCLUDE libnsbmp/include)

glassproof_compiled(zlib madler/zlib v1.3.1 SOURCES *compr*.c deflate.c inf*.c trees.c zutil.c INCLUDE .)
target_sources(zlib PRIVATE "${CMAKE_CURRENT_LIST_DIR}/zlib_checksums.c")
target_link_libraries(zlib PRIVATE libdeflate)
glassproof_compiled(libpng pnggroup/libpng v1.6.48 SOURCES png*.c intel/*.c INCLUDE .)
configure_file("${libpng_SOURCE_DIR}/scripts/pnglibconf.h.prebuilt" libpng/pnglibconf.h COPYONLY)
target_include_directories(libpng SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/libpng")
target_compile_definitions(libpng PRIVATE PNG_INTEL_SSE PNG_ARM_NEON_OPT=0
  WIN32_LEAN_AND_MEAN)  # each of its files includes windows.h
target_link_libraries(libpng PRIVATE zlib)
# Its error handler throws.
target_compile_options(libpng PUBLIC $<IF:$<BOOL:${MSVC}>,/EHc-,-fexceptions>)

glassproof_compiled(lcms mm2/Little-CMS lcms2.16 SOURCES src/*.c INCLUDE include)
target_compile_definitions(lcms PUBLIC CMS_NO_REGISTER_KEYWORD)
set_target_properties(lcms PROPERTIES UNITY_BUILD "${CMAKE_UNITY_BUILD}")
set_source_files_properties("${lcms_SOURCE_DIR}/src/cmstypes.c" "${lcms_SOURCE_DIR}/src/cmsxform.c"
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
glassproof_unoptimised(lcms)

include("${CMAKE_CURRENT_LIST_DIR}/openexr.cmake")
glassproof_single_header(bcdec iOrange/bcdec 3b29f8f44466c7d59852670f82f53905cf627d48  # 0.97
  bcdec.h BCDEC_IMPLEMENTATION)
# Of meshoptimizer 0.22, only cgltf 1.14, which Debian has nowhere else.
glassproof_single_header(meshoptimizer zeux/meshoptimizer 4affad044571506a5724c9a6f15424f43e86f731
  extern/cgltf.h CGLTF_IMPLEMENTATION)
glassproof_compiled(tinyobjloader tinyobjloader/tinyobjloader
  7b3ba0be7146b0414463203c31bdf6a9376accb2 SOURCES tiny_obj_loader.cc INCLUDE .)  # 2.0.0rc13
glassproof_unoptimised(meshoptimizer tinyobjloader)

glassproof_compiled(fmtlib fmtlib/fmt 10.1.1 SOURCES src/format.cc INCLUDE include)
glassproof_compiled(pugixml zeux/pugixml v1.14 SOURCES src/pugixml.cpp INCLUDE src)
target_compile_definitions(pugixml PUBLIC PUGIXML_NO_XPATH)
glassproof_compiled(libdeflate ebiggers/libdeflate v1.23 SOURCES lib/*.c lib/*/*.c INCLUDE .)
glassproof_compiled(highway google/highway 1.2.0 SOURCES hwy/abort.cc hwy/targets.cc INCLUDE .)
# The kernels need fused multiply-adds. Later kinds of AVX-512 add nothing that they use.
target_compile_definitions(highway PUBLIC HWY_STATIC_DEFINE
  "HWY_DISABLED_TARGETS=(HWY_SSE2|HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR)")
glassproof_compiled(googletest google/googletest v1.16.0
  SOURCES googletest/src/gtest-all.cc googletest/src/gtest_main.cc
  INCLUDE googletest/include googletest googlemock/include)
target_link_libraries(googletest PUBLIC Threads::Threads)

if(WIN32)
  glassproof_compiled(benchmark google/benchmark v1.9.1 SOURCES src/*.cc INCLUDE include)
  target_compile_definitions(benchmark PUBLIC BENCHMARK_STATIC_DEFINE
    PRIVATE UNICODE  # or it writes the host's name in the system's code page
    HAVE_STD_REGEX BENCHMARK_VERSION="v1.9.1")
  target_link_libraries(benchmark PUBLIC shlwapi Threads::Threads)
  set_target_properties(benchmark PROPERTIES UNITY_BUILD "${CMAKE_UNITY_BUILD}")  # five times as quick
  glassproof_compiled(imgui ocornut/imgui v1.90.1
    SOURCES imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp
      backends/imgui_impl_win32.cpp backends/imgui_impl_dx11.cpp
    INCLUDE . backends)
  target_compile_definitions(imgui PUBLIC IMGUI_IMPL_WIN32_DISABLE_GAMEPAD)
  target_link_libraries(imgui PUBLIC dwmapi imm32 gdi32 d3dcompiler)
  glassproof_unoptimised(imgui)
endif()
