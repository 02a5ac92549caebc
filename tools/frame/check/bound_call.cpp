#include "frame/check/bound_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/counters.h"
#include "check/dispatch.h"
#include "frame/check/footprint.h"
#include "io/memory_guard.h"
#include "reference/pipeline/primitive.h"
#include "reference/pipeline/thread_group.h"

namespace glassproof::frame {
namespace {

using dxbc::File;

template <class Entry>
Id<Entry> At(const std::vector<Slot<Entry>>& slots, Word slot) {
  const auto found = std::ranges::find(slots, slot, &Slot<Entry>::slot);
  return found == slots.end() ? Id<Entry>() : found->bound;
}

// Devices take a view of layers for another kind that those layers could be, such as a cube.
View TakenAs(dxbc::Dimension declared, View view, const Resource& texture) {
  constexpr Word kMayBeCube = 4;  // D3D11_RESOURCE_MISC_TEXTURECUBE
  const dxbc::Resource wanted{declared}, given{view.dimension};
  const auto is_multisampled = [](const dxbc::Resource& one) {
    return one.dimension >= dxbc::Dimension::Texture2DMS;
  };
  if (wanted.IsBuffer() || given.IsBuffer() || wanted.Axes() != given.Axes() ||
      wanted.Axes() == 3 || is_multisampled(wanted) != is_multisampled(given) ||
      (wanted.IsCube() && (view.count % 6 != 0 || !(texture.misc & kMayBeCube))))
    return view;
  view.dimension = declared;
  view.count = declared == dxbc::Dimension::TextureCube ? 6 : wanted.Layered() ? view.count : 1;
  return view;
}

void NeedMemory(double bytes) try {
  if (bytes > 0x1p28) RequireMemory(bytes, "it");
} catch (const InputError&) {
  throw Unjudged("it needs more memory than is free");
}

bool ReadsTarget(const dxbc::Blend& blend) {
  using Factor = dxbc::BlendFactor;
  const auto reads = [](const dxbc::BlendEquation& one) {
    return one.target != Factor::Zero || one.op >= dxbc::BlendOp::Min ||
           (one.source >= Factor::TargetAlpha && one.source <= Factor::SourceAlphaSaturated);
  };
  return blend.write_mask != 0 && (reads(blend.color) || reads(blend.alpha));
}

class CallBinder {
 public:
  CallBinder(Ledger& ledger, Shaders& shaders, const Call& call,
             const std::optional<BoundCall::Exactly>& exactly, BoundCall& bound)
      : ledger_(ledger),
        capture_(ledger.capture),
        shaders_(shaders),
        call_(call),
        exactly_(exactly),
        bound_(bound) {}

  void BindDispatch() {
    const Stage* stage = StageOf(capture_, call_, ShaderStage::Compute);
    if (!stage) throw Invalid("it has no compute shader");
    bound_.last = Bind(*stage);
    const std::vector<Word> groups = ArgumentsOf(ledger_.store, call_);
    const double threads =
        1.0 * groups[0] * groups[1] * groups[2] * ThreadsInGroup(bound_.last.Program());
    if (std::ranges::max(groups) > kMaxGroups || threads > 4.0 * kMaxTexels)
      throw Unjudged("it has more than 67,108,864 threads, or 65,535 groups along an axis");
    bound_.last.invocation.groups = {groups[0], groups[1], groups[2]};
    BindUavs(*stage);
  }

  void BindDraw(const Effects& effects) {
    const auto has = [this](ShaderStage stage) { return StageOf(capture_, call_, stage); };
    if (has(ShaderStage::Hull) || has(ShaderStage::Domain)) throw Unjudged("it is tessellated");
    if (const Stage* stage = has(ShaderStage::Geometry)) {
      throw Unjudged(capture_[stage->shader].streams.empty() ? "it has a geometry shader"
                                                             : "it has stream output");
    }
    if (!has(ShaderStage::Vertex)) throw Invalid("it has no vertex shader");
    const Stage none, &pixel = has(ShaderStage::Pixel) ? *has(ShaderStage::Pixel) : none;
    bound_.vertex = Bind(*has(ShaderStage::Vertex));
    bound_.last = Bind(pixel);

    const std::shared_ptr<const dxbc::Mesh> mesh = MeshOf(ledger_, call_, *bound_.vertex);
    const Framebuffer& framebuffer = capture_[call_.framebuffer];
    dxbc::Invocation& invocation = bound_.last.invocation;
    FindExtent(framebuffer, invocation);
    dxbc::PipelineState state = StateOf(capture_, framebuffer, mesh->topology, invocation.samples);
    ListTargets(framebuffer, state);
    invocation.geometry = std::make_shared<dxbc::Geometry>(dxbc::Geometry{Shade(mesh), state});
    CropTargets(effects);
    BindUavs(pixel);
  }

