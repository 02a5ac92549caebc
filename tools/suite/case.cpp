#include "suite/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/binder.h"
#include "check/ranges.h"
#include "check/source_text.h"
#include "device/compiler.h"
#include "io/hash.h"
#include "io/text.h"

namespace glassproof {
namespace {

// The first that has the name before a bracket. A macro may have made it, and then there is none.
int LineOfFunction(const std::string& text, const std::string& name) {
  for (int number = 1; const std::string& line : LinesOf(text)) {
    const std::vector<std::string_view> tokens =
        TokensOf(std::string_view(line).substr(0, line.find("//")));
    const auto found = std::ranges::find(tokens, name);
    if (tokens.end() - found > 1 && found[1] == "(") return number;
    ++number;
  }
  return 0;
}

void AddAllowingLines(const std::string& text, Hash& to) {
  for (std::size_t at = 0; (at = text.find("glassproof:", at)) != text.npos; ++at) {
    const std::size_t start = text.rfind('\n', at) + 1, next = text.find('\n', at);
    to.Add(text.substr(start, next == text.npos ? next : text.find('\n', next + 1) - start));
  }
}

// The job's names for all that its passes read and write.
std::set<std::string> NamesUsedBy(const LoadedJob& loaded) {
  std::set<std::string> names;
  for (std::size_t i = 0; const JobPass& pass : loaded.job.passes) {
    const dxbc::Program& program = loaded.shaders[i++].program;
    for (const std::string& name : ResourceNames(program))
      names.insert(pass.bindings.contains(name) ? pass.bindings.at(name) : name);
    for (const dxbc::Varying& output : TargetsOf(pass, program))
      names.insert(TargetName(pass, output));
    for (const JobElement& element : pass.draw.layout) names.insert(element.buffer);
    names.insert(pass.targets.begin(), pass.targets.end());
    names.insert(pass.resolves.begin(), pass.resolves.end());
    names.insert({pass.depth, pass.draw.indices, pass.indirect});
  }
  return names;
}

std::set<std::string> UnusedBy(const LoadedJob& loaded, std::set<std::string> names) {
  std::vector<Stage> stages;
  for (std::size_t i = 0; i < loaded.shaders.size(); ++i)
    stages.push_back({loaded.job.passes[i], loaded.shaders[i].program});
  const std::set<std::string> resources = NamesUsedBy(loaded);
  std::erase_if(names, [&](const std::string& name) {
    const auto has_it = [&](const CompiledShader& shader) {
      return Declares(shader.program, name) ||
             (loaded.job.passes[0].defines.contains(name) && !shader.bytecode.empty() &&
              std::ranges::count(shader.unused_defines, name) == 0);
    };
    return resources.contains(name) || TakesRange(stages, name) ||
           std::ranges::any_of(loaded.shaders, has_it);
  });
  return names;
}

void Drop(const std::set<std::string>& names, Job& job) {
  const auto is_named = [&](const auto& entry) { return names.contains(entry.first); };
  std::erase_if(job.resources, is_named);
  for (JobPass& pass : job.passes) {
    DropNames(pass, [&](const std::string& name) { return names.contains(name); });
    std::erase_if(pass.ranges, is_named);
  }
}

// Microsoft's compiler says "file(12,5-9): error". Wine's says "file:12:5: E5005", which is true
// only of a file that includes nothing.
Place PlaceOfError(const std::string& message, const fs::path& file,
                   const std::vector<fs::path>& includes) {
  for (const std::string& line : LinesOf(message)) {
    const std::size_t ours = line.find("): error"),
                      wines = includes.size() <= 1 ? line.find(": E") : line.npos;
    const std::size_t end = ours != line.npos    ? line.rfind('(', ours)
                            : wines != line.npos ? line.rfind(':', line.rfind(':', wines - 1) - 1)
                                                 : line.npos;
    if (end == line.npos) continue;
    const std::size_t start = line.find_last_of("/\\", end) + 1;
    std::vector<fs::path> files = includes;
    files.insert(files.begin(), file);
    for (const fs::path& one : files) {
      if (Lowercase(ToUtf8(one.filename())) == Lowercase(line.substr(start, end - start)))
        return {ToUtf8(one), std::atoi(&line[end + 1])};
    }
  }
  return {ToUtf8(file)};
}

}  // namespace

std::string StemOf(const std::string& name) {
  constexpr std::size_t kLongest = 60;
  std::string stem;
  for (const unsigned char c : name) {
    if (c < 128 && (std::isalnum(c) || c == '_')) {
      stem += static_cast<char>(c);
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  stem.resize(std::min(stem.size(), kLongest));
  return fmt::format("{}{}{:012x}", stem, stem.empty() || stem.ends_with('-') ? "" : "-",
                     HashOf(name) >> 16);
}

fs::path FileOfCase(const std::string& name) {
  return PathFromUtf8(name.substr(0, name.find_first_of(":[")));
}

std::string SuffixOf(const JobPass& pass, const std::set<std::string>& named_defines) {
  std::string suffix;
  if (!pass.function.empty()) {
    const auto given = pass.constants.find(kArguments);
    suffix = ':' + pass.function;
    if (given != pass.constants.end()) suffix += fmt::format("({})", fmt::join(given->second, ","));
  } else if (pass.vertex) {
    suffix = fmt::format(":{}+{}", pass.vertex->entry, pass.entry);
  } else if (pass.entry != JobPass().entry) {
    suffix = ':' + pass.entry;
  }
  std::vector<std::string> defines;
  for (const auto& [name, value] : pass.defines) {
    if (named_defines.contains(name)) defines.push_back(name + '=' + value);
  }
  return defines.empty() ? suffix : fmt::format("{}[{}]", suffix, fmt::join(defines, ","));
}

CaseSource::CaseSource(const Case& one, const SharedCompiler& compiler) : origin{ToUtf8(one.file)} {
  Hash of_code, of_comments;
  bool is_hlsl = true;
  const auto add = [&](const JobPass& pass) {
    const PassSource source = Preprocess(compiler, pass);
    for (const std::string_view token : TokensOf(source.code)) of_code.Add(token);
    // Microsoft's preprocessor moves each #pragma to the top, so only the text says where one acts.
    const auto acts = [](const std::string& line) {
      return line.find("#pragma") != line.npos && !Mentions(line, "warning") &&
             !Mentions(line, "once");
    };
    if (std::ranges::any_of(LinesOf(source.code), acts))
      of_code.Add(source.text).Add(source.included);
    is_hlsl &= !source.code.empty();
    AddAllowingLines(source.text, of_comments);
    AddAllowingLines(source.included, of_comments);
    files.push_back(pass.shader);
    files.insert(files.end(), source.includes.begin(), source.includes.end());
    if (pass.shader == one.file && origin.line == 0)
      origin.line = LineOfFunction(source.text, pass.function.empty() ? pass.entry : pass.function);
  };
  for (JobPass pass : one.job.passes) {
    if (!pass.shader.empty()) add(pass);
    if (pass.vertex && pass.vertex->shader != pass.shader)
      pass.shader = pass.vertex->shader, add(pass);
  }
  if (is_hlsl) code = fmt::format("{:016x}", of_code.Value());
  comments = of_comments.Value();
}

LoadedJob LoadCase(const Case& one, const SharedCompiler& compiler, std::set<std::string>& unused) {
  // A format is for those outputs that it suits.
  Job job = one.job;
  const std::optional<Format> format = std::exchange(job.format, std::nullopt);
  LoadedJob loaded = LoadJob(std::move(job), LoaderOf(compiler));
  Job given = *loaded.job.as_given;
  given.format = loaded.job.format = format;
  unused = UnusedBy(loaded, one.shared);
  Drop(unused, loaded.job), Drop(unused, given);
  loaded.job.as_given = std::make_shared<const Job>(std::move(given));
  for (CompiledShader& shader : loaded.shaders)
    std::erase_if(shader.unused_defines, [&](auto& name) { return one.shared.contains(name); });
  return loaded;
}

CaseRefusal CurrentRefusal(const fs::path& file, const std::vector<fs::path>& includes) try {
  throw;
} catch (const detail::ShaderFailure& failure) {
  return {{Cause::Kind::Refused, Explain(failure), PlaceOfError(failure.what(), file, includes)}};
} catch (const std::exception& error) {
  const std::string text = InWords(error), start = ToUtf8(file) + ": ";
  return {{Cause::Kind::Refused,
           text.substr(text.starts_with(start) ? start.size() : 0),
           {ToUtf8(file)}},
          dynamic_cast<const BeyondLimits*>(&error) != nullptr};
}

}  // namespace glassproof
