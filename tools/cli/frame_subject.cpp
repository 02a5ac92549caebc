#include "cli/frame_subject.h"

#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "device/compiler.h"
#include "frame/calls.h"
#include "io/text.h"

namespace glassproof {
namespace {

using frame::Id, frame::Shader, frame::ShaderStage;

// By a debug name, which several may share, or as "ps-3".
std::vector<Id<Shader>> ShadersNamed(const frame::Capture& capture, const std::string& name) {
  constexpr std::size_t kMostListed = 24;
  std::vector<Id<Shader>> found;
  std::vector<std::string> all;
  for (Id<Shader> id{1}; id.number <= capture.All<Shader>().size(); ++id.number) {
    const std::string label = Label(capture, id);
    if (name == label || name == fmt::format("{}-{}", Spelling(capture[id].stage), id.number))
      found.push_back(id);
    if (all.size() < kMostListed) AddOnce(all, label);
  }
  if (found.empty()) {
    throw InputError("--replace: the capture has no shader {}. It has: {}{}", Quoted(name),
                     fmt::to_string(fmt::join(all, ", ")),
                     all.size() == kMostListed ? ", and more, which the page of check names" : "");
  }
  return found;
}

JobPass PassOf(const FrameCommand& command, const std::string& source, ShaderStage stage) {
  if (stage != ShaderStage::Vertex && stage != ShaderStage::Pixel && stage != ShaderStage::Compute)
    throw InputError("--replace: only vertex, pixel and compute shaders can be replaced");
  const VertexSource named =
      fs::is_regular_file(PathFromUtf8(source)) || source.find(':') == source.npos
          ? VertexSource{PathFromUtf8(source), "main"}
          : VertexSourceOf(source, "", "");
  JobPass pass{.shader = named.shader,
               .entry = named.entry,
               .stage = stage == ShaderStage::Vertex  ? dxbc::Stage::Vertex
                        : stage == ShaderStage::Pixel ? dxbc::Stage::Pixel
                                                      : dxbc::Stage::Compute,
               .flags = command.flags};
  for (const std::string& define : command.defines) {
    const std::size_t equals = define.find('=');
    pass.defines[define.substr(0, equals)] =
        equals == define.npos ? "1" : define.substr(equals + 1);
  }
  for (const std::string& folder : command.include_folders)
    pass.include_folders.push_back(PathFromUtf8(folder));
  return pass;
}

}  // namespace

void RefuseWithoutCapture(const FrameOptions& options) {
  const char* given = !options.replacements.empty()  ? "--replace"
                      : !options.saved_calls.empty() ? "--save-call"
                      : options.replay               ? "--replay"
                      : options.min_judged != 1      ? "--min-judged"
                                                     : nullptr;
  if (given) throw InputError("{} is for a capture", given);
}

FrameSubject::FrameSubject(const FrameCommand& command)
    : capture(command.job),
      compiler(LoadCompiler(command.gpu.compiler)),
      original(capture, [this](const std::string& code) { return SourceLinesOf(compiler, code); }),
      edited(capture, [this](const std::string& code) { return SourceLinesOf(compiler, code); }),
      words{ToUtf8(command.job)} {
  if (!command.other_words.empty())
    throw InputError(
        "{} is not for a capture{}", command.other_words[0],
        command.other_words[0] == "--entry" ? ": give --replace SHADER=FILE:ENTRY" : "");
  for (const auto& [option, values] : {std::pair("-D", &command.defines),
                                       {"-I", &command.include_folders},
                                       {"--flag", &command.flags},
                                       {"--replace", &command.options.replacements}}) {
    if (!values->empty() && command.options.replacements.empty())
      throw InputError("with a capture, {} is for the file of --replace", option);
    for (const std::string& value : *values) words.insert(words.end(), {option, value});
  }
  for (const std::string& text : command.options.replacements) {
    const std::size_t equals = text.find('=');
    if (equals == text.npos || equals + 1 == text.size())
      throw InputError("--replace: {} is not SHADER=FILE or SHADER=FILE:ENTRY", Quoted(text));
    for (const Id<Shader> id : ShadersNamed(capture, text.substr(0, equals))) {
      if (edited.IsReplaced(id))
        throw InputError("--replace: {} is given twice", Label(capture, id));
      const JobPass pass = PassOf(command, text.substr(equals + 1), capture[id].stage);
      edited.Replace(id, LoadShader(compiler, pass));
      replaced.push_back(id), files.push_back(pass.shader);
    }
  }
}

}  // namespace glassproof
