#include "io/diff_images.h"

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <future>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "io/animation.h"
#include "io/image_difference.h"
#include "io/reading.h"
#include "io/text.h"

namespace glassproof {
namespace {

// One of the two files.
struct Side {
  explicit Side(const fs::path& path)
      : file(path),
        bytes(ReadFile(path, std::numeric_limits<int>::max())),
        profile(Named([&] { return ProfileOf(bytes); })) {}

  // Puts the file's name before what goes wrong in `read`.
  template <class Read>
  auto Named(const Read& read) const -> decltype(read()) {
    return Naming(file, read);
  }

  fs::path file;
  std::string bytes;
  ColorProfile profile;
};

struct Verdict {
  bool match;
  std::string text;
  double worst = 0;
  std::string heat_map;  // a PNG, if one is wanted
};

std::string Size(const Region& region) {
  return fmt::format("{}x{}", region.Width(), region.Height());
}

template <class Pixel>
std::string Text(const Pixel& p) {
  return fmt::format("({:.6g}, {:.6g}, {:.6g}, {:.6g})", 1.0 * p[0], 1.0 * p[1], 1.0 * p[2],
                     1.0 * p[3]);
}

class Comparison {
 public:
  Comparison(const DiffOptions& options, bool one_of_many)
      : options_(options), one_of_many_(one_of_many), a_(options.a), b_(options.b) {
    if ((BitsOf(a_.bytes) == 32) != (BitsOf(b_.bytes) == 32))
      throw InputError(
          "{} and {}: floats are no levels, so an EXR, HDR or PFM is compared only with another",
          a_.file, b_.file);
    if (a_.profile.IsLike(b_.profile)) return;
    const ColorProfile p3 = ColorProfile::DisplayP3();
    space_ = a_.profile.IsLike(p3) || b_.profile.IsLike(p3) ? p3 : ColorProfile::Srgb();
  }

  Verdict Run() const {
    if (!space_) return OfFiles();
    const std::string profiles =
        fmt::format("profiles differ: {} against {}", a_.profile.Name(), b_.profile.Name());
    if (!a_.profile.Convertible() || !b_.profile.Convertible())
      return {false, profiles + ", and there is no conversion between them"};
    Verdict verdict = OfFiles();
    verdict.text += fmt::format("\n  {}; compared in {}", profiles, space_->Name());
    return verdict;
  }

 private:
  Verdict OfFiles() const {
    const bool plain = !space_ && BitsOf(a_.bytes) == 8 && BitsOf(b_.bytes) == 8;
    const auto deep = [this](const Side& side) { return InOneSpace(side, DecodeDeep(side.bytes)); };
    Verdict verdict =
        plain ? OfBoth([](const Side& side) { return DecodeImage(side.bytes); }) : OfBoth(deep);
    return verdict.match ? OfAnimations(std::move(verdict)) : verdict;
  }

  Verdict OfAnimations(Verdict still) const {
    Animation first = a_.Named([&] { return Animation(a_.bytes); }),
              second = b_.Named([&] { return Animation(b_.bytes); });
    const auto differ = [&](std::string text) {
      return Verdict{false, std::move(text), 0, std::move(still.heat_map)};
    };
    const auto frames = [](const Animation& one) {
      return one.Count() == 0 ? "a still picture" : fmt::format("{} frames", one.Count());
    };
    if (first.Count() != second.Count())
      return differ(fmt::format("animations differ: {} against {}", frames(first), frames(second)));
    if (first.Count() == 0) return still;

    for (std::size_t i = 0; i < first.Count(); ++i) {
      Verdict frame = OfBoth([&](const Side& side) {
        return InOneSpace(side, (&side == &a_ ? first : second).Next());
      });
      if (!frame.match) {
        frame.text.insert(0, fmt::format("frame {} of {}: ", i + 1, first.Count()));
        return frame;
      }
      if (first.Seconds(i) != second.Seconds(i))
        return differ(fmt::format("frame {} of {} lasts {:g} s against {:g} s", i + 1,
                                  first.Count(), first.Seconds(i), second.Seconds(i)));
      if (frame.worst > still.worst) still = std::move(frame);
    }
    if (first.Plays() != second.Plays())
      return differ(fmt::format("the animations play {} times against {} (0 is for ever)",
                                first.Plays(), second.Plays()));
    still.text += fmt::format(", in {} frames", first.Count());
    return still;
  }

