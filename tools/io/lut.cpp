#include "io/lut.h"

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include "io/text.h"
#include "io/text_lines.h"

namespace glassproof {
namespace {

void ExpectNumbers(const TextLines& lines, std::size_t first, std::size_t count) {
  for (std::size_t word = first; word < lines.Words().size(); ++word) lines.Number(word);
  if (lines.Words().size() != first + count)
    lines.Fail("it has {} numbers, and should have {}", lines.Words().size() - first, count);
}

Lut::Color ColorFrom(const TextLines& lines, std::size_t first) {
  if (lines.Words().size() != first + 3) ExpectNumbers(lines, first, 3);
  return {lines.Number(first), lines.Number(first + 1), lines.Number(first + 2)};
}

void ReadKeyword(const TextLines& lines, Lut& lut) {
  const std::string keyword = Lowercase(lines.Words()[0]);
  if (keyword == "lut_1d_size" || keyword == "lut_3d_size") {
    if (lut.side != 0)
      lines.Fail("a second table, such as a shaper's, is not supported; give each a file");
    ExpectNumbers(lines, 1, 1);
    lut.axes = keyword == "lut_1d_size" ? 1 : 3;
    const float side = lines.Number(1), most = lut.axes == 1 ? 65536.0f : 256.0f;
    if (side < 2 || side > most || side != std::floor(side))
      lines.Fail("the size is {:g}, and must be a whole number from 2 to {:g}", side, most);
    lut.side = static_cast<int>(side);
  } else if (keyword == "domain_min" || keyword == "domain_max") {
    (keyword == "domain_min" ? lut.least : lut.most) = ColorFrom(lines, 1);
  } else if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
    ExpectNumbers(lines, 1, 2);
    lut.least.fill(lines.Number(1));
    lut.most.fill(lines.Number(2));
  } else if (keyword != "title" && !keyword.ends_with("_video_range")) {
    lines.Fail("{} is neither a number nor a keyword of a .cube file", Quoted(lines.Words()[0]));
  }
}

}  // namespace

Lut DecodeLut(std::string_view bytes) {
  const std::string text = DecodeText(bytes);
  Lut lut;
  const auto needed = [&] {
    return std::size_t{1} * lut.side * (lut.axes == 1 ? 1 : lut.side * lut.side);
  };
  for (TextLines lines(text); lines.Next();) {
    if (std::string_view("+-.0123456789").find(lines.Words()[0][0]) == std::string_view::npos) {
      ReadKeyword(lines, lut);
      continue;
    }
    if (lut.side == 0) lines.Fail("LUT_3D_SIZE or LUT_1D_SIZE must come before the entries");
    if (lut.entries.size() == needed())
      lines.Fail("the table has more than its {} entries", needed());
    lut.entries.push_back(ColorFrom(lines, 0));
  }
  if (lut.side == 0) throw InputError("it has no LUT_3D_SIZE or LUT_1D_SIZE");
  if (lut.entries.size() < needed())
    throw InputError("the table is truncated: it has {} entries of {}", lut.entries.size(),
                     needed());
  return lut;
}

}  // namespace glassproof