 private:
  BoundStage Bind(const Stage& stage) {
    BoundStage bound{stage.shader, &shaders_[stage.shader]};
    dxbc::Invocation& invocation = bound.invocation;
    invocation.fills_uavs = false,
    invocation.exact_filter = invocation.only_rounding = exactly_.has_value();
    for (const auto& [slot, declared] : bound.Program().constant_buffers)
      BindConstants(stage, slot, declared, bound);
    for (const auto& [slot, declared] : bound.Program().resources) {
      const Id<View> view = At(stage.views, slot);
      if (!view) {
        Lack(bound, File::Resource, slot, NameAt(declared.name, "t", slot));
        continue;
      }
      if (capture_[view].min_lod > 0) throw Unjudged("a resource has a least level of detail");
      const View taken =
          TakenAs(declared.dimension, capture_[view], capture_[capture_[view].resource]);
      if (taken != capture_[view]) {
        bound.gaps.push_back(
            {kUnboundResource, File::Resource, slot, 0,
             Mismatch(declared, "t", slot, view, Spelling(capture_[view].dimension)), true});
      }
      const auto texels = ledger_.TexelsOf(taken);
      CheckKind(texels->contents, declared, view, {kUnboundResource, File::Resource, slot}, bound);
      invocation.resources[slot] = &texels->contents;
      bound.inputs.push_back({slot, capture_[view].resource, texels});
    }
    for (const auto& [slot, declared] : bound.Program().samplers) {
      if (const Id<Sampler> sampler = At(stage.samplers, slot)) {
        invocation.samplers[slot] = SamplerOf(capture_[sampler], declared.compares);
        continue;
      }
      if (declared.compares) throw Invalid("no sampler is bound for a comparison");
      invocation.samplers[slot] = {.min_lod = -64};
      Lack(bound, File::Sampler, slot, NameAt(declared.name, "s", slot));
    }
    return bound;
  }

  static void Lack(BoundStage& bound, File file, Word slot, const std::string& name) {
    bound.gaps.push_back({kUnboundResource, file, slot, 0, "nothing is bound to " + name});
  }

  void BindConstants(const Stage& stage, Word slot, const dxbc::ConstantBuffer& declared,
                     BoundStage& bound) {
    const std::string name = NameAt(declared.name, "b", slot);
    const auto found = std::ranges::find(stage.constants, slot, &Constants::slot);
    if (found == stage.constants.end()) return Lack(bound, File::ConstantBuffer, slot, name);
    if (!capture_[found->buffer].IsKnown()) throw Unjudged("a resource could not be read back");
    const std::string& bytes = ledger_.store[{found->buffer}];
    const std::size_t first = std::min<std::size_t>(found->first, bytes.size() / 16),
                      count =
                          std::min<std::size_t>({found->count, 4096, bytes.size() / 16 - first});
    std::vector<Word>& words = bound.invocation.constants[slot];
    words.resize(4 * count);
    if (count > 0) std::memcpy(words.data(), &bytes[16 * first], 16 * count);
    if (const std::span<const Mark> marks = ledger_.marks.Of({found->buffer}); !marks.empty()) {
      BoundStage::Constants stale{slot, found->buffer};
      for (const dxbc::Constant& one : declared.constants) {
        if (one.used && one.offset < words.size() && marks[4 * first + one.offset] == kUnwritten)
          stale.unwritten.push_back(&one);
      }
      if (!stale.unwritten.empty()) bound.stale_constants.push_back(std::move(stale));
    }
    if (words.size() >= declared.words) return;
    bound.gaps.push_back(
        {kSmallConstants, File::ConstantBuffer, slot, static_cast<Word>(count),
         fmt::format("{} needs {} bytes, and {} gives {}", name, 4 * declared.words,
                     Label(capture_, found->buffer), 16 * count)});
  }

