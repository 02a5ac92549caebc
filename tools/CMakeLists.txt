# Files and formats: everything in the harness that knows nothing of how glass is drawn.
add_library(io STATIC)
glassproof_sources(io io/*.cpp)
target_link_libraries(io PUBLIC Threads::Threads fmtlib json PRIVATE bcdec eigen lcms libdeflate libpng
  meshoptimizer netsurf openexr rapidjson stb tinyobjloader utfcpp xxhash zlib)
target_compile_options(io PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ftree-vectorize>)

# Icons into scenes. librsvg draws more of SVG, but is seldom at hand outside Linux.
add_library(import STATIC)
glassproof_sources(import import/*.cpp)
target_link_libraries(import PUBLIC harness PRIVATE pugixml)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(rsvg QUIET IMPORTED_TARGET GLOBAL librsvg-2.0>=2.52)
endif()
if(rsvg_FOUND)
  glassproof_sources(import import/rsvg/*.cpp)
  target_link_libraries(import PRIVATE PkgConfig::rsvg)
else()
  include(../cmake/thorvg.cmake)
  glassproof_sources(import import/thorvg/*.cpp)
  target_link_libraries(import PRIVATE thorvg)
endif()

# The types of results, which are all that the reports know of the judge.
add_library(results STATIC)
glassproof_sources(results judge/results/*.cpp)
target_link_libraries(results PUBLIC io)

add_library(report STATIC)
glassproof_sources(report report/*.cpp)
glassproof_embed(report report_web.inc report/web/*)
target_link_libraries(report PUBLIC results PRIVATE pugixml utfcpp)
target_compile_definitions(report PUBLIC GLASSPROOF_VERSION="${PROJECT_VERSION}")

# Recorded passes and their oracles into verdicts. It knows no effect.
add_library(judge STATIC)
glassproof_sources(judge judge/*.cpp)
target_link_libraries(judge PUBLIC results dxbc)

# The verifier's client for glass.
add_library(harness STATIC)
glassproof_sources(harness glass/*.cpp glass/oracles/*.cpp)
target_link_libraries(harness PUBLIC judge glass PRIVATE json)

# The verifier's client for anyone's shaders.
add_library(check STATIC)
glassproof_sources(check check/*.cpp)
target_link_libraries(check PUBLIC judge PRIVATE hunt)

# Its search for hazards, which is a unit of its own so that the two compile side by side.
add_library(hunt OBJECT)
glassproof_sources(hunt check/hunt/*.cpp)
target_link_libraries(hunt PRIVATE judge)

# Measures the verifier with planted faults and random scenes.
add_library(sharpness STATIC)
glassproof_sources(sharpness glass/sharpness/*.cpp)
target_link_libraries(sharpness PUBLIC harness)

# The command line. Only the Windows program has the commands that need Direct3D.
add_library(parser OBJECT)
glassproof_sources(parser cli/parser.cpp)
target_link_libraries(parser PUBLIC report PRIVATE cli11)
target_link_options(parser INTERFACE $<$<BOOL:${MINGW}>:-municode>)

add_executable(glassproof)
glassproof_sources(glassproof cli/glassproof.cpp cli/diff.cpp cli/import.cpp cli/merge.cpp cli/render.cpp)
target_link_libraries(glassproof PRIVATE parser import)
add_dependencies(glassproof fixtures)

glassproof_unoptimised(parser results report pugixml)
foreach(target harness check hunt sharpness glassproof)  # which are slow to optimise further, for little
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)
endforeach()
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")  # which is slow to optimise, and draws no frames
  glassproof_unoptimised(harness judge check hunt sharpness import)
endif()

if(WIN32)
  # Direct3D 11: compiles, runs, reads back and times.
  add_library(device STATIC)
  glassproof_sources(device device/*.cpp)
  target_link_libraries(device PUBLIC check d3d11 dxgi PRIVATE version
    INTERFACE $<$<NOT:$<BOOL:$<TARGET_PROPERTY:WITHOUT_GLASS>>>:LiquidGlass>)
  glassproof_unoptimised(device)

  target_link_libraries(harness PUBLIC device LiquidGlass)
  glassproof_sources(harness glass/d3d11/*.cpp)
  glassproof_embed(harness shipped_notes.inc ../gpu/bytecode/*.txt)
  glassproof_sources(sharpness glass/sharpness/d3d11/*.cpp)

  # Many cases of anyone's shaders: finding them, their records, and the results of earlier runs.
  add_library(suite STATIC)
  glassproof_sources(suite suite/*.cpp)
  target_link_libraries(suite PUBLIC device report PRIVATE frame)
  glassproof_unoptimised(suite)
  target_compile_options(suite PRIVATE $<$<BOOL:${MINGW}>:$<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>>)

  glassproof_sources(parser cli/check*.cpp cli/compile.cpp cli/job_options.cpp)
  target_link_libraries(parser PUBLIC suite)
  add_executable(glassproof-check EXCLUDE_FROM_ALL)
  glassproof_sources(glassproof-check cli/glassproof_check.cpp
    ../gpu/d3d11/shader_compiler.cpp ../gpu/d3d11/surface.cpp)
  set_target_properties(glassproof-check PROPERTIES WITHOUT_GLASS ON)
  glassproof_unoptimised(glassproof-check)
  target_link_libraries(glassproof-check PRIVATE parser)

  glassproof_sources(glassproof cli/bench.cpp cli/bytecode.cpp cli/compare*.cpp cli/demo.cpp
    cli/info.cpp cli/mutate.cpp cli/sweep.cpp cli/verify.cpp demo/*.cpp ../bench/*.cpp
    ../docs/examples/player/[fps]*.cpp)
  glassproof_embed(glassproof bench_shaders.inc ../bench/*.hlsl)
  target_link_libraries(glassproof PRIVATE sharpness benchmark imgui shell32)
endif()

add_subdirectory(library)
add_subdirectory(frame)
if(WIN32)
  add_subdirectory(capture)
endif()
