#include <string_view>
#include <vector>
#include "glass/d3d11/host_fault.h"

#include "gpu/passes/background.h"
#include "gpu/passes/blur.h"
#include "gpu/passes/field.h"
#include "gpu/passes/handover.h"

namespace glassproof {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace): the faults are in these types
using Site = FaultSite;

// The input is the output of an earlier pass, or else what another input is.
HostFault Rebind(std::string_view what, std::string_view pass, std::string_view input,
                 std::string_view to) {
  return {"binding", what, pass, [=](Site& site) {
            const Surface* other =
                site.outputs.contains(to) ? &site.outputs.at(to) : site.call.Input(to);
            for (Binding& binding : site.call.inputs) {
              if (binding.name == input && binding.surface && other) binding.surface = other;
            }
          }};
}

// The region's edges move, in the calls that `when` picks.
HostFault Reshape(std::string_view what, std::string_view pass, Region change,
                  bool (*when)(const Site&) = nullptr) {
  return {"region", what, pass, [=](Site& site) {
            if (when && !when(site)) return;
            for (Region* region : {&site.call.region, &site.call.footprint}) {
              *region =
                  *region & Region{region->left + change.left, region->top + change.top,
                                   region->right + change.right, region->bottom + change.bottom};
            }
          }};
}

HostFault KeepOneIsland(std::string_view what, std::string_view pass) {
  return {"region", what, pass, [](Site& site) {
            if (!site.call.islands.Empty())
              site.call = site.call.Over(site.call.islands.Regions()[0]);
          }};
}

template <class Constants>
HostFault Miscompute(std::string_view what, std::string_view pass, void (*change)(Constants&)) {
  return {"constant", what, pass, [=](Site& site) {
            if (site.call.constants.Bytes().size() != sizeof(Constants)) return;
            auto constants = site.call.constants.As<Constants>();
            change(constants);
            site.call.constants = constants;
          }};
}

HostFault Skip(std::string_view what, std::string_view pass, bool (*when)(const Site&) = nullptr) {
  return {"skip", what, pass, [=](Site& site) { site.skip = !when || when(site); }};
}

// Keys that `blank` makes equal count as one.
template <class Key>
HostFault OmitFromKey(std::string_view what, void (*blank)(Key&)) {
  return {.kind = "cache", .what = what, .same_key = [=](Cache::Key a, Cache::Key b) {
            for (Cache::Key* key : {&a, &b}) {
              if (Key* chosen = std::get_if<Key>(key)) blank(*chosen);
            }
            return a == b;
          }};
}

// The renderer cannot tell one backdrop from the next.
template <class Backdrop>
HostFault ConfuseBackdrops(std::string_view what, void (*change)(Backdrop&)) {
  return {.kind = "cache", .what = what, .alter_frame = [=](Frame& frame) {
            if (auto* backdrop = std::get_if<Backdrop>(&frame.backdrop)) change(*backdrop);
          }};
}

bool FromTarget(const Site& site) { return !site.call.Input("source")->srv; }
bool ToBgra(const Site& site) { return site.call.output->format == DXGI_FORMAT_B8G8R8A8_UNORM; }
bool OnTunedPath(const Site& site) {
  return site.call.spec->threads.copies_rest || site.call.spec->threads.scatters;
}

}  // namespace

