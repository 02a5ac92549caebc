#include "reference/pipeline/screen.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <map>

namespace reference::dxbc {
namespace {

Value Interpolated(double ideal) {
  const double error = kInterpolationError * std::max(1.0, std::abs(ideal) / 2);
  return Value::Of(static_cast<float>(ideal),
                   {static_cast<float>(ideal - error), static_cast<float>(ideal + error)});
}

}  // namespace

Planes Invocation::PlanesOf(const Varying& input) const {
  if (const auto given = inputs.find(input.semantic); given != inputs.end()) return given->second;
  if (input.IsColor()) return {{{1}, {1}, {1}, {1}}};
  if (input.scalar != Scalar::Float) return {};
  return {{{0, 1, 0}, {0, 0, 1}, {}, {1}}};
}

// A shader of very many registers gets a low tile, which needs less memory.
Screen::Screen(const Program& program, const Invocation& invocation, const Region& scissor)
    : program_(program),
      invocation_(invocation),
      scissor_(scissor),
      tile_height_(program.registers > 256 ? 2 : 8),
      first_{scissor.left & ~1, scissor.top & ~1},
      columns_((scissor.right - first_.left + Tile::kWidth - 1) / Tile::kWidth),
      rows_(scissor.Empty() ? 0 : (scissor.bottom - first_.top + tile_height_ - 1) / tile_height_) {
}

Tile Screen::TileAt(Word number) const {
  const auto index = static_cast<int>(number);
  return {first_.left + index % columns_ * Tile::kWidth,
          first_.top + index / columns_ * tile_height_};
}

void Screen::Interpolate(const Varying& input, const Tile& tile, dxbc::Lanes& lanes) const {
  const int first = std::countr_zero(static_cast<unsigned>(input.mask));
  const Planes planes = invocation_.PlanesOf(input);
  const Region& viewport = invocation_.viewport;
  for (int c = 0; first + c < 4 && (input.mask >> (first + c) & 1); ++c) {
    Component& to = lanes.At(program_.first_input + input.number, first + c);
    const auto each = [&](const auto& value) {
      Pack* packs = to.Overwrite();
      for (int lane = 0; lane < lanes.Count(); ++lane)
        packs[lane / kPackLanes].Set(lane % kPackLanes, value(tile.X(lane), tile.Y(lane)));
    };
    const Plane& plane = planes[c];
    if (input.semantic == "SV_POSITION0" && c < 2) {
      each([c](int x, int y) { return Value::Exactly(static_cast<float>(c == 0 ? x : y) + 0.5f); });
    } else if (input.semantic == "SV_POSITION0") {
      to.Fill(c == 2 ? Value() : Interpolated(1));
    } else if (input.scalar != Scalar::Float) {
      to.Fill(
          Value::Exactly(input.semantic == "SV_ISFRONTFACE0" ? kTrue : plane.Bits(input.scalar)));
    } else if (input.interpolation == Interpolation::Flat || plane == Plane{}) {
      to.Fill(Value::Exactly(plane.Bits(Scalar::Float)));
    } else {
      const double across = 1.0 * plane.across / viewport.Width(),
                   down = 1.0 * plane.down / viewport.Height();
      each([&](int x, int y) {
        return Interpolated(plane.corner + across * (x - viewport.left + 0.5) +
                            down * (y - viewport.top + 0.5));
      });
    }
  }
}

void Screen::Fill(Word number, dxbc::Lanes& lanes) const {
  const Tile tile = TileAt(number);
  for (const Varying& input : program_.inputs) {
    if (input.IsRead()) Interpolate(input, tile, lanes);
  }
  lanes.At(Program::kCoverage, 0).Fill(Value::Exactly(Word{1}));
  if (scissor_.Contains({tile.left, tile.top, tile.left + Tile::kWidth, tile.top + tile_height_}))
    return;

  // A lane outside only helps its quad to take derivatives.
  const auto inside = [&](int lane) { return scissor_.Contains(tile.X(lane), tile.Y(lane)); };
  for (const int lane : lanes.Running()) {
    if (inside(lane)) continue;
    lanes.At(Program::kDiscarded, 0).Set(lane, Value::Exactly(kTrue));
    const bool helps =
        program_.takes_derivatives && (inside(lane ^ 1) || inside(lane ^ 2) || inside(lane ^ 3));
    if (!helps) lanes.Send(lane, static_cast<Word>(program_.code.size()));
  }
  lanes.Regroup();
}

void Screen::Write(Word number, const dxbc::Lanes& lanes, std::map<Word, Resource>& targets) const {
  const Tile tile = TileAt(number);
  const Column discards = lanes.Read(Program::kDiscarded, 0);
  for (auto& [slot, target] : targets) {
    const Resource& before = *invocation_.targets.at(slot);
    const Region bounds = target.Bounds();
    Column colors[4];
    for (int c = 0; c < 4; ++c) colors[c] = lanes.Read(program_.first_output + slot, c);
    for (int lane = 0; lane < lanes.Count(); ++lane) {
      const int x = tile.X(lane), y = tile.Y(lane);
      if (!bounds.Contains(x, y)) continue;
      const std::size_t texel = target.ElementAt(x, y);
      Value* values = &target.values[4 * texel];
      for (int c = 0; c < target.format.channels; ++c) values[c] = colors[c][lane];
      target.written[texel] = Written::Surely;
      if (discards.IsCertain(lane) && discards.Nominal(lane) == 0) continue;

      const Value discarded = discards[lane];
      target.written[texel] = discarded.nominal == 0 ? Written::Nominally : Written::No;
      for (int c = 0; c < target.format.channels; ++c) {
        const Value kept =
            before.HasContents() ? before.Load(4 * before.ElementAt(x, y) + c) : Value();
        values[c] = Select(discarded, kept, values[c]);
      }
    }
  }
}

}  // namespace reference::dxbc
