// What depends only on a layer's shape: its mask, distance, normal and silhouette.
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>
#include "glass/oracles/table.h"

namespace glassproof::oracles {
namespace {

// A pass that fills a layer's grid.
Oracle OnGrid(const Subject& s, std::vector<NamedImage> inputs, decltype(Oracle::expect) expect,
              std::uint64_t parameters = 0) {
  return {std::move(inputs), parameters, std::move(expect), s.Grid()};
}

Oracle Mask(const Subject& s) {
  const ref::Placement place = s.Place();
  return OnGrid(
      s, {{"picture", s.images.pictures.Of(s.Layer().image)}},
      [=](auto&) { return ref::Mask<Interval>(*s.Layer().image, place); },
      HashOfNumbers({place.corner.x(), place.corner.y(), place.size.x(), place.size.y(),
                     1.0 * place.Grid().right, 1.0 * place.Grid().bottom}));
}

Oracle Seed(const Subject& s) {
  const LayerOutline outline = s.Layer().config.outline;
  return OnGrid(
      s, {{"mask", s.Output("mask")}},
      [outline](auto& in) { return ref::Seed<Interval>(in.at("mask"), outline); },
      static_cast<int>(outline));
}

Oracle Flood(const Subject& s) {
  const std::vector<int> jumps = s.Place().Jumps();
  const int jump = s.label.round < std::ssize(jumps) ? jumps[s.label.round] : 1;
  const auto expect = [jump](const Inputs& in) { return ref::Flood(in.at("seeds"), jump); };
  return OnGrid(s, {{"seeds", s.Flooded(s.label.round)}}, expect, jump);
}

Oracle Distance(const Subject& s) {
  const ref::Placement place = s.Place();
  return OnGrid(
      s, {{"seeds", s.Flooded(place.Jumps().size())}, {"mask", s.Output("mask")}},
      [=](auto& in) { return ref::Distance<Interval>(in.at("seeds"), in.at("mask"), place.reach); },
      place.reach);
}

// Jump flooding is not exact. This holds the distance that it leads to against the true one.
Oracle FloodAccuracy(const Subject& s, Oracle oracle) {
  oracle.pass = "flood";
  oracle.target = "exact";
  oracle.also_reads = {{"unflooded", s.Output("seed")}};
  oracle.expect = [place = s.Place()](auto& in) {
    return ref::FloodedDistance(in.at("unflooded"), in.at("mask"), place);
  };
  return oracle;
}

Oracle Smooth(const Subject& s) {
  const Axis axis = s.Direction();
  return OnGrid(s, {{"source", s.Output(axis == Axis::Horizontal ? "distance" : "smooth_h")}},
                [axis](auto& in) { return ref::Smooth<Interval>(in.at("source"), axis); });
}

Oracle Normal(const Subject& s) {
  return OnGrid(
      s, {{"smoothed", s.Output("smooth_v")}, {"distance", s.Output("distance")}},
      [](auto& in) { return ref::Normal<Interval>(in.at("smoothed"), in.at("distance")); });
}

Oracle Silhouette(const Subject& s) {
  const ref::Layer<Interval> layer = s.LayerFormulas();
  const int margin = layer.ShadowMargin();
  Hash parameters = Hash().Add(margin);
  if (const LayerConfig& config = s.Layer().config; config.shadow.kind == ShadowKind::LayerColor) {
    const auto& [from, to, angle] = config.tint;
    parameters.Add({from.r, from.g, from.b, from.a, to.r, to.g, to.b, to.a, angle});
  }
  const auto expect = [layer](const Inputs& in) -> Expectation {
    return [layer, &mask = in.at("mask")](int x, int y) { return layer.Silhouette(mask, x, y); };
  };
  return {{{"mask", s.Output("mask")}},
          parameters.Value(),
          expect,
          s.Grid().Grown(margin, margin).Moved(margin, margin)};
}

}  // namespace

std::vector<Row> FieldRows() {
  return {
      {"mask", Mask, Quantity::Color, Scope::Kept},
      {"seed", Seed, Quantity::Position, Scope::Kept},
      {"flood", Flood, Quantity::Position},
      {"distance", Distance, Quantity::Distance, Scope::Element, FloodAccuracy},
      {"smooth_h", Smooth, Quantity::Distance},
      {"smooth_v", Smooth, Quantity::Distance},
      {"normal", Normal, Quantity::Vector, Scope::Kept},
      {"silhouette", Silhouette},
  };
}

}  // namespace glassproof::oracles
