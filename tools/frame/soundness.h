// What is wrong with an entry of a capture whose earlier entries are sound. Empty if nothing is.
#pragma once

#include <string_view>

#include "frame/capture.h"

namespace glassproof::frame {

std::string_view FlawOf(const Capture& capture, const Resource& resource);
std::string_view FlawOf(const Capture& capture, const View& view);
std::string_view FlawOf(const Capture& capture, const Shader& shader);
std::string_view FlawOf(const Capture& capture, const Sampler& sampler);
std::string_view FlawOf(const Capture& capture, const Stage& stage);
std::string_view FlawOf(const Capture& capture, const InputLayout& layout);
std::string_view FlawOf(const Capture& capture, const Assembly& assembly);
std::string_view FlawOf(const Capture& capture, const Pipeline& pipeline);
std::string_view FlawOf(const Capture& capture, const Framebuffer& framebuffer);
std::string_view FlawOf(const Capture& capture, const Marker& marker);
std::string_view FlawOf(const Capture& capture, const Call& call);
inline std::string_view FlawOf(const Capture&, const Adapter&) { return {}; }

}  // namespace glassproof::frame
