// What a call touches, and what to call things.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frame/capture.h"

namespace glassproof::frame {

struct Subresource {
  auto operator<=>(const Subresource&) const = default;

  Id<Resource> resource;
  Word index = 0;  // mips count before layers
};

std::vector<Subresource> SubresourcesOf(const Capture& capture, const View& view);

// The targets and UAVs that a draw or a dispatch may write, or the view that a call clears.
std::vector<Id<View>> ViewsWrittenBy(const Capture& capture, const Call& call);
// All that it may change, but for what is not known.
std::vector<Subresource> WrittenBy(const Capture& capture, const Call& call);
// All that it may read or change, perhaps with repeats.
std::vector<Id<Resource>> UsedBy(const Capture& capture, const Call& call);

// Null if it has no shader there.
const Stage* StageOf(const Capture& capture, const Call& call, ShaderStage stage);

// The texture that shows a call's work, if there is one.
std::optional<Subresource> PictureOf(const Capture& capture, const Call& call);
// What was presented last, or else drawn to last.
std::optional<Subresource> FinalPicture(const Capture& capture);

// As job.json spells them.
std::span<const std::string_view> NamesOf(Verb);
std::span<const std::string_view> NamesOf(ShaderStage);
std::span<const std::string_view> NamesOf(Kind);
std::span<const std::string_view> NamesOf(Past);
std::span<const std::string_view> NamesOf(Use);
std::span<const std::string_view> NamesOf(dxbc::Dimension);
std::string_view Spelling(auto value) { return NamesOf(value)[static_cast<int>(value)]; }

// Its debug name, or else such as "texture 7" or "ps-3". None holds a control character.
std::string Label(const Capture& capture, Id<Resource> resource);
std::string Label(const Capture& capture, Id<Shader> shader);
// "DrawIndexed(36, 0, 0)"
std::string Label(const Call& call);
// "albedo (t0)"
std::string NameAt(const std::string& name, const char* file, Word slot);
std::string Printable(std::string text);

}  // namespace glassproof::frame