  std::string Mismatch(const dxbc::Binding& declared, const char* file, Word slot, Id<View> view,
                       std::string_view given) const {
    return fmt::format("{} is a {}, and {} is bound as a {}", NameAt(declared.name, file, slot),
                       Spelling(declared.dimension), Label(capture_, capture_[view].resource),
                       given);
  }

  // Direct3D leaves it open what a shader gets of a view that is not as it declares.
  void CheckKind(const dxbc::Resource& shape, const dxbc::Binding& declared, Id<View> view, Gap gap,
                 BoundStage& bound) {
    const bool floats = declared.scalar == dxbc::Scalar::Float;
    const std::string_view given =
        shape.dimension != declared.dimension ? Spelling(shape.dimension)
        : !shape.Typed() ? (shape.stride == declared.stride ? "" : "view of another stride")
        : floats != shape.format.IsInteger() ? ""
        : floats                             ? "view of integers"
                                             : "view of floats";
    if (given.empty()) return;
    gap.cause = Mismatch(declared, gap.file == File::Uav ? "u" : "t", gap.slot, view, given);
    throw Misbound("a view is not of the kind that its shader declares", bound.id, std::move(gap));
  }

  // All that is bound counts, whether the shader writes it or not.
  void FindExtent(const Framebuffer& framebuffer, dxbc::Invocation& invocation) const {
    constexpr Word kStandardPattern = ~Word{0};
    std::vector<Id<View>> views;
    for (const Slot<View>& target : framebuffer.targets) views.push_back(target.bound);
    if (framebuffer.depth) views.push_back(framebuffer.depth);
    invocation.viewport = Region::OfSize(16384, 16384);
    for (const Id<View> view : views) {
      const Window window(capture_, capture_[view]);
      const Resource& texture = capture_[window.resource];
      if (!std::has_single_bit(texture.samples) || texture.samples > 16 ||
          (texture.samples > 1 && texture.quality != 0 && texture.quality != kStandardPattern) ||
          (view != views[0] && window.shape.samples != invocation.samples))
        throw Unjudged("its samples are not in a standard pattern");
      invocation.samples = window.shape.samples;
      invocation.viewport = invocation.viewport & window.Pixels();
    }
  }

  void ListTargets(const Framebuffer& framebuffer, dxbc::PipelineState& state) {
    const dxbc::Program& program = bound_.last.Program();
    const bool two_sources = state.blends[0].TakesSecondOutput();
    if (two_sources && program.OutputAt(0) && !program.OutputAt(1) && !framebuffer.targets.empty())
      throw Invalid("its blend takes a second output, which its shader lacks");
    if ((two_sources && !program.OutputAt(1)) || (state.alpha_to_coverage && !program.OutputAt(0)))
      throw Unjudged("its blend takes an output that its shader lacks");
    if (framebuffer.depth &&
        (state.writes_depth || state.stencil || state.depth_test != dxbc::Comparison::Always)) {
      const View& view = capture_[framebuffer.depth];
      bound_.outputs.push_back({false, dxbc::kDepthSlot, framebuffer.depth, Window(capture_, view),
                                state.depth_test != dxbc::Comparison::Always});
      if (!bound_.outputs.back().window.shape.format.IsDepth())
        throw Unjudged("its depth buffer has no depth format");
      if (state.stencil) {
        bound_.outputs.push_back(
            {false, dxbc::kStencilSlot, framebuffer.depth, Window(capture_, view, Plane::Stencil)});
      }
    }
    for (const auto& [slot, view] : framebuffer.targets) {
      const dxbc::Varying* output = program.OutputAt(slot);
      if (!output || (two_sources && slot > 0)) continue;
      dxbc::Blend& blend = state.blends[slot];
      Window window(capture_, capture_[view]);
      const bool integers = window.shape.format.IsInteger();
      if (!window.shape.Typed() || !ObstacleTo(dxbc::Usage::Draw, window.shape).empty() ||
          (blend.TakesSecondOutput() && !two_sources))
        throw Unjudged("a target cannot be drawn to so");
      if (integers == (output->scalar == dxbc::Scalar::Float))
        throw Invalid("a target and its shader disagree on whether it holds floats");
      if (integers) blend.color = blend.alpha = {};
      bound_.outputs.push_back(
          {false, slot, view, std::move(window), ReadsTarget(blend), blend.write_mask});
    }
  }

