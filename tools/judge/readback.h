// What is recorded of a GPU's work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "io/errors.h"
#include "reference/texture/texture.h"
#include "reference/types/islands.h"

namespace reference::dxbc {
struct Invocation;
}

namespace glassproof {

using reference::Encoding, reference::Format, reference::Interval, reference::Texture;

// For each pixel and channel, the interval that a conforming GPU may return.
using Expectation = reference::Shader<Interval>;

// A texture's pixels at one moment, in the texture's own precision.
class Readback {
 public:
  struct Rows {
    const void* first;
    std::size_t pitch;  // in bytes
    int count;
  };

  // Copies the rows that `rows_from` gives, band after band, and puts red first.
  Readback(const Format& of, const Region& size, const std::function<Rows(int y)>& rows_from);

  Texture View() const;  // converts a texel when it is read, and must not outlive this
  Texture Decode() const;
  Image8 ToImage8() const;  // of an 8-bit format

  std::uint64_t HashWithin(const Region& region) const;
  // Whether both hold the same bytes in all of `area` that lies outside `hole`.
  bool Equals(const Readback& other, const Region& area, const Region& hole) const;

  Format format;
  Region bounds;
  std::uint64_t hash;  // equal for equal pixels

 private:
  std::unique_ptr<std::uint8_t[]> bytes_;
};

// What the reports of verify call it.
std::string_view TargetName(const Format& format);

// The bytes of a back buffer that holds these texels, row after row.
std::vector<std::uint8_t> Encode(const Format& format, const Texture& texels);

using SharedReadback = std::shared_ptr<const Readback>;

// Tells one of the GPU's textures from another. The verifier never looks behind it.
using TextureHandle = const void*;

// Enough of a pass to cover `window`, as the CPU takes it. It has one output.
using Invoker = std::function<reference::dxbc::Invocation(const Region& window)>;

// One draw, dispatch or copy, as it was issued, and what it drew.
struct RecordedPass {
  Islands Written() const { return islands.Empty() ? region : islands & region; }

  std::string_view bytecode;  // empty for the device's own copy
  std::vector<std::byte> constants;
  std::map<std::string_view, TextureHandle> inputs;
  TextureHandle output = nullptr;  // null if no later pass can read it
  Region region;                   // holds the pixels that it was told to write

  // With neither of these, the pass was not run, and only its inputs are checked.
  SharedReadback stored;  // its output
  SharedReadback probe;   // the same call drawn into float32, where 8 bits cannot hide a fault

  Invoker invoker;        // may be empty; it is good until the next pass runs
  bool edited = false;    // its shader may reach the right result in another way than the reference
  Islands islands;        // if there are any, it was told to leave the rest of the region alone
  bool withheld = false;  // from the device, for a hazard
};

}  // namespace glassproof
