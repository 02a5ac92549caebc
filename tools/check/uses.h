// What a shader does with its inputs, read from its bytecode, so that values can be made to suit.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "check/job.h"
#include "check/test_data.h"
#include "reference/dxbc/dataflow.h"

namespace glassproof {

// Of several uses of one constant, the last counts.
enum class Use {
  Any,
  Weight,    // in a sum of texels
  Scale,     // of a position or a coordinate
  Period,    // of a pattern, in pixels
  Exponent,  // of pow
  Offset,    // of a position
  Level,     // a mip or a layer
  Texel,     // one over a size
  Extent,    // a size, in pixels
  Bound,     // on a thread's id
  Index,     // into an array
  Count,     // of a loop's turns
};

inline constexpr int kAllAxes = 3;

struct ConstantUse {
  // Like an enumeration or a flag.
  bool IsChoice() const { return selects && !computes; }

  Use use = Use::Any;
  int axis = 0;                  // of a size; kAllAxes for the product
  std::optional<bool> as_float;  // how its bits are read, whatever its declared type
  std::set<double> cases;        // values that turn a comparison or a branch each way
  bool selects = false;          // it is tested for being one of them
  bool computes = false;         // it goes into arithmetic
  bool steers = false;           // some condition depends on it
};

struct Uses {
  Uses(const dxbc::Program& program, const dxbc::Dataflow& flow);

  // The constants that a node of kind Constant may read, by slot and offset.
  static std::vector<std::pair<Word, Word>> WordsOf(const dxbc::Program& program,
                                                    const dxbc::Node& node);

  std::map<std::pair<Word, Word>, ConstantUse> constants;  // of those that are read
  // For each raw or structured buffer, the words of a structure that are read as integers.
  std::map<std::pair<dxbc::File, Word>, std::set<Word>> integers;
  std::map<Word, TestData::Kind> pictures;  // by slot, the textures that hold no colours
  std::map<Word, int> coordinates;          // by input register, the components that are sampled at
  std::map<Word, std::set<double>> input_cases;  // by input register, what it is tested for being
  std::array<bool, 3> group_axes{};  // along which a thread can tell its group from the next
  Word shortest_array = 1 << 16;     // of those that are indexed at run time
};

}  // namespace glassproof