  // A converted image is rounded as the other file was, so a faithful conversion matches.
  DeepImage InOneSpace(const Side& side, DeepImage image) const {
    if (!space_ || side.profile.IsLike(*space_)) return image;
    side.profile.Convert(image, *space_);
    const float steps = BitsOf((&side == &a_ ? b_ : a_).bytes) == 8 ? 1 : 257;  // to a level
    for (Levels& pixel : image.Pixels()) {
      for (int c = 0; c < 3; ++c) pixel[c] = std::round(pixel[c] * steps) / steps;
    }
    return image;
  }

  // Compares what `decode` makes of each side.
  Verdict OfBoth(const auto& decode) const {
    const auto image_of = [&](const Side& side) {
      auto image = side.Named([&] { return decode(side); });
      for (auto& pixel : options_.ignore_hidden ? image.Pixels() : image.Pixels().first(0)) {
        if (pixel[3] == 0) pixel = {};
      }
      return image;
    };
    auto second = std::async(std::launch::async, [&] { return image_of(b_); });
    const auto a = image_of(a_), b = second.get();
    const ImageDifference difference = CompareImages(a, b, options_.tolerance);
    Verdict verdict{a.Bounds() == b.Bounds() && difference.count == 0, Describe(a, b, difference),
                    difference.worst};
    if (!options_.output.empty() && !(verdict.match && one_of_many_)) {
      const bool over_a = a.Bounds().Area() >= b.Bounds().Area();
      verdict.heat_map =
          EncodePng(DrawDifference(over_a ? a : b, over_a ? b : a, difference, options_.tolerance));
    }
    return verdict;
  }

  template <class Pixel>
  static std::string Describe(const Image<Pixel>& a, const Image<Pixel>& b,
                              const ImageDifference& difference) {
    const auto& [count, box, worst, x, y, hidden] = difference;
    if (a.Bounds() != b.Bounds())
      return fmt::format("sizes differ: {} against {}", Size(a.Bounds()), Size(b.Bounds()));
    if (worst == 0) return fmt::format("identical: {} pixels", Size(a.Bounds()));
    if (count == 0)
      return fmt::format("within the tolerance: the worst pixel is off by {:.4g}", worst);
    std::string text = fmt::format(
        "{} of {} pixels differ\n  bounding box: {} at ({}, {})\n  worst pixel: ({}, {}), off by "
        "{:.4g}: {} against {}",
        count, a.Bounds().Area(), Size(box), box.left, box.top, x, y, worst, Text(a(x, y)),
        Text(b(x, y)));
    if (hidden > 0) {
      text += fmt::format(
          "\n  {} of them differ only in colour under alpha 0, which --ignore-hidden leaves out",
          hidden == count ? "all" : std::to_string(hidden));
    }
    return text;
  }

  const DiffOptions& options_;
  bool one_of_many_;
  Side a_, b_;
  std::optional<ColorProfile> space_;  // in which to compare, if the profiles differ
};

}  // namespace

bool DiffImages(const DiffOptions& options, const std::string& name) {
  const Verdict verdict = Comparison(options, !name.empty()).Run();
  if (verdict.match && !name.empty()) return true;
  Print("{}{}", name.empty() ? "" : name + ": ", verdict.text);
  if (!verdict.heat_map.empty()) {
    WriteFile(options.output, verdict.heat_map);
    Print("  diff image: {}", options.output);
  }
  return verdict.match;
}

}  // namespace glassproof
