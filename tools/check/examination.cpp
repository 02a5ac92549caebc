#include "check/examination.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "check/counters.h"
#include "check/floats.h"
#include "judge/output.h"

namespace glassproof {
namespace {

using dxbc::Resource;

// Makes `rows` those of `whole` that `part` has, in the memory that it has already.
void Take(Resource& rows, const Resource& whole, const Resource& part) {
  std::vector<Word> memory = std::move(rows.words);
  rows = part.Shape();
  rows.format = whole.format, rows.words = std::move(memory);
  rows.words.clear();
  rows.Allocate();
  if (!whole.words.empty()) {
    std::memcpy(rows.BytesOf(0), whole.BytesOf(whole.ElementAt(0, part.top)),
                rows.Elements() * rows.ElementBytes());
  }
}

// What the shader is sure to write starts as what it is unlikely to write, so that a device that
// leaves it out cannot be right by luck.
void Poison(Resource& contents, const Resource& allowed) {
  std::uint8_t poison[16];
  std::memset(poison, 0xa5, sizeof poison);
  if (contents.Typed() && !contents.format.IsInteger())
    contents.format.Encode(reference::PoisonFor(contents.format.encoding).cast<double>(), poison);
  const std::size_t bytes = contents.ElementBytes();
  std::uint8_t* to = contents.BytesOf(0);
  for (const dxbc::Written written : allowed.written) {
    if (written == dxbc::Written::Surely)
      bytes == 4 ? std::memcpy(to, poison, 4) : std::memcpy(to, poison, bytes);
    to += bytes;
  }
}

class Examiner {
 public:
  Examiner(const CompiledShader& shader, const BoundPass& bound, const Device& device,
           Retain retain)
      : shader_(shader), bound_(bound), device_(device), keeps_(retain == Retain::Contents) {}

  void Look(dxbc::Outputs& part) {
    if (!pass_) Begin();
    for (std::size_t i = 0; const BoundPass::Output& output : bound_.outputs) {
      Take(drawn_[i], *bound_.resources.at(output.resource), output.In(part));
      if (!output.IsReadBy(shader_.program) && bound_.invocation.counters.empty())
        Poison(drawn_[i], output.In(part));
      ++i;
    }
    pass_(drawn_);
    if (bound_.invocation.any_order_will_do) FollowOrder(part);
    for (std::size_t i = 0; i < drawn_.size(); ++i) {
      judges_[i].Look(bound_.outputs[i].In(part), drawn_[i]);
      KeepFloats(written_[i], drawn_[i], floats_[i]);
      if (!keeps_) continue;
      std::memcpy(written_[i].BytesOf(written_[i].ElementAt(0, drawn_[i].top)),
                  drawn_[i].BytesOf(0), drawn_[i].Elements() * drawn_[i].ElementBytes());
      const std::vector<dxbc::Author>& authors = bound_.outputs[i].In(part).authors;
      written_[i].authors.insert(written_[i].authors.end(), authors.begin(), authors.end());
    }
    if (dxbc::ComesInBands(shader_.program)) Redraw(part);
  }

  void Conclude(Prediction& to) && {
    pass_ = {};
    for (std::size_t i = 0; i < judges_.size(); ++i)
      to.judged.emplace_back(std::move(judges_[i]).Conclude()).floats = std::move(floats_[i]);
    to.written = std::move(written_);
  }

 private:
  void Begin() {
    pass_ = device_.prepare(shader_, bound_);
    for (const BoundPass::Output& output : bound_.outputs) {
      Resource& whole = written_.emplace_back(bound_.resources.at(output.resource)->Shape());
      if (keeps_) whole.Allocate();
      judges_.emplace_back(whole);
    }
  }

  // Puts what was appended in the order that the device chose.
  void FollowOrder(dxbc::Outputs& part) {
    const auto drawn = [&](Word slot) {
      return std::ranges::find_if(bound_.outputs,
                                  [slot](const BoundPass::Output& output) {
                                    return output.is_uav && output.slot == slot;
                                  }) -
             bound_.outputs.begin();
    };
    const std::map<Word, Word> placed = *PlacedUavs(shader_);
    for (const auto& [uav, counter] : placed) {
      MatchOrder(part.uavs.at(uav), *bound_.invocation.uavs.at(uav), drawn_[drawn(uav)],
                 bound_.invocation.counters.at(counter),
                 part.uavs.at(dxbc::kUavSlots + counter).values[0].high,
                 drawn_[drawn(dxbc::kUavSlots + counter)].words[0]);
    }
  }

  // A UAV must have the type that its shader declares, so only a target can be drawn so. What is
  // blended or resolved is rounded by its target, so not even that.
  void Redraw(dxbc::Outputs& part) {
    const auto rounds = [](const Resource& target) {
      return !target.format.IsInteger() && !target.format.IsDepth() &&
             target.format.encoding != Encoding::Float;
    };
    const auto& geometry = bound_.invocation.geometry;
    if (geometry &&
        (geometry->state.blends != dxbc::PipelineState{}.blends || bound_.invocation.samples > 1))
      return;
    const Region rows = drawn_[0].Bounds();
    if (std::ranges::none_of(drawn_, rounds) || rows.bottom > RowsRedrawn(rows.Width())) return;
    for (std::size_t i = 0; const BoundPass::Output& output : bound_.outputs) {
      Resource& drawn = drawn_[i++];
      if (!rounds(drawn)) {
        Take(drawn, *bound_.resources.at(output.resource), output.In(part));
        continue;
      }
      drawn.format = FormatNamed("rgba32f");
      drawn.Allocate();
      Poison(drawn, output.In(part));
    }
    pass_(drawn_);
    for (std::size_t i = 0; i < drawn_.size(); ++i) {
      if (rounds(written_[i])) judges_[i].LookUnrounded(bound_.outputs[i].In(part), drawn_[i]);
    }
  }

  const CompiledShader& shader_;
  const BoundPass& bound_;
  const Device& device_;
  bool keeps_;
  DevicePass pass_;
  std::vector<OutputJudge> judges_;
  std::vector<Resource> drawn_{bound_.outputs.size()};  // of one band
  std::vector<Resource> written_;
  std::vector<FloatImage> floats_{bound_.outputs.size()};
};

}  // namespace

Prediction Examine(const Subject& subject, BoundPass bound, Scale scale, const Device& device,
                   Retain retain) {
  Examiner examiner(subject.shader, bound, device, retain);
  Prediction prediction =
      Predict(subject, bound, scale, [&](dxbc::Outputs& part) { examiner.Look(part); });
  std::move(examiner).Conclude(prediction);
  return prediction;
}

std::vector<Resource> RunWhole(const Device& device, const CompiledShader& shader,
                               const BoundPass& bound) {
  std::vector<Resource> outputs;
  for (const BoundPass::Output& output : bound.outputs) {
    const Resource& before = *bound.resources.at(output.resource);
    Take(outputs.emplace_back(), before, before);
  }
  device.prepare(shader, bound)(outputs);
  return outputs;
}

}  // namespace glassproof
