// A chain of passes of the user's own shaders, as docs/check.md describes it.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"
#include "reference/machine/sampler.h"

namespace glassproof {

namespace dxbc = reference::dxbc;
using reference::Encoding, reference::Format, reference::FormatNamed, reference::Word;

inline constexpr int kMaxTexels = 4096 * 4096;  // of one texture, and the elements of one buffer
inline constexpr int kMaxPasses = 64;

// What an input gets that nobody gave.
enum class Unset { Generic, Zero };

// A texture or a buffer. Its kind is that of the first declaration that it is bound to.
struct JobResource {
  bool HasContents() const { return !image.empty() || !words.empty(); }

  fs::path image;                             // or any other file of its contents
  std::vector<Word> words;                    // its contents as numbers, if it has no image
  dxbc::Scalar scalar = dxbc::Scalar::Float;  // of the words
  std::optional<Format> format;
  std::optional<dxbc::Int3> size;  // in texels, or a buffer's in elements
  bool mips = false;
  int samples = 0;  // of each pixel; 0 if that is not given
  int rank = 0;     // a job without a size takes that of the largest 2D texture of the lowest rank
};

struct JobPass {
  // Whether the constant, such as "lights[2].color", is among those that are given.
  bool Sets(const std::string& constant) const;

  std::string name;
  fs::path shader;
  std::string entry = "main";
  std::optional<dxbc::Stage> stage;
  std::map<std::string, std::string> defines;
  std::vector<fs::path> include_folders;
  std::vector<std::string> flags;  // of the compiler, as fxc spells them

  // Each by a name in the HLSL.
  std::map<std::string, std::string> bindings;  // the name of one of the job's resources
  std::map<std::string, std::vector<double>> constants;
  std::map<std::string, dxbc::Sampler> samplers;

  std::vector<std::string> targets;  // of SV_Target0 and on
  std::optional<std::array<Word, 3>> groups;
};

struct Job {
  // The shaders and images that it is made from.
  std::vector<fs::path> Files() const;

  std::optional<dxbc::Int3> size;
  Unset unset = Unset::Generic;
  std::optional<Format> format;  // of the targets that have none of their own
  bool from_file = false;        // and not from a command's options
  std::map<std::string, JobResource> resources;
  std::vector<JobPass> passes;
};

// Throws InputError.
Job ReadJob(const fs::path& file);

std::vector<std::string_view> FormatNames();

// The bits of a number as a shader's scalar, or nothing if that cannot hold it.
std::optional<Word> WordOf(double number, dxbc::Scalar scalar);

}  // namespace glassproof
