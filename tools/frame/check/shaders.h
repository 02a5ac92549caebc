#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/hunt/wording.h"
#include "check/stages.h"
#include "frame/reader.h"

namespace glassproof::frame {

// A call is beyond the model. It says why, in words that other such calls share.
struct Unjudged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// It is no call that Direct3D allows.
struct Invalid : Unjudged {
  using Unjudged::Unjudged;
};

// A capture's shaders, each read when it is first needed. Their sources are those that their
// bytecode holds, and no file that it names is opened.
class Shaders {
 public:
  using LineFinder = std::function<std::map<Word, SourceLine>(const std::string& bytecode)>;

  explicit Shaders(const CaptureFile& capture, LineFinder lines_of = {})
      : capture_(capture), lines_of_(std::move(lines_of)) {}
  Shaders(const Shaders&) = delete;

  const std::string& BytecodeOf(Id<Shader> id);
  // None is a pixel shader that does nothing. Throws Unjudged.
  const CompiledShader& operator[](Id<Shader> id);
  // Of a vertex shader that has a position.
  const PositionCode& PositionOf(Id<Shader> id);
  // Of the vertex shader that a layout was made for. Throws dxbc::Refusal.
  const std::vector<dxbc::Varying>& InputsOf(Id<InputLayout> layout);

  void Replace(Id<Shader> id, CompiledShader shader);
  bool IsReplaced(Id<Shader> id) const { return all_.contains(id) && all_.at(id).replaced; }
  bool AnyIsReplacedIn(const Call& call) const;

  Sources sources;

 private:
  struct Entry {
    std::string bytecode, refusal;
    std::optional<CompiledShader> compiled;
    std::optional<PositionCode> position;
    std::optional<std::map<Word, SourceLine>> lines;
    bool replaced = false;
  };

  const std::map<Word, SourceLine>& LinesOf(Id<Shader> id);

  const CaptureFile& capture_;
  LineFinder lines_of_;
  std::map<Id<Shader>, Entry> all_;
  std::map<Id<InputLayout>, std::vector<dxbc::Varying>> signatures_;
};

// The texts that were compiled into bytecode with debugging information, by their paths in small
// letters. What is damaged is left out.
std::map<std::string, std::string> EmbeddedSources(std::string_view bytecode);

}  // namespace glassproof::frame