  std::shared_ptr<const dxbc::ShadedMesh> Shade(const std::shared_ptr<const dxbc::Mesh>& mesh) {
    using Link = BoundCall::Link;
    BoundStage& vertex = *bound_.vertex;
    const std::vector<dxbc::Varying>& outputs = vertex.Program().outputs;
    std::vector<Link>& links = bound_.links;
    for (const dxbc::Varying& output : outputs) {
      if (output.semantic.starts_with("SV_RENDERTARGETARRAYINDEX") ||
          output.semantic.starts_with("SV_VIEWPORTARRAYINDEX"))
        throw Unjudged("its vertex shader chooses a layer or a viewport");
      const bool is_distance = output.semantic.starts_with("SV_CLIPDISTANCE") ||
                               output.semantic.starts_with("SV_CULLDISTANCE");
      for (int c = 0; c < output.Count() && (is_distance || output.IsPosition()); ++c)
        links.push_back({output.semantic, c, &output, c});
    }
    if (std::ranges::count(links, "SV_POSITION0", &Link::semantic) != 4)
      throw Unjudged("its vertex shader writes no position");
    for (const dxbc::Varying& input : bound_.last.Program().inputs) {
      for (int c = 0; c < 4 && !input.semantic.starts_with("SV_"); ++c) {
        if (!(input.read & input.mask & 1 << c)) continue;
        const auto output = std::ranges::find_if(outputs, [&](const dxbc::Varying& one) {
          return one.number == input.number && (one.mask >> c & 1);
        });
        if (output == outputs.end() || output->IsPosition())
          throw Invalid("its pixel shader reads what its vertex shader does not write");
        links.push_back({input.semantic, c - input.First(), &*output, c - output->First()});
      }
    }

    std::map<const dxbc::Varying*, int> channels;
    for (const Link& link : links)
      channels[link.output] = std::max(channels[link.output], link.source + 1);
    const auto count = static_cast<int>(mesh->Shaded());
    NeedMemory(8.0 * sizeof(dxbc::Value) * count * static_cast<double>(channels.size()));
    const auto shape_of = [count](int used, dxbc::Scalar scalar) -> dxbc::Resource {
      const char* type = scalar == dxbc::Scalar::Float ? "32f" : "32u";
      return {
          dxbc::Dimension::Buffer, FormatNamed(std::string("rgba", used) + type), {count, 1, 1}};
    };
    for (const auto& [output, used] : channels)
      vertex.invocation.targets[output->slot] =
          &bound_.shapes.emplace_back(shape_of(used, output->scalar));
    vertex.invocation.mesh = mesh;
    bound_.shaded = dxbc::Execute(vertex.Program(), vertex.invocation);
    bound_.author = shaders_.PositionOf(vertex.id).author;
    return bound_.Linked(bound_.shaded);
  }

  Footprint FootprintOf(const Effects& effects) {
    dxbc::Invocation& invocation = bound_.last.invocation;
    for (const BoundOutput& output : bound_.outputs)
      invocation.targets[output.slot] = &output.window.shape;
    const dxbc::Frame frame(invocation);
    Footprint footprint(invocation.viewport);
    for (std::size_t i = 0; i < frame.Primitives() && !frame.reached.Empty(); ++i) {
      const dxbc::Primitive primitive(frame, i);
      footprint.Add(primitive.IsLost() ? frame.reached : primitive.Bounds());
      if (primitive.IsLost()) break;
    }
    for (const BoundOutput& output : bound_.outputs) {
      const Subresource& of = output.window.spans[0].of;
      if (const auto change = effects.changes.find(of); change != effects.changes.end())
        footprint.Add(output.window, change->second, ledger_.store[of].size());
    }
    for (const Region& other : exactly_ ? exactly_->footprint : std::vector<Region>())
      footprint.Add(other);
    return footprint;
  }

