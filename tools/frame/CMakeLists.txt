# A recorded frame: its file, its check and its report. None of these needs a device.
add_library(frame STATIC)
glassproof_sources(frame *.cpp)
target_link_libraries(frame PUBLIC io reference PRIVATE libdeflate)

add_library(frame_check STATIC)
glassproof_sources(frame_check check/*.cpp)
target_link_libraries(frame_check PUBLIC frame check)

add_library(frame_report STATIC)
glassproof_sources(frame_report report/*.cpp)
target_link_libraries(frame_report PUBLIC frame_check report PRIVATE libdeflate)
glassproof_unoptimised(frame_report)

foreach(target frame frame_check)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)
endforeach()
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  glassproof_unoptimised(frame frame_check)
endif()

if(WIN32)
  # Its calls on a device, which the hook and the replay share.
  add_library(frame_device STATIC)
  glassproof_sources(frame_device d3d11/*.cpp)
  target_link_libraries(frame_device PUBLIC frame_check device)
  target_compile_options(frame_device PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)

  # What `check`, `compare` and `bench` do with a capture.
  add_library(frame_commands STATIC)
  glassproof_sources(frame_commands ../cli/frame_*.cpp)
  target_link_libraries(frame_commands PUBLIC frame_device frame_report)
  glassproof_unoptimised(frame_commands)
  target_link_libraries(parser PUBLIC frame_commands)
endif()
