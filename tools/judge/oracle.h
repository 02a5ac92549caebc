// An oracle says what one pass must read and what it may write. A client of the verifier makes one
// for each pass, from its own account of the work and not from the renderer's plan.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "judge/readback.h"

namespace glassproof {

// What a pass's numbers are.
enum class Quantity {
  Color,  // premultiplied by its alpha
  Distance,
  Position,
  Vector,
  Channels,  // four numbers of a shader that we know nothing about, shown as a colour
};

// Stands for an image by all that it depends on. Images with one hash may replace each other.
struct ImageId {
  std::uint64_t hash = 0;
  std::string name;  // for messages: "mask of element 2"
};

struct NamedImage {
  std::string name;
  ImageId id;
};

// The pixels of an oracle's images, by name, as the passes that made them left them.
using Inputs = std::map<std::string, Texture, std::less<>>;

struct Oracle {
  std::vector<NamedImage> inputs;  // all that the pass must have bound
  // A hash of all that `expect` depends on besides its images.
  std::uint64_t parameters = 0;
  // The result may refer to the inputs.
  std::function<Expectation(const Inputs& inputs)> expect;
  // Where the output must be as expected, even if the pass was told to write less.
  Islands covers;
  // The pixels whose widths count in the summary. Unless it is given, all that the pass wrote.
  std::optional<Region> measured;
  ImageId output;

  // Images that `expect` reads, though the pass does not. Those that were never kept are left out.
  std::vector<NamedImage> also_reads;
  bool keep_output = false;  // for the `also_reads` of a later oracle

  // For the report.
  std::string_view pass;
  std::string_view target;  // the format's name, unless this is given
  Quantity quantity = Quantity::Color;
  int element = -1;

  // `expect` reads `source` only at the pixel in hand, and outside `except` gives just that texel.
  // Equal bytes show that sooner than intervals do.
  struct Unchanged {
    std::variant<std::string, SharedReadback> source;  // an image's name, or its pixels
    Region except;
  };
  std::optional<Unchanged> unchanged;
};

}  // namespace glassproof
