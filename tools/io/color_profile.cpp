#include "io/color_profile.h"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "io/text.h"

namespace glassproof {
namespace {

constexpr Chromaticities kBt709{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
constexpr Chromaticities kP3{0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06};
constexpr Chromaticities kBt2020{0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046};

// The ICC's parametric curve: (a x + b) ^ gamma from d on, and c x below it.
using Curve = std::array<double, 5>;  // gamma, a, b, c, d
constexpr Curve kSrgbCurve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
constexpr Curve kBt709Curve{1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081};
constexpr Curve PowerCurve(double gamma) { return {gamma, 1, 0, 0, 0}; }

cmsHPROFILE RgbProfile(const Chromaticities& xy, cmsToneCurve* curve) {
  if (!curve) return nullptr;
  const cmsCIExyY white{xy[0], xy[1], 1};
  const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
  cmsToneCurve* const curves[] = {curve, curve, curve};
  return cmsCreateRGBProfile(&white, &primaries, curves);
}

cmsHPROFILE RgbProfile(const Chromaticities& xy, const Curve& curve) {
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> built(
      cmsBuildParametricToneCurve(nullptr, 4, curve.data()), cmsFreeToneCurve);
  return RgbProfile(xy, built.get());
}

// Null if the profiles lack what it takes.
std::shared_ptr<void> Transform(cmsHPROFILE from, cmsHPROFILE to) {
  cmsHTRANSFORM transform = from && to ? cmsCreateTransform(from, TYPE_RGBA_FLT, to, TYPE_RGBA_FLT,
                                                            INTENT_RELATIVE_COLORIMETRIC, 0)
                                       : nullptr;
  return transform ? std::shared_ptr<void>(transform, cmsDeleteTransform) : nullptr;
}

}  // namespace

ColorProfile::ColorProfile(std::string name, void* handle) : name_(std::move(name)) {
  if (handle) handle_.reset(handle, cmsCloseProfile);
}

ColorProfile ColorProfile::Srgb(std::string name) {
  return {std::move(name), RgbProfile(kBt709, kSrgbCurve)};
}

ColorProfile ColorProfile::DisplayP3() { return {"Display P3", RgbProfile(kP3, kSrgbCurve)}; }

ColorProfile ColorProfile::FromIcc(std::string_view bytes) {
  ColorProfile profile(
      "", cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())));
  if (cmsHPROFILE icc = profile.handle_.get()) {
    std::array<char, 80> description{};
    cmsGetProfileInfoASCII(icc, cmsInfoDescription, "en", "US", description.data(),
                           description.size());
    profile.name_ = "the ICC profile " + Quoted(description.data());
    if (cmsGetColorSpace(icc) == cmsSigGrayData) {  // decoders give grey as RGB
      profile = {profile.name_,
                 RgbProfile(kBt709, static_cast<cmsToneCurve*>(cmsReadTag(icc, cmsSigGrayTRCTag)))};
    }
  }
  return Transform(profile.handle_.get(), Srgb().handle_.get())
             ? profile
             : Srgb("an unusable ICC profile, taken as sRGB");
}

ColorProfile ColorProfile::FromCicp(int primaries, int transfer) {
  const std::map<int, std::pair<const char*, Chromaticities>> gamuts{
      {1, {"BT.709", kBt709}}, {9, {"BT.2020", kBt2020}}, {12, {"Display P3", kP3}}};
  const std::map<int, Curve> curves{{1, kBt709Curve},  {4, PowerCurve(2.2)}, {5, PowerCurve(2.8)},
                                    {6, kBt709Curve},  {8, PowerCurve(1)},   {13, kSrgbCurve},
                                    {14, kBt709Curve}, {15, kBt709Curve}};
  const std::string codes = fmt::format("cICP {}/{}", primaries, transfer);
  if (!gamuts.contains(primaries) || !curves.contains(transfer)) return {codes, nullptr};
  const auto& [gamut, xy] = gamuts.at(primaries);
  return {fmt::format("{} ({})", primaries == 1 && transfer == 13 ? "sRGB" : gamut, codes),
          RgbProfile(xy, curves.at(transfer))};
}

ColorProfile ColorProfile::FromGamma(std::optional<double> gamma,
                                     const std::optional<Chromaticities>& primaries) {
  std::string name = gamma ? fmt::format("gamma {:.3g} (gAMA)", 1 / *gamma) : "sRGB's curve";
  if (primaries) name += " with the primaries of cHRM";
  const bool usual = !gamma || std::abs(*gamma * 2.2 - 1) < 0.01;
  const ColorProfile profile(
      name, RgbProfile(primaries.value_or(kBt709), usual ? kSrgbCurve : PowerCurve(1 / *gamma)));
  return Transform(profile.handle_.get(), Srgb().handle_.get())
             ? profile
             : Srgb("an unusable gAMA or cHRM, taken as sRGB");
}

bool ColorProfile::IsLike(const ColorProfile& other) const {
  if (name_ == other.name_ && !Convertible() && !other.Convertible()) return true;
  if (!Convertible() || !other.Convertible()) return false;
  constexpr int kSteps = 9;
  const DeepImage lattice = DeepImage::Of(Region::OfSize(kSteps * kSteps, kSteps), [](int x,
                                                                                      int y) {
    const auto level = [](int step) { return 255.0f * static_cast<float>(step) / (kSteps - 1); };
    return Levels{level(x % kSteps), level(x / kSteps), level(y), 255};
  });
  DeepImage own = lattice, others = lattice;
  Convert(own, DisplayP3());
  other.Convert(others, DisplayP3());
  return std::ranges::equal(own.Pixels(), others.Pixels(), [](const Levels& a, const Levels& b) {
    return std::ranges::equal(a, b,
                              [](float one, float two) { return std::abs(one - two) < 1.5f; });
  });
}

void ColorProfile::Convert(DeepImage& image, const ColorProfile& to) const {
  const std::shared_ptr<void> transform = Transform(handle_.get(), to.handle_.get());
  if (!transform) throw InputError("{} cannot be converted to {}", name_, to.name_);
  const auto scale_colors = [](std::span<Levels> pixels, float factor) {
    for (Levels& pixel : pixels)
      pixel = {pixel[0] * factor, pixel[1] * factor, pixel[2] * factor, pixel[3]};
  };
  for (int y = image.Bounds().top; y < image.Bounds().bottom; ++y) {
    const std::span row(&image(image.Bounds().left, y), image.Width());
    scale_colors(row, 1 / 255.0f);
    cmsDoTransform(transform.get(), row.data(), row.data(), image.Width());
    scale_colors(row, 255);
  }
}

}  // namespace glassproof
