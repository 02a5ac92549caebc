// What an image's numbers mean, by Little CMS.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/errors.h"
#include "reference/types/image.h"

namespace glassproof {

// RGBA in 8-bit levels, with all of a file's precision. Alpha is straight.
using Levels = std::array<float, 4>;
using DeepImage = Image<Levels>;

// x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;

class ColorProfile {
 public:
  static ColorProfile Srgb(std::string name = "sRGB");
  static ColorProfile DisplayP3();

  // One that is damaged, or is for neither RGB nor grey, is taken as sRGB, as browsers do.
  static ColorProfile FromIcc(std::string_view bytes);
  // By the code points of ITU-T H.273.
  static ColorProfile FromCicp(int primaries, int transfer);
  // By PNG's gAMA and cHRM. What is not given is as in sRGB, and so is a gamma of 1 / 2.2.
  static ColorProfile FromGamma(std::optional<double> gamma,
                                const std::optional<Chromaticities>& primaries);

  const std::string& Name() const { return name_; }
  bool Convertible() const { return handle_ != nullptr; }  // an HDR curve, for one, is not

  // Whether the two differ by no more than the many published copies of sRGB do.
  bool IsLike(const ColorProfile& other) const;

  // Both must be convertible. Colours are not clipped, so they may leave 0..255.
  void Convert(DeepImage& image, const ColorProfile& to) const;

 private:
  ColorProfile(std::string name, void* handle);

  std::string name_;
  std::shared_ptr<void> handle_;
};

}  // namespace glassproof
