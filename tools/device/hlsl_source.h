// One pass's HLSL, on its way through the compiler. Failures throw InputError, and ShaderFailure
// with the compiler's message.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device/compiler_flags.h"
#include "device/hlsl.h"

namespace glassproof {

// The text of a file of source.
std::string Decoded(const fs::path& file, std::string_view bytes);

struct HlslSource {
  struct Product {
    std::string bytes, messages;
    std::string included;  // the text of all that it includes
  };

  Product Preprocess() const;
  Product Compile(const std::string& profile, unsigned more_flags = 0) const;
  // One a line, each once, with its file named as a hazard's is.
  std::vector<std::string> Messages(const std::string& messages) const;
  std::map<Word, SourceLine> Lines(const std::string& profile, const std::string& bytecode) const;
  std::string FileIn(std::string listed) const;

  SharedCompiler compiler;
  JobPass pass;
  std::string text;
  CompilerFlags flags{pass.flags};
  // The paths of the files that it has included so far, by their own names.
  std::shared_ptr<std::map<std::string, std::string>> includes =
      std::make_shared<std::map<std::string, std::string>>();

  Product Through(const auto& step) const;
};

}  // namespace glassproof
