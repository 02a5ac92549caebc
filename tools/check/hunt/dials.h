// The inputs of a pass, as numbers that a search can turn.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/prediction.h"

namespace glassproof {

// A constant's vector or matrix, an input of a stage, or all the texels of a texture.
struct Dial {
  enum class Kind { Constant, Input, Texels };

  struct Part {
    double number = 0;  // as it stands; of an input or a texture, at one pixel
    std::optional<ValueRange> range;
    bool made_up = false, read = true;
    Word offset = 0;  // in its constant buffer, or its register
    ConstantUse use;
  };

  bool IsFloat() const { return scalar == dxbc::Scalar::Float; }
  int Size() const { return static_cast<int>(parts.size()); }

  Kind kind;
  std::string name;  // as the shader has it
  std::string key;   // as a job has it: a whole variable, a semantic or a resource
  int first = 0;     // among the numbers of that variable
  Word slot = 0;     // of its buffer or texture, or its register
  dxbc::Scalar scalar = dxbc::Scalar::Float;
  bool is_matrix = false;
  std::vector<Part> parts;
};

struct Edit {
  auto operator<=>(const Edit&) const = default;

  int dial, part;
  double number;
};
using Edits = std::vector<Edit>;

// All that the shader reads, as `bound` has them.
std::vector<Dial> DialsOf(const Subject& subject, const BoundPass& bound);

// Those that the nodes depend on, in any way.
std::set<int> DialsBehind(const CompiledShader& shader, const std::vector<Dial>& dials,
                          const std::vector<int>& nodes);
// Those that an instruction's results depend on.
std::set<int> DialsBehind(const CompiledShader& shader, const std::vector<Dial>& dials, Word at);

// A dial's numbers once it is edited.
std::vector<double> NumbersOf(const std::vector<Dial>& dials, int dial, const Edits& edits);

// Whether each is of a number that has a range.
bool AreInRanges(const std::vector<Dial>& dials, const Edits& edits);

// "exponent = 0 and each texel of mask is (1, 1, 0, 1)"
std::string Describe(const std::vector<Dial>& dials, const Edits& edits);

}  // namespace glassproof
