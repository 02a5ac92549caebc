#include "suite/entry_points.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "io/text.h"
#include "suite/supervisor.h"
#include "suite/tree.h"

namespace glassproof {
namespace {

std::string KeyOf(const fs::path& file) { return ToUtf8(Normal(fs::absolute(file))); }

Attempt AttemptOf(const JobPass& pass, const std::string& entry = "") {
  std::string name = fmt::format("{}\n{}", KeyOf(pass.shader), entry);
  for (const auto& [define, value] : pass.defines) name += fmt::format("\n{}={}", define, value);
  return Attempt(name);
}

}  // namespace

void EntryFinder::See(const JobPass& pass) try {
  const Attempt attempt = AttemptOf(pass);
  for (const fs::path& file : Preprocess(compiler_, pass).includes) included_.insert(KeyOf(file));
} catch (const std::exception&) {  // EntriesOf tells of it
}

bool EntryFinder::Compiles(JobPass pass, const std::string& entry) {
  const auto [known, is_new] = compiles_.try_emplace({KeyOf(pass.shader), entry}, true);
  pass.entry = entry;
  if (is_new) try {
      const Attempt attempt = AttemptOf(pass, entry);
      LoadShader(compiler_, pass);
    } catch (const BeyondLimits&) {
    } catch (const Unsurvivable&) {  // as a case, it is refused for that
    } catch (const std::exception&) {
      known->second = false;
    }
  return known->second;
}

// One that a header has, such as a vertex shader that many share, goes with the first to include
// it.
bool EntryFinder::IsItsOwn(const EntryPoint& entry, const fs::path& file,
                           const PassSource& source) {
  if (Mentions(source.text, entry.name)) return true;
  for (const fs::path& header : source.includes) {
    if (!Mentions(DecodeText(ReadFile(header, kMostShaderBytes)), entry.name)) continue;
    return !IsShaderName(header) &&
           hosts_.try_emplace({KeyOf(header), entry.name}, file).first->second == file;
  }
  return true;  // a macro made its name
}

void EntryFinder::Skip(const std::string& what, const char* why) {
  AddOnce(skipped_, fmt::format("{}: {}", what, why));
}

EntryFinder::Found EntryFinder::EntriesOf(const JobPass& pass,
                                          const std::vector<std::string>& globs) {
  const std::string name = ToUtf8(pass.shader);
  const bool is_included = included_.contains(KeyOf(pass.shader));
  const auto is_wanted = [&](const std::string& entry) {
    return std::ranges::any_of(globs, [&](auto& glob) { return MatchesGlob(glob, entry); });
  };
  PassSource source;
  try {
    const Attempt attempt = AttemptOf(pass);
    source = Preprocess(compiler_, pass);
    if (source.code.empty()) {
      if (source.text.empty() || Mentions(source.text, "main") ||
          Mentions(source.text, "mainImage"))
        return is_wanted("main") ? Found{{"main"}} : Found();
      return Skip(name, "it has no main"), Found();
    }
    // A slip may hide its entry points, so only a file that compiles is taken to have none.
    if (EntryPointsOf(source.code).empty()) {
      if (!is_included) CompileAsLibrary(compiler_, pass);
      return Skip(name, "it has no entry point, with these defines"), Found();
    }
  } catch (const std::exception&) {
    if (!is_included) return {{}, CurrentRefusal(pass.shader, source.includes)};
    return Skip(name, "another file includes it, and it does not compile alone"), Found();
  }

  const std::vector<EntryPoint> entries = EntryPointsOf(source.code);
  const bool has_own = std::ranges::any_of(
      entries, [&](const EntryPoint& entry) { return Mentions(source.text, entry.name); });
  Found found;
  for (const EntryPoint& entry : entries) {
    const bool draws = entry.stage == dxbc::Stage::Pixel && entry.other_stage.empty();
    if (!is_wanted(entry.name) || (pass.vertex && !draws) ||
        entry.stage != pass.stage.value_or(entry.stage) ||
        (has_own && !IsItsOwn(entry, pass.shader, source)))
      continue;
    if ((entry.is_called || is_included) && !Compiles(pass, entry.name)) {
      Skip(name + ':' + entry.name, "it is a part of another shader, and does not compile alone");
    } else {
      AddOnce(found.entries, entry.name);
    }
  }
  return found;
}

}  // namespace glassproof
