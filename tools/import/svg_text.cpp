#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "import/artwork.h"
#include "import/color.h"
#include "io/image_file.h"
#include "io/text.h"

namespace glassproof {
namespace {

constexpr std::size_t kNowhere = std::string::npos;
constexpr std::size_t kMaxEmbeddedBytes = std::size_t{64} << 20;

constexpr SvgFeature kUnsupportedElements[] = {
    {"foreignobject", "<foreignObject> is not drawn"},
    {"flowroot", "<flowRoot> is not drawn"},
    {"meshgradient", "<meshgradient> is not drawn"},
    {"script", "<script> is not run"},
    {"animate", "animation is ignored"},
    {"set ", "animation is ignored"},
};

constexpr SvgFeature kUnsupportedCss[] = {
    {"@keyframes", "animation is ignored"},
    {"@import", "@import is not followed"},
    {"@media", "@media rules are ignored"},
    {"var(", "CSS variables, var(), are not supported"},
    {"lab(", "lab() colours are not supported"},
    {"lch(", "lch() colours are not supported"},
    {"oklab(", "oklab() colours are not supported"},
    {"oklch(", "oklch() colours are not supported"},
    {"color-mix(", "color-mix() is not supported"},
    {"light-dark(", "light-dark() is not supported"},
    {"backdrop-filter", "backdrop-filter is not supported"},
};

// The file name in an attribute that holds a relative address.
std::string Unescaped(std::string_view address) {
  std::string name;
  for (std::size_t at = 0; at < address.size(); ++at) {
    const char* digits = address.data() + at + 1;
    unsigned code = 0;
    if (address[at] == '%' && at + 2 < address.size() &&
        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2 && code != 0) {
      name += static_cast<char>(code);
      at += 2;
    } else {
      name += address[at];
      if (address.substr(at).starts_with("&amp;")) at += 4;
    }
  }
  return name;
}

bool IsNameLetter(char c) { return (c >= 'a' && c <= 'z') || c == '-'; }

bool IsInternal(std::string_view address) {
  return address.empty() || address.starts_with('#') || address.starts_with("data:");
}

std::string CssRgba(const Color& color) {
  const auto level = [](float channel) { return std::lround(channel * 255); };
  return fmt::format("rgba({},{},{},{:.7g})", level(color.r), level(color.g), level(color.b),
                     color.a);
}

// The name in lower case, without its namespace prefix.
std::string LocalName(std::string_view name) { return Lowercase(name.substr(name.find(':') + 1)); }

// pugixml finds the values, and they are replaced in the text itself. So a DOCTYPE's entities reach
// the renderer as written, and its messages name the file's own lines.
class SvgRewriter : pugi::xml_tree_walker {
 public:
  SvgRewriter(std::string text, const fs::path& file, IconFolder& folder, Warnings& warnings)
      : text_(std::move(text)), parsed_(text_), file_(file), folder_(folder), warnings_(warnings) {}

  std::string Rewrite() {
    pugi::xml_document svg;
    const pugi::xml_parse_result result =
        svg.load_buffer_inplace(parsed_.data(), parsed_.size(),
                                pugi::parse_cdata | pugi::parse_doctype, pugi::encoding_utf8);
    if (!result) {
      throw InputError("invalid SVG at {}: {}", LineAndColumn(text_, result.offset),
                       result.description());
    }
    svg.traverse(*this);
    return out_.append(text_, copied_);
  }

 private:
  bool for_each(pugi::xml_node& node) override {
    for (const std::span<const SvgFeature> features : {RenderersGaps(), {kUnsupportedElements}}) {
      for (const SvgFeature& feature : features) {
        if ((Lowercase(node.name()) + " ").starts_with(feature.start)) Warn(feature.warning);
      }
    }
    const std::string_view content = node.value();
    if (node.type() == pugi::node_doctype &&
        content.find("SYSTEM", content.find("<!ENTITY")) != kNowhere) {
      Warn("external entities are not loaded");
    }
    Replace(content, RewriteCss(content));
    const std::string name = LocalName(node.name());
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view value = attribute.value();
      if (LocalName(attribute.name()) != "href") {
        Replace(value, RewriteCss(value));
      } else if (name != "a" && !IsInternal(value)) {
        Replace(value, Embedded(value, name == "image" || name == "feimage"));
      }
    }
    return true;
  }

