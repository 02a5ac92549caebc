#include "frame/check/validation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

#include "frame/layout.h"

namespace glassproof::frame {
namespace {

using dxbc::Varying;

bool IsLinked(const Varying& input) { return input.IsRead() && !input.semantic.starts_with("SV_"); }

// Stages are linked by their registers. An input that only has another name does no harm.
std::string Mislink(const std::vector<Varying>& given, const std::vector<Varying>& taken,
                    const char* giver, const std::string& taker) {
  for (const Varying& input : taken) {
    const auto same = std::ranges::find(given, input.semantic, &Varying::semantic);
    if (!IsLinked(input) || same == given.end() ||
        (same->number == input.number && same->First() == input.First()))
      continue;
    return fmt::format("{} takes {} from register {}.{}, and {} puts it in {}.{}", taker,
                       Printable(input.semantic), input.number, "xyzw"[input.First() & 3], giver,
                       same -> number, "xyzw"[same->First() & 3]);
  }
  return "";
}

std::string BreachInDraw(Ledger& ledger, const Call& call) {
  const Capture& capture = ledger.capture;
  const Framebuffer& framebuffer = capture[call.framebuffer];
  if (framebuffer.refused)
    return "the targets that were last set do not go together, so the earlier ones stay bound";
  if (framebuffer.viewports.empty() && !framebuffer.targets.empty()) return "it has no viewport";

  const auto stage = [&](ShaderStage which) { return StageOf(capture, call, which); };
  const Stage *vertex = stage(ShaderStage::Vertex), *pixel = stage(ShaderStage::Pixel);
  if (!vertex) return "";
  const dxbc::Program& first = ledger.shaders[vertex->shader].program;
  if (const Id<InputLayout> layout = capture[call.assembly].layout) {
    const std::string breach = Mislink(ledger.shaders.InputsOf(layout), first.inputs,
                                       "the input layout", Label(capture, vertex->shader));
    if (!breach.empty()) return breach;
  }
  if (!pixel || stage(ShaderStage::Domain) || stage(ShaderStage::Geometry)) return "";
  return Mislink(first.outputs, ledger.shaders[pixel->shader].program.inputs, "the vertex shader",
                 Label(capture, pixel->shader));
}

// One that is only bound, and that no shader declares, may be mapped.
bool Touches(Ledger& ledger, const Call& call, Id<Resource> resource) {
  const Capture& capture = ledger.capture;
  std::ptrdiff_t idle = 0;
  for (const Id<Stage> id : call.stages) {
    const dxbc::Program& program = ledger.shaders[capture[id].shader].program;
    for (const Constants& one : capture[id].constants)
      idle += one.buffer == resource && !program.constant_buffers.contains(one.slot);
    for (const Slot<View>& one : capture[id].views)
      idle += capture[one.bound].resource == resource && !program.resources.contains(one.slot);
  }
  return std::ranges::count(UsedBy(capture, call), resource) > idle;
}

std::string BreachOfUsage(const Capture& capture, const Call& call) {
  constexpr Word kImmutable = 1, kDynamic = 2, kHoldsArguments = 0x10;
  if (call.to && capture[call.to].usage == kImmutable)
    return Label(capture, call.to) + " is immutable";
  if (call.verb == Verb::UpdateSubresource && capture[call.to].usage == kDynamic)
    return Label(capture, call.to) + " is dynamic, and so must be mapped";
  if (RunsShaders(call.verb) && call.from && !(capture[call.from].misc & kHoldsArguments))
    return Label(capture, call.from) + " lacks D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS";
  if (call.verb == Verb::GenerateMips) {
    const Id<Resource> texture = capture[call.view].resource;
    if (!(capture[texture].misc & kGeneratesMips))
      return Label(capture, texture) + " lacks D3D11_RESOURCE_MISC_GENERATE_MIPS";
  }
  if (call.verb == Verb::ResolveSubresource &&
      !(MayBeCopied(capture[call.from].format, call.numbers[2]) &&
        MayBeCopied(capture[call.to].format, call.numbers[2])))
    return "it resolves between unlike formats";
  return "";
}

}  // namespace

std::string BreachIn(Ledger& ledger, const Call& call) try {
  for (const Id<Resource> id : call.mapped) {
    if (id && Touches(ledger, call, id)) return Label(ledger.capture, id) + " is still mapped";
  }
  if (std::string breach = BreachOfUsage(ledger.capture, call); !breach.empty()) return breach;
  for (const Id<Stage> id : call.stages) {
    const Stage& stage = ledger.capture[id];
    for (const Word slot : stage.clashing) {
      const auto& used = ledger.shaders[stage.shader].program.resources;
      if (!used.contains(slot)) continue;
      return fmt::format("{} is still bound as {}, so on Windows it reads as zero",
                         NameAt(used.at(slot).name, "t", slot),
                         Draws(call.verb) ? "a compute shader's UAV" : "a draw's output");
    }
  }
  return Draws(call.verb) ? BreachInDraw(ledger, call) : "";
} catch (const dxbc::Refusal& refusal) {
  throw Unjudged(refusal.what());
}

bool MayBeCopied(Word from, Word to) {
  // DXGI numbers each family in a row, from its typeless format on, but for those of BGRA and BGRX.
  constexpr Word kFirsts[] = {1, 5, 9, 15, 19, 23, 26, 27, 33, 39, 44, 48, 53, 60, 65};
  constexpr Word kSharedExponent = 67, kTypeless32 = 39;
  const auto family = [&](Word format) {
    if (format == kSharedExponent) return kTypeless32;
    if (format >= 90 && format <= 93) return Word{87} + (format - 90) / 2;
    return format == 0 || format > 65 ? format
                                      : *std::prev(std::ranges::upper_bound(kFirsts, format));
  };
  return family(from) == family(to);
}

}  // namespace glassproof::frame
