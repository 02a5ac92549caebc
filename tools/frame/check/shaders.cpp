#include "frame/check/shaders.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/source_text.h"
#include "frame/calls.h"
#include "io/text.h"

namespace glassproof::frame {
namespace {

std::string LastPartOf(const std::string& path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

// The compiler's listing and its copy of a file may spell the folder differently.
std::vector<std::string> TextOf(const std::string& file,
                                const std::map<std::string, std::string>& embedded) {
  const std::string path = Lowercase(file);
  auto found = embedded.find(path);
  if (found == embedded.end()) {
    found = std::ranges::find_if(
        embedded, [&](const auto& one) { return LastPartOf(one.first) == LastPartOf(path); });
  }
  return found == embedded.end() ? std::vector<std::string>() : glassproof::LinesOf(found->second);
}

}  // namespace

const std::string& Shaders::BytecodeOf(Id<Shader> id) {
  std::string& bytecode = all_[id].bytecode;
  if (bytecode.empty()) bytecode = capture_.BytecodeOf(id);
  return bytecode;
}

const CompiledShader& Shaders::operator[](Id<Shader> id) {
  Entry& entry = all_[id];
  if (!id && !entry.compiled) entry.compiled.emplace(NoPixelShader());
  if (!entry.compiled && entry.refusal.empty()) {
    try {
      dxbc::Program program = dxbc::ReadProgram(BytecodeOf(id));
      constexpr ShaderStage kStages[] = {ShaderStage::Pixel, ShaderStage::Vertex,
                                         ShaderStage::Compute};
      if (kStages[static_cast<int>(program.stage)] != capture_[id].stage)
        throw dxbc::Refusal("its bytecode is of another stage");
      entry.compiled.emplace(CompiledShader{entry.bytecode, std::move(program)});
      entry.compiled->source_lines = [ this, id ]() -> const auto& { return LinesOf(id); };
    } catch (const dxbc::Refusal& refusal) {
      entry.refusal = refusal.what();
    }
  }
  if (!entry.compiled) throw Unjudged("a shader is refused: " + entry.refusal);
  return *entry.compiled;
}

const PositionCode& Shaders::PositionOf(Id<Shader> id) {
  std::optional<PositionCode>& position = all_[id].position;
  return position ? *position : position.emplace((*this)[id]);
}

const std::vector<dxbc::Varying>& Shaders::InputsOf(Id<InputLayout> layout) {
  if (!signatures_.contains(layout))
    signatures_.emplace(layout, dxbc::InputsOf(capture_.Read(capture_[layout].signature)));
  return signatures_[layout];
}

void Shaders::Replace(Id<Shader> id, CompiledShader shader) {
  all_.erase(id);
  Entry& entry = all_[id];
  entry.bytecode = shader.bytecode, entry.replaced = true;
  entry.compiled.emplace(std::move(shader));
}

bool Shaders::AnyIsReplacedIn(const Call& call) const {
  return std::ranges::any_of(
      call.stages, [this](Id<Stage> stage) { return IsReplaced(capture_[stage].shader); });
}

// A file goes by its own name, and by its shader's too if another text has that.
const std::map<Word, SourceLine>& Shaders::LinesOf(Id<Shader> id) {
  Entry& entry = all_.at(id);
  if (entry.lines) return *entry.lines;
  const std::map<std::string, std::string> embedded = EmbeddedSources(entry.bytecode);
  entry.lines = lines_of_ ? lines_of_(entry.bytecode) : std::map<Word, SourceLine>();
  std::map<std::string, std::string> names;
  for (auto& [number, line] : *entry.lines) {
    const auto [name, is_new] = names.try_emplace(line.file, Printable(LastPartOf(line.file)));
    if (is_new) {
      const std::vector<std::string> text = TextOf(line.file, embedded);
      if (name->second.empty()) name->second = Label(capture_, id);
      sources.Give({name->second, text});
      if (sources.LinesOf(name->second) != text)
        sources.Give({name->second += fmt::format(" of shader {}", id.number), text});
    }
    line.file = name->second;
  }
  return *entry.lines;
}

}  // namespace glassproof::frame
