// The values that can be made up for the inputs that nobody gave. Each such input is a knob with a
// few options, the likeliest first. Knobs go by name, so that two shaders can share them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "check/roles.h"
#include "check/test_data.h"
#include "reference/pipeline/execute.h"

namespace glassproof {

// An option for each knob.
using Choice = std::vector<int>;

// What a made-up size goes by.
struct Sizes {
  dxbc::Int3 picture{1, 1, 1};
  dxbc::Int3 threads{1, 1, 1};  // a bound above the id of each that has something to write
};

// From `low` to `high`, times a power of a size.
struct Draw {
  double low, high = low;
  dxbc::Int3 Sizes::*size = nullptr;
  int power = 1;
};

struct Knob {
  enum class Kind { Constant, Contents, Mips, Input };
  static constexpr int kZero = -1;   // an option of any constant
  static constexpr int kLarge = -2;  // of one that MayBeLarge: its integers have high bits

  bool MayBeLarge() const;

  Kind kind;
  std::string name;   // without indices: the elements of an array turn together
  int component = 0;  // of a vector; a matrix is one knob
  int options = 1;
  int usual = 1;  // how many of the first options a real program might well give

  dxbc::Constant first;  // of the numbers that it sets
  ConstantUse use;
  std::optional<ValueRange> range;
  std::vector<Draw> draws;
  std::vector<TestData::Range> ranges;
  TestData data;
  int coordinates = 0;  // the components of a pixel input that are sampled at
  int index = 0;        // tells it from the other inputs
  int skipped = 0;      // of an input whose variant is given, the options before that
  Role role = Role::Plain;
};

// What a pixel input is on a mesh. Inputs of one role are turned, so that they differ.
struct Facet {
  Role role = Role::Plain;
  int turns = 0;
  bool reversed = false;
};

// The widest kind among the outputs of a pass.
enum class Targets { Normalized, Integers, Floats };

class Guesses {
 public:
  // `resources` are the names of those that need contents. With no knobs, every input is as for
  // --unset zero.
  void Add(const JobPass& pass, const CompiledShader& shader,
           const std::set<std::string>& resources, Targets targets);

  const std::vector<Knob>& Knobs() const { return knobs_; }
  // Whether a pixel shader's inputs make sense only on a mesh.
  bool NeedsMesh() const { return needs_mesh_; }
  // The size of a trial, where the job is no smaller.
  dxbc::Int3 TrialSize() const { return trial_size_; }

  // Set 0 has the likeliest values, and each other set other usual ones.
  Choice Set(int number) const;
  // The same, with zero for each constant that a program might well set so.
  Choice Zeroed(Choice choice) const;
  // The knobs that the marked nodes of a shader read.
  std::set<int> ReadBy(const CompiledShader& shader, const std::vector<bool>& nodes) const;

  // These give nothing for an input that has no knob.
  std::optional<Word> WordOf(const Choice& choice, const dxbc::Constant& constant,
                             const Sizes& sizes) const;
  std::optional<dxbc::Planes> PlanesOf(const Choice& choice, const dxbc::Varying& input,
                                       const Sizes& sizes) const;
  Facet FacetOf(const Choice& choice, const dxbc::Varying& input) const;
  TestData DataOf(const Choice& choice, const std::string& resource) const;

  // "gain.y is 0.4"
  std::string Describe(const Choice& choice, int number, const Sizes& sizes) const;
  // "a loop's count", or nothing.
  std::string PurposeOf(const Choice& choice, const dxbc::Constant& constant) const;

 private:
  using Key = std::tuple<Knob::Kind, std::string, int>;

  static Key KeyOf(const dxbc::Constant& constant);
  std::optional<int> Find(const Key& key) const;
  Knob& KnobFor(const Key& key);
  void AddConstants(const JobPass& pass, const CompiledShader& shader);
  void AddInputs(const JobPass& pass, const CompiledShader& shader);
  void AddResource(const dxbc::Binding& binding, bool written, Targets targets,
                   std::set<Word> integers);

  std::vector<Knob> knobs_;
  std::map<Key, int> numbers_;
  int resources_ = 0, other_inputs_ = 0;
  bool needs_mesh_ = false;
  dxbc::Int3 trial_size_{64, 32, 1};
};

// As --set takes it.
std::string NumberText(Word bits, dxbc::Scalar scalar);

}  // namespace glassproof