// clang-format off
const std::vector<HostFault>& HostFaults() {
  static const std::vector<HostFault> faults{
      Rebind("normal reads the smoothed distance twice", "normal", "distance", "smoothed"),
      Rebind("normal reads the raw distance twice", "normal", "smoothed", "distance"),
      Rebind("normal reads a distance smoothed along one axis", "normal", "smoothed", "smooth_h"),
      Rebind("smooth_v reads the raw distance", "smooth_v", "source", "distance"),
      Rebind("distance reads its sign from the seeds", "distance", "mask", "seeds"),
      Rebind("a flood round reads the unflooded seeds", "flood", "seeds", "seed"),
      Rebind("a silhouette is cut from the field", "silhouette", "mask", "normal"),
      Rebind("blur_v reads the unblurred background", "blur_v", "source", "background"),
      Rebind("a stacked blur reads the background", "blur_h", "source", "background"),
      Rebind("expand reads cells blurred along one axis", "expand", "source", "coarse_h"),
      Rebind("glass reads the texture that blur_h wrote", "glass", "blurred", "blur_h"),
      Rebind("a group's second member has the first's blur", "composite", "blurred 2", "blurred"),
      Rebind("a layer is not frosted", "composite", "frosted", "below"),
      Rebind("a layer takes the last layer's mask", "composite", "mask", "mask"),
      Rebind("a layer's shadow is its mask", "composite", "shadow", "mask"),
      Rebind("an element is laid over the background alone", "composite", "below", "background"),
      Rebind("text is chosen for the unblurred background", "vote", "blurred", "background"),
      Rebind("the backdrop is packed in place of the frame", "pack", "frame", "unpacked"),

      OmitFromKey<FieldKey>("a field's key lacks the shape", [](auto& key) { key.shape = 0; }),
      OmitFromKey<FieldKey>("a field's key lacks the offset in a pixel", [](auto& key) { key.on_grid.x = 0; }),
      OmitFromKey<FieldKey>("a field's key lacks the height", [](auto& key) { key.on_grid.height = 0; }),
      OmitFromKey<FieldKey>("a field's key lacks the flood's reach", [](auto& key) { key.reach = 0; }),
      OmitFromKey<FieldKey>("a field's key lacks the outline", [](auto& key) { key.outline = {}; }),
      OmitFromKey<ShadowKey>("a shadow's key lacks the shape", [](auto& key) { key.field.shape = 0; }),
      OmitFromKey<ShadowKey>("a shadow's key lacks the softness", [](auto& key) { key.softness = 0; }),
      OmitFromKey<ShadowKey>("a shadow's key lacks the kind", [](auto& key) { key.kind = {}; }),
      OmitFromKey<ShadowKey>("a shadow's key lacks the tint's angle", [](auto& key) { key.tint.angle = 0; }),
      OmitFromKey<BlurKey>("a blur's key lacks sigma", [](auto& key) { key.sigma = 0; }),
      OmitFromKey<BlurKey>("a blur's key lacks the kernel", [](auto& key) { key.radius = 0; }),
      OmitFromKey<BlurKey>("a blur's key lacks the mirror", [](auto& key) { key.mirrored = false; }),
      OmitFromKey<BlurKey>("a blur's key lacks the ramp's end", [](auto& key) { key.ramp.to.y = 0; }),
      OmitFromKey<BlurKey>("a blur's key lacks the panel that it is inside", [](auto& key) { key.inside = {}; }),
      ConfuseBackdrops<detail::Background>("the background's key lacks the picture", [](auto& b) { b.image.id = 0; }),
      ConfuseBackdrops<HostBackdrop>("a host's backdrop version is ignored", [](auto& b) { b.version = 1; }),

      Reshape("the mask lacks its last row", "mask", {0, 0, 0, -1}),
      Reshape("the normal lacks its first column", "normal", {1, 0, 0, 0}),
      Reshape("blur_h omits the rows that blur_v reaches", "blur_h", {0, 16, 0, 0}, OnTunedPath),
      Reshape("the blur stops short of the lens's reach", "blur_v", {0, 0, -8, 0}, OnTunedPath),
      Reshape("the halved grid lacks its last columns", "reduce", {0, 0, -3, 0}),
      Reshape("the coarse grid lacks its first row", "coarse_v", {0, 1, 0, 0}),
      Reshape("an element's footprint cuts its shadow", "composite", {0, 0, 0, -2}, OnTunedPath),
      Reshape("the copy of an in-place target lacks a column", "copy", {0, 0, -1, 0}, FromTarget),
      Reshape("the fused blur stops short of the lens's reach", "blur", {0, 0, -8, 0}),
      KeepOneIsland("a blur covers only its first island", "blur"),
      KeepOneIsland("a batch covers only its first island", "composite"),
      KeepOneIsland("a copy covers only its first island", "copy"),
      Reshape("the packed region lacks its last row", "pack", {0, 0, 0, -1}),

      Miscompute<BackgroundConstants>("the background is half a texel off", "background", [](auto& c) { c.origin.x += 0.5f; }),
      Miscompute<MaskConstants>("the mask is 1/16 px off", "mask", [](auto& c) { c.corner.y += 0.0625f; }),
      Miscompute<FloodConstants>("the flood's longer jumps are halved", "flood", [](auto& c) { c.jump = (c.jump + 1) / 2; }),
      Miscompute<BlurConstants>("a blur's last weight is dropped", "blur_v", [](auto& c) { c.weights[15] = 0; }),
      Miscompute<FusedBlurConstants>("the fused blur's last weight is dropped", "blur", [](auto& c) { c.weights[15] = 0; }),
      Miscompute<DistanceConstants>("distances are cut short", "distance", [](auto& c) { c.reach /= 2; }),
      Miscompute<ConvolveConstants>("the tent starts a tap late", "reduce_h", [](auto& c) { ++c.first_tap; }),
      Miscompute<PanelConstants>("a panel's light is mirrored", "composite", [](auto& c) { c.light.y = -c.light.y; }),
      Miscompute<LayerConstants>("a layer's shadow is 1/4 px off", "composite", [](auto& c) { c.shadow_origin.x += 0.25f; }),
      Miscompute<PanelConstants>("a group's shadows are never one", "composite", [](auto& c) { c.cohesion = 0; }),
      Miscompute<PanelConstants>("a group's materials blend too little", "composite", [](auto& c) { c.blending *= 0.9f; }),
      Miscompute<RampConstants>("a ramp ends 1/4 px late", "ramp_h", [](auto& c) { c.none.y += 0.25f; }),
      Miscompute<InsideConstants>("a blur inside reads a column beyond", "inside", [](auto& c) { ++c.window.right; }),
      Miscompute<TransferConstants>("the white level is left out", "unpack", [](auto& c) { c.white_level = c.white_level > 0; }),

      Skip("the flood's first round is skipped", "flood", [](auto& site) { return site.label.round == 0; }),
      Skip("smooth_v is skipped", "smooth_v"),
      Skip("the second element is skipped", "composite", [](auto& site) { return site.label.element == 1; }),
      Skip("an in-place target is not copied", "copy", FromTarget),
      Skip("nothing is copied into a BGRA8 target", "copy", ToBgra),
      Skip("blur_v runs only under an inspector", "blur_v", [](auto& site) { return !site.inspected; }),
  };
  return faults;
}
// clang-format on

}  // namespace glassproof
