// A chain of passes of the user's own shaders, as docs/check.md describes it.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"
#include "reference/pipeline/geometry.h"

namespace glassproof {

namespace dxbc = reference::dxbc;
using reference::Encoding, reference::Format, reference::FormatNamed, reference::Word;

inline constexpr int kMaxTexels = 4096 * 4096;  // of one texture, and the elements of one buffer
inline constexpr int kMaxPasses = 64;

// The constant that holds the arguments of a pass's function.
inline constexpr const char* kArguments = "args";

// What an input gets that nobody gave.
enum class Unset { Generic, Zero };

// A texture or a buffer. Its kind is that of the first declaration that it is bound to.
struct JobResource {
  bool HasContents() const { return !image.empty() || !words.empty() || held; }

  fs::path image;                             // or any other file of its contents
  std::vector<Word> words;                    // its contents as numbers, if it has no image
  dxbc::Scalar scalar = dxbc::Scalar::Float;  // of the words
  std::optional<Format> format;
  std::optional<dxbc::Int3> size;  // in texels, or a buffer's in elements
  bool mips = false;
  int samples = 0;                             // of each pixel; 0 if that is not given
  std::optional<std::array<double, 4>> clear;  // what every texel holds, if it has no contents
  Word clear_stencil = 0;
  std::optional<Word> counter;
  int rank = 0;  // a job without a size takes that of the largest 2D texture of the lowest rank
  std::shared_ptr<dxbc::Resource> held;  // its contents, if they are in memory already
};

// Screen is a quad that covers the viewport, whatever a shader's inputs are.
enum class BuiltInMesh { Sphere, Cube, Quad, Screen };

// An entry of an input layout.
struct JobElement {
  std::string semantic, buffer;
  Format format;
  Word offset = 0, stride = 0, step = 0;
};

// What a pass draws.
struct JobDraw {
  bool HasMesh() const { return !file.empty() || (shape && shape != BuiltInMesh::Screen); }

  std::optional<BuiltInMesh> shape;
  fs::path file;
  std::vector<JobElement> layout;
  std::string indices;
  int index_bits = 32;
  std::optional<dxbc::Topology> topology;
  std::optional<Word> count, instances;
  dxbc::DrawCall call;  // its other arguments
};

struct ValueRange {
  bool Holds(double number) const { return lo <= number && number <= hi; }
  double lo = 0, hi = 0;
};

// What the author says that an output holds. Each number is all that its digits may stand for.
struct Expected {
  enum class Kind {
    Value,   // `numbers` are the channels of every pixel; one stands for them all
    Values,  // they follow one another, channel by channel and pixel by pixel
    Range,   // the one of them holds every channel
    Image,
  };

  Kind kind = Kind::Value;
  std::vector<std::optional<ValueRange>> numbers;
  fs::path image;
  std::string output;            // by its name in the job; empty for the pass's last
  std::optional<Region> pixels;  // all, unless it is given
  std::string text;              // the same in words
};

struct VertexSource {
  fs::path shader;
  std::string entry;
};

struct JobPass {
  // Whether the constant, such as "lights[2].color", is among those that are given.
  bool Sets(const std::string& constant) const;
  // The same, or it is in a buffer that is given whole.
  bool Gives(const dxbc::ConstantBuffer& buffer, const dxbc::Constant& constant) const {
    return constant_files.contains(buffer.name) || Sets(constant.name);
  }

  std::string name;
  fs::path shader;
  std::string entry = "main";
  std::optional<dxbc::Stage> stage;
  std::map<std::string, std::string> defines;
  std::vector<fs::path> include_folders;
  std::vector<std::string> flags;  // of the compiler, as fxc spells them
  std::string function;            // that is called in place of an entry point

  // Each by a name in the HLSL.
  std::map<std::string, std::string> bindings;  // the name of one of the job's resources
  std::map<std::string, std::vector<double>> constants;
  std::map<std::string, dxbc::Sampler> samplers;

  std::vector<std::string> targets;  // of SV_Target0 and on
  std::optional<std::array<Word, 3>> groups;
  std::string indirect;                               // the resource that has its call's arguments
  std::map<std::string, fs::path> constant_files;     // whole constant buffers, by name
  std::map<std::string, std::vector<double>> inputs;  // by semantic
  std::map<std::string, int> variants;  // which of its made-up forms a pixel input has
  std::map<std::string, ValueRange> ranges;
  std::set<std::string> allowed;  // kinds of hazard
  std::vector<Expected> expected;

  std::optional<VertexSource> vertex;
  std::map<std::string, std::vector<double>> vertex_constants;  // which win over `constants` there
  JobDraw draw;
  dxbc::PipelineState state;
  std::string depth;                  // the resource
  int samples = 0;                    // of the targets that do not say
  std::vector<std::string> resolves;  // of the targets, in order

  // Of the two passes that LoadStages makes of a draw. The first has the count of components that
  // the second takes of each output.
  std::optional<std::map<std::string, int>> wanted;
  bool follows_vertices = false;
  std::size_t number = 0;  // among the passes as they were given
};

struct Job {
  // The shaders and images that it is made from.
  std::vector<fs::path> Files() const;

  std::optional<dxbc::Int3> size;
  int usual_side = 512;  // of its square, if no size is given and no texture has one
  Unset unset = Unset::Generic;
  std::optional<Format> format;  // of the targets that have none of their own
  bool from_file = false;        // and not from a command's options
  std::map<std::string, JobResource> resources;
  std::vector<JobPass> passes;

  std::string witness;                  // the one kind of hazard that it is judged for, if any
  bool strict = false;                  // findings fail
  std::shared_ptr<const Job> as_given;  // before LoadStages
};

// Throws InputError.
Job ReadJob(const fs::path& file);

std::vector<std::string_view> FormatNames();
std::vector<std::string_view> HazardNames();

// These take what the command line and a job both spell alike. Files are relative to `folder`.
// "TEXCOORD0" for "TexCoord"
std::string SemanticOf(std::string_view text);
// ENTRY, in the file `shader`; FILE:ENTRY; or FILE, whose entry point is main.
VertexSource VertexSourceOf(const std::string& text, const fs::path& folder,
                            const fs::path& shader);
void NameMesh(const std::string& text, const fs::path& folder, JobDraw& draw);

// The bits of a number as a shader's scalar, or nothing if that cannot hold it.
std::optional<Word> WordOf(double number, dxbc::Scalar scalar);

}  // namespace glassproof
