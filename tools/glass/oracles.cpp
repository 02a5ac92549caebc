#include "glass/oracles.h"
#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "glass/oracles/table.h"
#include "io/hash.h"
#include "reference/glass/background.h"
#include "reference/glass/formats.h"

namespace glassproof {
namespace {

using namespace oracles;  // NOLINT(google-build-using-namespace): this file is their table

Oracle Background(const Subject& s) {
  const Scene& scene = s.images.scene;
  // Pictures are taken from the scene, which checks their upload too.
  const auto expect = [&scene](const Inputs&) {
    return ref::Background<Interval>(scene.width, scene.height, scene.background,
                                     scene.background_image.get());
  };
  Oracle oracle{{}, s.images.Background().hash, expect, s.images.Bounds()};
  if (scene.background_image)
    oracle.inputs = {{"picture", s.images.pictures.Of(scene.background_image)}};
  oracle.output = s.images.Background();
  oracle.keep_output = true;
  return oracle;
}

Oracle Copy(const Subject& s) {
  const bool whole = s.label.finishes || s.written.Contains(s.Area());
  return {.inputs = {{"source", s.Below()}},
          .expect = [](const Inputs& in) { return Unchanged(in.at("source")); },
          .covers = whole ? s.Area() : Islands{},
          .output = whole ? s.Below() : ImageId{0, "copy of a part of the frame"},
          .unchanged = {{"source"}}};
}

// An image keeps its identity from one format to another.
Oracle Unpack(const Subject& s) {
  const auto expect = [target = s.images.scene.target.value()](const Inputs& in) -> Expectation {
    return [target, &source = in.at("source")](int x, int y) {
      return ref::Unpacked(ref::Load<Interval>(source, x, y), target);
    };
  };
  const ImageId& backdrop = s.images.Background();
  return {{{"source", backdrop}}, backdrop.hash, expect, s.Area(), {}, backdrop};
}

// A pixel that the frame left as it was unpacked keeps its bits.
Oracle Pack(const Subject& s) {
  const auto expect = [target = s.images.scene.target.value()](const Inputs& in) -> Expectation {
    return [target, &frame = in.at("frame"), &unpacked = in.at("unpacked"),
            &original = in.at("original")](int x, int y) {
      if ((frame.Texel(x, y) == unpacked.Texel(x, y)).all())
        return ref::Load<Interval>(original, x, y);
      return ref::Packed(ref::Load<Interval>(frame, x, y), target);
    };
  };
  const ImageId &backdrop = s.images.Background(), &frame = s.images.frames.back();
  return {.inputs = {{"frame", frame}, {"unpacked", backdrop}, {"original", backdrop}},
          .parameters = backdrop.hash,
          .expect = expect,
          .covers = s.Area(),
          .output = frame};
}

// In the order in which a frame runs them.
const std::vector<Row>& Table() {
  static const std::vector<Row> table = [] {
    std::vector<Row> rows{{"background", Background, Quantity::Color, Scope::Frame},
                          {"copy", Copy, Quantity::Color, Scope::Frame},
                          {"unpack", Unpack, Quantity::Color, Scope::Frame}};
    for (const std::vector<Row>& part : {FieldRows(), BlurRows(), ElementRows()})
      rows.insert(rows.end(), part.begin(), part.end());
    rows.push_back({"pack", Pack, Quantity::Color, Scope::Frame});
    return rows;
  }();
  return table;
}

const Row& RowOf(std::string_view pass) {
  const auto row = std::ranges::find(Table(), pass, &Row::pass);
  if (row == Table().end()) throw std::logic_error("no oracle for the pass " + std::string(pass));
  return *row;
}

Oracle OwnOracle(const PassClaim& claim) {
  const Row& row = RowOf(claim.pass);
  Oracle oracle = row.make({claim});
  oracle.pass = row.pass;
  oracle.quantity = row.quantity;
  oracle.element = row.scope == Scope::Frame ? -1 : claim.label.element;
  oracle.keep_output |= row.scope == Scope::Kept;
  if (oracle.output.name.empty()) {
    Hash hash = Hash().Add(row.pass).Add(oracle.parameters);
    for (const NamedImage& input : oracle.inputs) hash.Add(input.id.hash);
    oracle.output = {hash.Value(), fmt::format("{} of element {}", row.pass, oracle.element)};
  }
  return oracle;
}

}  // namespace

std::vector<Oracle> OraclesFor(const PassClaim& claim) {
  std::vector oracles{OwnOracle(claim)};
  if (const auto further = RowOf(claim.pass).further_check)
    oracles.push_back(further({claim}, oracles[0]));
  return oracles;
}

ImageId OutputOf(const PassClaim& claim) { return OwnOracle(claim).output; }

Region NearGlass(const Scene& scene, int first, int count) {
  Region glass;
  const auto add = [&](const Rect& rect) { glass = glass | ref::Around(rect, 2, scene.Bounds()); };
  for (int i = first; i < first + count; ++i) {
    add(RectOf(scene.elements[i]));
    if (GroupOf(scene.elements[i]) == 0) continue;
    for (const PanelElement& member : ref::MembersOf(scene, i)) add(member.rect);
  }
  return glass;
}

std::vector<std::string_view> PassNames() {
  std::vector<std::string_view> names;
  for (const Row& row : Table()) names.push_back(row.pass);
  return names;
}

Quantity QuantityOf(std::string_view pass) { return RowOf(pass).quantity; }

std::string NameOf(Path path) {
  constexpr const char* kNames[] = {"auto", "direct", "pixel", "compute"};
  return kNames[static_cast<int>(path)];
}

}  // namespace glassproof
