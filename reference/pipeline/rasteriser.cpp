#include "reference/pipeline/rasteriser.h"

#include <bit>
#include <string>

namespace reference::dxbc {
namespace {

Value Interpolated(double ideal) {
  return Value::Of(static_cast<float>(ideal), {static_cast<float>(ideal - kInterpolationError),
                                               static_cast<float>(ideal + kInterpolationError)});
}

}  // namespace

Planes Invocation::PlanesOf(const Varying& input) const {
  if (const auto given = inputs.find(input.semantic); given != inputs.end()) return given->second;
  if (input.IsCoordinate()) return {{{0, 1, 0}, {0, 0, 1}, {}, {1}}};
  return {{{1}, {1}, {1}, {1}}};
}

void CheckInputsSupplied(const Program& program) {
  for (const Varying& input : program.inputs) {
    const std::string& name = input.semantic;
    const bool given = input.scalar == Scalar::Float
                           ? name == "SV_POSITION0" || input.IsCoordinate() || input.IsColor()
                           : name == "SV_ISFRONTFACE0" || name == "SV_PRIMITIVEID0";
    if (given || !input.IsRead()) continue;
    std::string reason = "the shader reads the input " + name +
                         ", but is given only SV_Position, and TEXCOORD and COLOR as floats";
    if (input.scalar == Scalar::Float && !name.starts_with("SV_")) {
      reason += ". If it is a coordinate, define its semantic as TEXCOORD: -D " +
                name.substr(0, name.find_last_not_of("0123456789") + 1) + "=TEXCOORD";
    }
    throw Refusal(reason);
  }
}

// A shader of very many registers gets a low tile, which needs less memory.
Rasteriser::Rasteriser(const Program& program, const Invocation& invocation, const Region& scissor)
    : program_(program),
      invocation_(invocation),
      scissor_(scissor),
      tile_height_(program.registers > 256 ? 2 : 8),
      first_{scissor.left & ~1, scissor.top & ~1},
      columns_((scissor.right - first_.left + Tile::kWidth - 1) / Tile::kWidth),
      rows_(scissor.Empty() ? 0 : (scissor.bottom - first_.top + tile_height_ - 1) / tile_height_) {
}

Tile Rasteriser::TileAt(Word number) const {
  const auto index = static_cast<int>(number);
  return {first_.left + index % columns_ * Tile::kWidth,
          first_.top + index / columns_ * tile_height_};
}

void Rasteriser::Interpolate(const Varying& input, const Tile& tile, dxbc::Lanes& lanes) const {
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
      to.Fill(Value::Exactly(input.semantic == "SV_ISFRONTFACE0" ? kTrue : 0));
    } else if (input.interpolation == Interpolation::Flat || plane == Plane{}) {
      to.Fill(Value::Exactly(plane.corner));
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

void Rasteriser::Fill(Word number, dxbc::Lanes& lanes) const {
  const Tile tile = TileAt(number);
  for (const Varying& input : program_.inputs) {
    if (input.IsRead()) Interpolate(input, tile, lanes);
  }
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

}  // namespace reference::dxbc
