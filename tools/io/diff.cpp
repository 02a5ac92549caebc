#include "io/diff.h"

#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "io/diff_images.h"
#include "io/image_file.h"
#include "io/outputs.h"
#include "io/text.h"

namespace glassproof {
namespace {

bool IsCompared(const fs::path& name) {
  const std::string extension = Lowercase(ToUtf8(name.extension()));
  return IsImageName(name) || extension == ".exr" || extension == ".hdr" || extension == ".pfm";
}

// The files at any depth under `folder`, relative to it, but for those under `skipped`.
std::set<fs::path> ListFiles(const fs::path& folder, const fs::path& skipped) {
  std::set<fs::path> files;
  std::error_code error, ignored;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!entry->is_directory(ignored) || entry->is_symlink(ignored)) {
      files.insert(entry->path().lexically_relative(folder));
    } else if (SameFile(entry->path(), skipped)) {
      entry.disable_recursion_pending();
    }
  }
  if (error) throw InputError("{}: cannot list the folder: {}", folder, error.message());
  return files;
}

bool DiffFolders(const DiffOptions& options) {
  const std::set<fs::path> in_a = ListFiles(options.a, options.output);
  const std::set<fs::path> in_b = ListFiles(options.b, options.output);
  std::set<fs::path> names = in_a;
  names.insert(in_b.begin(), in_b.end());
  if (!options.output.empty()) {
    std::vector<fs::path> inputs, outputs;
    for (const fs::path& name : names) {
      inputs.insert(inputs.end(), {options.a / name, options.b / name});
      outputs.push_back((options.output / name) += ".diff.png");
    }
    ClaimFiles(outputs, inputs);
  }

  int compared = 0, different = 0, unpaired = 0;
  for (const fs::path& name : names) {
    if (!IsCompared(name)) {
      Print("{}: not an image, so not compared", name);
    } else if (!in_a.contains(name) || !in_b.contains(name)) {
      Print("{}: only in {}", name, in_a.contains(name) ? options.a : options.b);
      ++unpaired;
    } else {
      DiffOptions pair{
          options.a / name, options.b / name, {}, options.tolerance, options.ignore_hidden};
      if (!options.output.empty()) (pair.output = options.output / name) += ".diff.png";
      ++compared;
      if (!DiffImages(pair, ToUtf8(name))) ++different;
    }
  }
  if (compared + unpaired == 0) {
    throw InputError("nothing to compare: no PNG, JPEG, BMP or PFM in {} or {}", options.a,
                     options.b);
  }
  Print("{} compared, {} different, {} on one side only", compared, different, unpaired);
  return different + unpaired == 0;
}

}  // namespace

Status Diff(const DiffOptions& options) {
  if (!(options.tolerance >= 0 && options.tolerance <= 255)) {
    throw InputError("--tolerance must be from 0 to 255 levels");
  }
  std::error_code error;
  for (const fs::path& input : {options.a, options.b}) {
    if (!fs::exists(input, error)) throw InputError("{}: no such file or folder", input);
  }
  const bool folders = fs::is_directory(options.a, error);
  if (folders != fs::is_directory(options.b, error)) {
    throw InputError("cannot compare a folder with a file: {} and {}", options.a, options.b);
  }
  if (!folders && !options.output.empty()) ClaimFiles({options.output}, {options.a, options.b});
  if (folders && (SameFile(options.a, options.output) || SameFile(options.b, options.output)))
    throw InputError("{}: the output would overwrite an input", options.output);
  return (folders ? DiffFolders(options) : DiffImages(options)) ? Status::Passed : Status::Differs;
}

}  // namespace glassproof
