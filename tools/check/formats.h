// The formats that a job's textures may have, and their texels as a GPU holds them.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "reference/types/image.h"
#include "check/job.h"

namespace glassproof {

struct PixelFormat {
  dxbc::Format format;
  int dxgi;  // its DXGI_FORMAT
};

std::span<const PixelFormat> PixelFormats();
const PixelFormat& FormatNamed(std::string_view name);
std::vector<std::string_view> FormatNames();

std::size_t TexelBytes(const dxbc::Format& format);
void EncodeTexel(const dxbc::Format& format, const Word* words, std::byte* to);
void DecodeTexel(const dxbc::Format& format, const std::byte* from, Word* words);

// Appends a texel, as near to `channels` as the format allows.
void AddTexel(dxbc::Resource& to, const Eigen::Array4d& channels);

// Adds every smaller mip to a texture that has one, by averaging.
void GenerateMips(dxbc::Resource& texture);

// A buffer is folded into rows.
Region PictureBounds(const dxbc::Resource& resource);

// Of known contents, or else of the nominal ones. An integer shows its lowest byte. It shows at
// most `channels`.
Image8 PictureOf(const dxbc::Resource& resource, int channels = 4, double white = 1);

}  // namespace glassproof
