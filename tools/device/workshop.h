// Runs glslang and SPIRV-Cross. Under Wine they may be the host's own programs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/files.h"

namespace glassproof {

// For a command line, so that the C runtime takes it apart again.
std::wstring AsOneArgument(const std::wstring& text);

enum class Translator { Glslang, SpirvCross };

struct Translated {
  bool succeeded = false;
  std::string output, errors;
};

// A temporary folder, in which the programs run. Failures throw InputError.
class Workshop {
 public:
  // `subject` is for messages.
  explicit Workshop(fs::path subject);
  Workshop(const Workshop&) = delete;
  ~Workshop();

  fs::path File(const char* name) const { return folder_ / name; }

  // Each argument reaches the program as it is.
  Translated Run(Translator program, const std::vector<std::string>& arguments) const;

  // A file or a folder that is elsewhere, as that program must be told it.
  static std::string NameFor(Translator program, const fs::path& file);

 private:
  fs::path subject_, folder_;
};

}  // namespace glassproof
