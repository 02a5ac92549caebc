#include "frame/check/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <functional>
#include <iterator>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "check/explain.h"
#include "frame/check/probes.h"
#include "judge/describe.h"
#include "judge/output.h"
#include "reference/pipeline/thread_log.h"

namespace glassproof::frame {
namespace {

using dxbc::File;

// The mark of a texel that holds NaN, if any does. That of a fault comes first.
std::optional<Mark> MarkOfNan(const dxbc::Resource& contents, const std::vector<Mark>& marks) {
  std::optional<Mark> found;
  if (contents.Typed() && (contents.format.IsInteger() || contents.format.IsNormalized()))
    return found;
  for (std::size_t i = 0, count = contents.Elements(); i < count; ++i) {
    if (contents.Typed() ? !contents.format.Decode(contents.BytesOf(i)).isNaN().any()
                         : !std::isnan(dxbc::AsFloat(contents.words[i])))
      continue;
    if (!marks.empty() && IsCall(marks[i])) return marks[i];
    found = kClean;
    if (marks.empty()) break;
  }
  return found;
}

std::optional<FrameHazard> NanInResources(Ledger& ledger, const BoundCall& call,
                                          const BoundStage& stage) {
  std::optional<FrameHazard> found;
  const auto look = [&](const dxbc::Resource& contents, const std::vector<Mark>& marks,
                        Id<Resource> resource, File file, Word slot) {
    if (found && found->party != Party::Program) return;
    const std::optional<Mark> mark = MarkOfNan(contents, marks);
    if (!mark || (found && !IsCall(*mark))) return;
    Word origin = IsCall(*mark) ? *mark : ledger.last_writers[resource];
    // A draw that passed has only left it there.
    if (!IsCall(*mark) && origin && RunsShaders(ledger.capture.All<Call>()[origin - 1].verb) &&
        ledger.result.calls[origin - 1].verdict == CallVerdict::Passed)
      origin = 0;
    const std::string name = Label(ledger.capture, resource);
    found = HazardAt(ledger, stage.id, FirstUse(stage.Program(), file, slot), kNanInput,
                     origin ? fmt::format("{} has NaN from call {}", name, origin)
                            : name + " holds NaN that no judged call of the capture made");
    found->origin = origin;
    if (!origin)
      found->remedy =
          "Capture an earlier frame, to see what makes it. Once that is mended, capture again.";
    if (IsCall(*mark))
      found->party = std::max(ledger.result.calls[origin - 1].party, Party::Shader);
  };
  for (const BoundStage::Input& input : stage.inputs)
    look(input.texels->contents, input.texels->marks, input.resource, File::Resource, input.slot);
  for (const BoundOutput& output : call.outputs) {
    if (output.is_uav && output.is_read && &stage == &call.last)
      look(output.before, output.marks, output.window.resource, File::Uav, output.slot);
  }
  return found;
}

std::optional<FrameHazard> NanInConstants(Ledger& ledger, const BoundStage& stage) {
  for (const auto& [slot, words] : stage.invocation.constants) {
    for (const dxbc::Constant& constant : stage.Program().constant_buffers.at(slot).constants) {
      if (!constant.used || constant.scalar != dxbc::Scalar::Float ||
          constant.offset >= words.size() || !std::isnan(dxbc::AsFloat(words[constant.offset])))
        continue;
      return HazardAt(ledger, stage.id,
                      FirstUse(stage.Program(), File::ConstantBuffer, slot, constant.offset / 4),
                      kNanInput, fmt::format("the constant {} is NaN", Printable(constant.name)));
    }
  }
  return {};
}

std::optional<FrameHazard> NanInVertices(Ledger& ledger, const BoundStage& stage) {
  if (!stage.invocation.mesh) return {};
  for (const dxbc::Attribute& attribute : stage.invocation.mesh->attributes) {
    for (std::size_t word = 0; word < 4 * attribute.Count() && !attribute.format.IsInteger();
         ++word) {
      if (std::isnan(attribute.At(word / 4, static_cast<int>(word % 4)).Nominal())) {
        return HazardAt(ledger, stage.id, dxbc::kTrue, kNanInput,
                        fmt::format("{} is NaN at a vertex", Printable(attribute.semantic)));
      }
    }
  }
  return {};
}

// Whether the instruction that a NaN is put down to only met one.
bool MetNan(const BoundStage& stage, const dxbc::Hazard& hazard) {
  if (IsHandedOn(stage.Program(), hazard.taint)) return true;
  const dxbc::Unit unit = dxbc::InfoOf(stage.Program().code[hazard.taint.Origin()].op).unit;
  if (unit == dxbc::Unit::Texture || unit == dxbc::Unit::Memory) return true;
  for (const dxbc::Moment& moment : LogHazard(stage.Program(), stage.invocation, hazard).moments) {
    if (moment.at != hazard.taint.Origin()) continue;
    for (const dxbc::Value4& source : moment.sources) {
      if (std::ranges::any_of(source, [](const dxbc::Value& one) {
            return std::isnan(one.Nominal()) && one.taint.Level() < dxbc::Effect::Nan;
          }))
        return true;
    }
  }
  return false;
}

// Of an executed output, or of known contents. It starts at the origin.
dxbc::Resource Excerpt(const dxbc::Resource& whole, const Region& part) {
  dxbc::Resource cut = whole.Shape();
  cut.dimension = whole.samples > 1 ? dxbc::Dimension::Texture2DMS : dxbc::Dimension::Texture2D;
  cut.size = {part.Width(), part.Height(), 1}, cut.left = cut.top = 0;
  if (whole.values.empty()) cut.Allocate();
  const auto count = static_cast<std::size_t>(part.Width());
  for (int y = part.top; y < part.bottom; ++y) {
    const std::size_t first = whole.ElementAt(part.left, y);
    if (whole.values.empty()) {
      std::memcpy(cut.BytesOf(cut.ElementAt(0, y - part.top)), whole.BytesOf(first),
                  count * whole.ElementBytes());
    } else {
      std::copy_n(&whole.values[4 * first], 4 * count, std::back_inserter(cut.values));
      std::copy_n(&whole.written[first], count, std::back_inserter(cut.written));
    }
  }
  return cut;
}

CheckedOutput Judged(const dxbc::Resource& allowed, const dxbc::Resource& actual, int left,
                     int top) {
  OutputJudge judge(actual);
  judge.Look(allowed, actual);
  CheckedOutput output = std::move(judge).Conclude();
  output.pictured = output.pictured.Moved(left, top);
  for (PackedReadings::Tile& tile : output.readings.tiles)
    tile.region = tile.region.Moved(left, top);
  if (auto& failure = output.result.failure) {
    failure->bounds = failure->bounds.Moved(left, top);
    failure->worst_x += left, failure->worst_y += top;
    failure->blame = Blame::Driver;
    failure->reference = failure->gpu = {};
  }
  return output;
}

}  // namespace

bool IsHandedOn(const dxbc::Program& program, dxbc::Taint taint) {
  return taint == dxbc::Taint(dxbc::Effect::Nan, dxbc::HazardKind::Nan,
                              static_cast<Word>(program.code.size() - 1));
}

FrameHazard Identify(Ledger& ledger, const BoundCall& call, const BoundStage& stage,
                     const dxbc::Hazard& hazard) {
  if (hazard.taint.Level() == dxbc::Effect::Nan) {
    std::optional<FrameHazard> handed = NanInResources(ledger, call, stage);
    if (!handed) handed = NanInConstants(ledger, stage);
    if (!handed) handed = NanInVertices(ledger, stage);
    if (handed && MetNan(stage, hazard)) return *handed;
  }
  FrameHazard found;
  AsSubject(ledger, stage.id,
            [&](const Subject& subject) { found = {Explained(subject, hazard)}; });
  if (hazard.taint.Kind() == dxbc::HazardKind::VariantPosition) {
    AsSubject(ledger, call.vertex->id, [&](const Subject& subject) {
      found.place = PlaceOf(subject, ledger.shaders.PositionOf(call.vertex->id).last);
    });
  }
  return found;
}

// Where a hazard is sure to occur, it adds nothing that it may occur at other pixels too.
void AddSightings(Ledger& ledger, const BoundStage& stage, const Taints& taints) {
  std::vector<dxbc::Hazard> told;
  for (const auto& [taint, seen] : std::views::reverse(taints)) {
    const dxbc::Hazard& hazard = seen.hazard;
    if (std::ranges::any_of(told, [&](const dxbc::Hazard& one) { return SameCause(one, hazard); }))
      continue;
    told.push_back(hazard);
    FrameHazard found = seen.found;
    found.count = hazard.count, found.x = hazard.x, found.y = hazard.y;
    ledger.Add(std::move(found), [&](FrameHazard& first) {
      if (first.kind == kNanInput) return;
      AsSubject(ledger, stage.id, [&](const Subject& subject) {
        Diagnose(subject, hazard, LogHazard(stage.Program(), stage.invocation, hazard),
                 ledger.shaders.sources, first);
      });
    });
  }
}

std::optional<CheckedOutput> PictureOfFault(const BoundCall& call, const BoundOutput& output,
                                            const dxbc::Resource& after, const Region& wrong,
                                            const Region& spot,
                                            const std::function<void(dxbc::Outputs&)>& arrange) {
  constexpr int kMargin = 24, kReach = 256;
  if (after.IsBuffer() && after.Elements() > 1 << 20) return {};
  const int samples = after.samples;
  const Region middle = !spot.Empty() ? spot
                                      : Region::OfSize(1, 1).Moved((wrong.left + wrong.right) / 2,
                                                                   (wrong.top + wrong.bottom) / 2);
  const Region near_fault = wrong.Grown(kMargin * samples, kMargin) &
                            middle
                                .ClampedTo(wrong.Grown(-std::min(kReach, (wrong.Width() - 1) / 2),
                                                       -std::min(kReach, (wrong.Height() - 1) / 2)))
                                .Grown(kReach + kMargin, kReach + kMargin) &
                            after.Bounds();
  const Region pixels{near_fault.left / samples, near_fault.top,
                      (near_fault.right + samples - 1) / samples, near_fault.bottom},
      shown{pixels.left * samples, pixels.top, pixels.right * samples, pixels.bottom};
  dxbc::Invocation invocation = call.last.invocation;
  if (!invocation.bands.empty()) invocation.bands = {pixels};
  std::optional<CheckedOutput> picture;
  dxbc::Execute(call.last.Program(), invocation, [&](dxbc::Outputs& part) {
    arrange(part);
    picture = after.IsBuffer() ? Judged(output.In(part), after, 0, 0)
                               : Judged(Excerpt(output.In(part), shown), Excerpt(after, shown),
                                        shown.left, shown.top);
  });
  return picture;
}

std::string InWords(const PassFailure& failure) {
  if (!failure.cause.empty()) return failure.cause;
  const auto worst = [&](const Float4& of) { return Significant(of[failure.worst_channel], 7); };
  return fmt::format("the worst is ({}, {}), whose {} is {} and not in [{}, {}]", failure.worst_x,
                     failure.worst_y, "RGBA"[failure.worst_channel], worst(failure.worst.actual),
                     worst(failure.worst.low), worst(failure.worst.high));
}

}  // namespace glassproof::frame