  // `value` lies in parsed_, after those that have been replaced.
  void Replace(std::string_view value, const std::string& replacement) {
    if (value == replacement) return;
    const auto offset = static_cast<std::size_t>(value.data() - parsed_.data());
    out_.append(text_, copied_, offset - copied_) += replacement;
    copied_ = offset + value.size();
  }

  void Warn(std::string_view message) { warnings_.Add(fmt::format("{}: {}", file_, message)); }

  void WarnNotLoaded(std::string_view address) {
    Warn(Quoted(address) + " is not loaded: only images inside the icon's folder are");
  }

  std::string RewriteCss(std::string_view css) {
    const std::string lower = Lowercase(css);
    std::string out;
    for (std::size_t at = 0; at < css.size();) {
      const auto sees = [&](std::string_view word) {
        return (at == 0 || !IsNameLetter(lower[at - 1])) &&
               lower.compare(at, word.size(), word) == 0;
      };
      for (const SvgFeature& feature : kUnsupportedCss) {
        if (lower[at] == feature.start[0] && sees(feature.start)) Warn(feature.warning);
      }
      if (sees("url(")) {
        const std::size_t start = std::min(css.find_first_not_of(" \t\r\n'\"", at + 4), css.size());
        const std::string_view address =
            css.substr(start, css.find_first_of("()'\"", start) - start);
        if (!IsInternal(address) && !address.starts_with('&')) WarnNotLoaded(address);
      }
      if (sees("color(")) {
        const std::string arguments(css.substr(at + 6, css.find_first_of("()", at + 6) - at - 6));
        if (const std::optional<Color> color = ParseCssColorFunction(arguments)) {
          out += CssRgba(Clipped(*color));
          at += 7 + arguments.size();
          continue;
        }
        Warn("the colour " + Quoted("color(" + arguments + ")") + " is not supported");
      }
      out += css[at++];
    }
    return out;
  }

  // The image as a "data:" address; else one that leads nowhere.
  std::string Embedded(std::string_view address, bool image) {
    const std::string name = Unescaped(address);
    const bool relative = name.find(':') == kNowhere && name[0] != '/' && name[0] != '\\';
    if (relative && image && warnings_.Open()) {
      try {
        const fs::path file = ResolveName(file_.parent_path(), name);
        const std::string png = EncodePng(DecodeAsSrgb(folder_.Read(file, kMaxEmbeddedBytes)));
        if (out_.size() + png.size() > kMaxEmbeddedBytes) throw InputError("too much to embed");
        return "data:image/png;base64," + Base64(png);
      } catch (const InputError& error) {
        Warn(Quoted(address) + " is not loaded: " + error.what());
      }
    } else {
      WarnNotLoaded(address);
    }
    return "not-loaded";
  }

  const std::string text_;
  std::string parsed_;  // a copy, in which pugixml ends each value with a zero
  const fs::path& file_;
  IconFolder& folder_;
  Warnings& warnings_;
  std::string out_;
  std::size_t copied_ = 0;  // how much of text_ is in out_
};

}  // namespace

bool LooksLikeSvg(std::string_view bytes) {
  using namespace std::string_view_literals;
  // Past white space, byte-order marks and the zeros of UTF-16.
  const std::size_t first = bytes.find_first_not_of(" \t\r\n\xef\xbb\xbf\xff\xfe\0"sv);
  return first != kNowhere && bytes[first] == '<';
}

std::string PrepareSvg(std::string_view bytes, const fs::path& file, IconFolder& folder,
                       Warnings& warnings) {
  std::string text = DecodeText(bytes);
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  // A declaration of UTF-16 is no longer true.
  if (const std::size_t end = text.find("?>");
      text.starts_with("<?xml ") && end != kNowhere &&
      Lowercase(text.substr(0, end)).find("utf-16") != kNowhere) {
    text.erase(0, end + 2);
  }
  return SvgRewriter(std::move(text), file, folder, warnings).Rewrite();
}

}  // namespace glassproof
