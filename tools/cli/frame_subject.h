#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/frames.h"
#include "device/hlsl.h"
#include "frame/check/shaders.h"

namespace glassproof {

// An open capture, with its own shaders and with those that the command puts in their place.
struct FrameSubject {
  // Throws InputError, and ShaderFailure.
  explicit FrameSubject(const FrameCommand& command);

  frame::CaptureFile capture;
  SharedCompiler compiler;
  frame::Shaders original, edited;
  std::vector<frame::Id<frame::Shader>> replaced;
  std::vector<fs::path> files = capture.Files();  // all that it is made from
  std::vector<std::string> words;                 // that open it again
};

}  // namespace glassproof
