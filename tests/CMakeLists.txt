glassproof_unoptimised(googletest)

# One program for each folder of tests. If only those that match the filter QUICK are quick, the rest
# are a test of their own, with the label `long`.
function(glassproof_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" QUICK "")
  set(program ${folder}_tests)
  add_executable(${program})
  glassproof_sources(${program} ${folder}/*.cpp)
  target_link_libraries(${program} PRIVATE googletest ${arg_UNPARSED_ARGUMENTS})
  add_dependencies(${program} fixtures)
  if(arg_QUICK)
    add_test(NAME ${folder} COMMAND ${program} --gtest_filter=${arg_QUICK})
    add_test(NAME ${folder}.long COMMAND ${program} --gtest_filter=-${arg_QUICK})
    set_tests_properties(${folder}.long PROPERTIES LABELS long TIMEOUT 1500 COST 50)
  else()
    add_test(NAME ${folder} COMMAND ${program})
  endif()
  set_tests_properties(${folder} PROPERTIES TIMEOUT 600)
  if(NOT folder MATCHES "reference|devices|check")  # which compute their own pictures
    glassproof_unoptimised(${program})
  elseif(NOT folder STREQUAL devices)
    target_compile_options(${program} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)
  endif()
endfunction()

glassproof_tests(io sharpness libdeflate stb lcms)
glassproof_tests(import import harness)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize")
  # Drawing whole icons would take minutes. The Windows build of these tests does it.
  set_tests_properties(import PROPERTIES ENVIRONMENT "GTEST_FILTER=-Look.*")
endif()
glassproof_tests(reference sharpness)
glassproof_embed(reference_tests scenes_page.inc ../docs/scenes.md)
glassproof_tests(dxbc dxbc highway)
glassproof_embed(dxbc_tests reader_samples.inc BYTECODE ../gpu/bytecode/[cem]*.cso)
glassproof_tests(judge judge)
glassproof_tests(check check glass)
glassproof_embed(check_tests job_schema.inc ../docs/job.schema.json)
glassproof_tests(report report json)
glassproof_embed(report_tests browser_checks.inc report/*.js)
glassproof_tests(library GlassproofC)
if(WIN32)
  # This needs no D3D11, but would be slow under the sanitizers.
  glassproof_tests(devices harness QUICK *BeyondTheModel*:AnExport*)
  glassproof_tests(conformance sharpness QUICK */smoke_*:Bytecode.Agrees*:Bytecode.Tells*)
  glassproof_tests(shader sharpness libdeflate stb
    QUICK Verdicts.*:Idioms.*:Hunts.ASlider*:Ranges.NoInput*:Draws.AMaterial*:Draws.TheFill*:Hazards.*:GivenInputs.*:Compare.ARefactoring*)
  target_compile_options(shader_tests PRIVATE $<$<BOOL:${MINGW}>:$<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>>)
  glassproof_embed(shader_tests check_examples.inc ../docs/examples/check/*.hlsl)
  glassproof_embed(shader_tests imgui_backend.inc ${imgui_SOURCE_DIR}/backends/imgui_impl_dx11.cpp)
  glassproof_tests(suite suite QUICK Discovered.*:CaseNames.*:Records.AChange*:Assertions.Only*)
  target_compile_definitions(suite_tests PRIVATE GLASSPROOF_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")
  glassproof_tests(embedding harness imgui QUICK HostTest.*:DearImGui.*:Window.TheOpening*)
  target_sources(embedding_tests PRIVATE ../docs/examples/player/player.cpp)
  add_dependencies(embedding_tests glassproof)
  set_tests_properties(conformance.long PROPERTIES COST 100)  # the longest starts first

  # The adapter's tests again, for each other version of Dear ImGui. tools/test fetches two.
  set(GLASSPROOF_IMGUI_VERSIONS "${GLASSPROOF_SOURCES}/imgui-versions" CACHE PATH
    "Holds more versions of Dear ImGui to test the adapter with, a folder each")
  file(GLOB headers CONFIGURE_DEPENDS "${GLASSPROOF_IMGUI_VERSIONS}/*/imgui.h")
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    cmake_path(GET folder FILENAME version)
    add_library(imgui_${version} STATIC EXCLUDE_FROM_ALL ${folder}/backends/imgui_impl_dx11.cpp
      ${folder}/imgui.cpp ${folder}/imgui_draw.cpp ${folder}/imgui_tables.cpp ${folder}/imgui_widgets.cpp)
    target_include_directories(imgui_${version} SYSTEM PUBLIC ${folder} ${folder}/backends)
    set_target_properties(imgui_${version} PROPERTIES UNITY_BUILD OFF)
    set(program imgui_${version}_tests)
    add_executable(${program})
    glassproof_sources(${program} embedding/imgui_test.cpp embedding/support.cpp)
    target_link_libraries(${program} PRIVATE googletest harness imgui_${version} d3dcompiler)
    glassproof_unoptimised(imgui_${version} ${program})
    add_test(NAME imgui.${version} COMMAND ${program})
    set_tests_properties(imgui.${version} PROPERTIES LABELS long TIMEOUT 600)
  endforeach()
endif()

glassproof_tests(frame frame_report)
target_compile_definitions(frame_tests PRIVATE GLASSPROOF_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")

# A program to capture.
if(WIN32)
  add_executable(frame_sample)
  glassproof_sources(frame_sample frame/sample/main.cpp)
  glassproof_embed(frame_sample frame_sample.inc frame/sample/sample.hlsl)
  target_compile_options(frame_sample PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)
endif()

# One libFuzzer program for each reader; tools/fuzz runs them.
if(GLASSPROOF_FUZZ)
  foreach(reader scene image icon bytecode mesh texture capture)
    add_executable(${reader}_fuzzer)
    glassproof_sources(${reader}_fuzzer fuzz/${reader}_fuzzer.cpp)
    target_link_libraries(${reader}_fuzzer PRIVATE libdeflate stb -fsanitize=fuzzer
      "$<IF:$<STREQUAL:${reader},capture>,frame_report,import;harness>")
  endforeach()
endif()

# The scripts that make the package and use it run on a Linux host.
if(WIN32 AND CMAKE_HOST_UNIX AND GLASSPROOF_INSTALL)
  foreach(check package fetch_content csharp sdk other_linux workflows)
    add_test(NAME ${check} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/package/run" ${check})
    set_tests_properties(${check} PROPERTIES LABELS long TIMEOUT 900 SKIP_RETURN_CODE 77)
  endforeach()
endif()

# A test for each case of the command line.
if(WIN32 AND CMAKE_HOST_UNIX)
  foreach(file cli/cases.sh cli/shader_cases.sh cli/suite_cases.sh cli/frame_cases.sh)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(STRINGS ${file} found REGEX "^test_")
    list(APPEND cases ${found})
  endforeach()
  list(TRANSFORM cases REPLACE "^test_([a-z_]+).*" "\\1")
  foreach(case IN LISTS cases)
    add_test(NAME cli.${case}
      COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/cli/run" $<TARGET_FILE:glassproof> ${case})
    set_tests_properties(cli.${case} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
    if(NOT case MATCHES "^(usage|verify|check|capture)$")
      set_tests_properties(cli.${case} PROPERTIES LABELS long)
    endif()
  endforeach()
  set_tests_properties(cli.ctrl_c cli.device_faults PROPERTIES RUN_SERIAL ON)  # they have deadlines
endif()