  void CropTargets(const Effects& effects) {
    dxbc::Invocation& invocation = bound_.last.invocation;
    const Footprint footprint = FootprintOf(effects);
    const Region& bounds = footprint.Bounds();
    bound_.footprint = footprint.Bands(invocation.samples);
    if (ComesInBands(bound_.last.Program())) {
      invocation.bands = bound_.footprint;
      bound_.idle = bounds.Empty();
    } else if (bounds.Empty()) {
      invocation.viewport = Region::OfSize(1, 1);
    } else {
      invocation.viewport = bounds;
      NeedMemory(4.0 * sizeof(dxbc::Value) * static_cast<double>(bounds.Area()) *
                 invocation.samples * static_cast<double>(bound_.outputs.size()));
    }
    if (bound_.idle) return bound_.outputs.clear();
    for (BoundOutput& output : bound_.outputs) {
      const Window whole = output.window;
      output.window = whole.Cropped(invocation.bands.empty() ? invocation.viewport : bounds);
      Fill(output);
      invocation.targets[output.slot] = &output.before;
      const auto authors = ledger_.authors.find(whole.spans[0].of);
      if (output.slot != dxbc::kDepthSlot || authors == ledger_.authors.end()) continue;
      output.before.authors.reserve(output.before.Elements());
      for (const Window::Span& row : output.window.spans) {
        const dxbc::Author* first = &authors->second[row.offset / whole.stored];
        output.before.authors.insert(output.before.authors.end(), first, first + row.count);
      }
    }
  }

  void Fill(BoundOutput& output) {
    output.before = output.window.Read(ledger_.store);
    output.marks = ledger_.marks.Of(output.window);
  }

  void BindUavs(const Stage& stage) {
    constexpr double kBytesOfAWord = sizeof(dxbc::Value) + 12;
    BoundStage& bound = bound_.last;
    dxbc::Invocation& invocation = bound.invocation;
    for (const auto& [slot, declared] : bound.Program().uavs) {
      const Id<View> view = At(stage.uavs, slot);
      if (!view) {
        Lack(bound, File::Uav, slot, NameAt(declared.name, "u", slot));
        throw Misbound("a UAV is not bound", bound.id, bound.gaps.back());
      }
      const auto shares = [&](const BoundOutput& other) {
        const View &a = capture_[other.view], &b = capture_[view];
        return a.resource == b.resource && a.mip == b.mip &&
               (a.format != b.format ||
                (a.first < b.first + b.count && b.first < a.first + a.count));
      };
      if (std::ranges::any_of(bound_.outputs, shares)) throw Unjudged("two of its outputs overlap");
      BoundOutput& output = bound_.outputs.emplace_back(
          BoundOutput{true, slot, view, Window(capture_, capture_[view]), declared.read});
      const dxbc::Resource& shape = output.window.shape;
      CheckKind(shape, declared, view, {kUnboundResource, File::Uav, slot}, bound);
      if (!ObstacleTo(dxbc::Usage::Unordered, shape).empty())
        throw Unjudged("a UAV cannot be written in its format");
      NeedMemory(kBytesOfAWord * static_cast<double>(shape.Elements() * shape.WordsPerElement()));
      Fill(output);
      invocation.uavs[slot] = &output.before;
      if (!declared.increments && !declared.decrements) continue;
      if (!capture_[view].HasCounter())
        throw Invalid("a UAV lacks the counter that its shader uses");
      invocation.counters[slot] = ledger_.store.CountOf(view);
    }
    if (!invocation.counters.empty())
      invocation.any_order_will_do = PlacedUavs(*bound.shader).has_value();
  }

  Ledger& ledger_;
  const Capture& capture_;
  Shaders& shaders_;
  const Call& call_;
  const std::optional<BoundCall::Exactly>& exactly_;
  BoundCall& bound_;
};

}  // namespace

BoundCall::BoundCall(Ledger& ledger, Shaders& shaders, const Call& call, const Effects& effects,
                     const std::optional<Exactly>& exactly) {
  CallBinder binder(ledger, shaders, call, exactly, *this);
  Draws(call.verb) ? binder.BindDraw(effects) : binder.BindDispatch();
}

std::shared_ptr<const dxbc::ShadedMesh> BoundCall::Linked(const dxbc::Outcome& outcome) const {
  dxbc::ShadedMesh linked{vertex->invocation.mesh, {}, author};
  for (const Link& link : links) {
    const dxbc::Resource& from = outcome.targets.at(link.output->slot);
    dxbc::Resource& to = linked.varyings.try_emplace(link.semantic, from.Shape()).first->second;
    to.values.resize(from.values.size());
    for (std::size_t word = 0; word < from.values.size(); word += 4)
      to.values[word + link.channel] = from.values[word + link.source];
  }
  return std::make_shared<dxbc::ShadedMesh>(std::move(linked));
}

}  // namespace glassproof::frame
