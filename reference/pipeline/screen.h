// The draw of a pass that has no geometry: one triangle that covers the targets, with no test and
// no blending. Its coverage is known, so it is quicker and tighter than the rasteriser's.
#pragma once

#include <map>

#include "reference/machine/invocation.h"
#include "reference/machine/lanes.h"

namespace reference::dxbc {

// A batch of pixels, in 2 x 2 quads. A quad's lanes are its top left, top right, bottom left and
// bottom right.
struct Tile {
  static constexpr int kWidth = 32;

  int X(int lane) const { return left + (lane % (2 * kWidth) / 4) * 2 + lane % 2; }
  int Y(int lane) const { return top + lane / (2 * kWidth) * 2 + lane / 2 % 2; }

  int left, top;  // which are even
};

class Screen {
 public:
  // It draws the `scissor`, which lies within the viewport.
  Screen(const Program& program, const Invocation& invocation, const Region& scissor);

  Word Tiles() const { return static_cast<Word>(columns_ * rows_); }
  int Lanes() const { return Tile::kWidth * tile_height_; }
  Tile TileAt(Word number) const;

  // Sets the inputs, and stops the lanes that neither draw nor help.
  void Fill(Word number, dxbc::Lanes& lanes) const;
  void Write(Word number, const dxbc::Lanes& lanes, std::map<Word, Resource>& targets) const;

 private:
  void Interpolate(const Varying& input, const Tile& tile, dxbc::Lanes& lanes) const;

  const Program& program_;
  const Invocation& invocation_;
  Region scissor_;
  int tile_height_;
  Tile first_;
  int columns_, rows_;
};

}  // namespace reference::dxbc
