# What the project's own targets have in common.

# Adds the files that match the patterns to `target`, with the project's warnings and include path.
function(glassproof_sources target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/tools"
    "${PROJECT_BINARY_DIR}/generated")
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX UNICODE _UNICODE _CRT_SECURE_NO_WARNINGS)
  endif()
  if(MINGW AND GLASSPROOF_HARNESS)  # so that what Microsoft's SDK would break fails here too
    target_include_directories(${target} SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/cmake/sdk")
  endif()
  # Warnings are errors only under GLASSPROOF_WERROR, whatever a parent project asks for its own.
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /permissive- /bigobj
      $<IF:$<BOOL:${GLASSPROOF_WERROR}>,/WX,/WX->)
    # By default MSVC claims C++98, for which UTF8-CPP leaves out its functions on strings, and its
    # preprocessor garbles a raw string in a macro's argument.
    target_compile_options(${target} PRIVATE
      "$<$<CXX_COMPILER_ID:MSVC>:/MP;/Zc:__cplusplus;/Zc:preprocessor>")
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
      -Wno-missing-field-initializers -fno-math-errno $<$<BOOL:${GLASSPROOF_WERROR}>:-Werror>)
  endif()
  if(MINGW)
    # Its GCC counts on the registers that an inline function leaves alone, though the linker may
    # take that function from a file that was optimised otherwise.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-ra>)
  endif()
endfunction()

# For code that takes longer to optimise than it ever runs. It shortens a user's first build.
function(glassproof_unoptimised)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
  endforeach()
endfunction()

# Lets `target` include the files that match the patterns as `name`. They are text (see embed.cmake)
# unless BYTECODE is given.
function(glassproof_embed target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg BYTECODE "" "")
  file(GLOB inputs CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
  set(output "${PROJECT_BINARY_DIR}/generated/${name}")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  if(arg_BYTECODE)
    set(script "${PROJECT_SOURCE_DIR}/cmake/embed_bytecode.cmake")
  endif()
  # The names go in a file, since cmd.exe takes at most 8191 characters in a line.
  set(list "${CMAKE_CURRENT_BINARY_DIR}/${name}.inputs")
  file(GENERATE OUTPUT "${list}" CONTENT "${inputs}")
  add_custom_command(OUTPUT "${output}" DEPENDS ${inputs} "${list}" "${script}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DLIST=${list}" -P "${script}")
  target_sources(${target} PRIVATE "${output}")
endfunction()
