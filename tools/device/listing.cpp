#include "device/listing.h"

#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

namespace glassproof {

std::string Listing::Text() const {
  std::string text;
  for (const Line& line : lines) text += line.text + '\n';
  return text;
}

SourceLine Listing::OriginOf(int number) const {
  return number >= 1 && number <= std::ssize(lines) ? lines[number - 1].origin : SourceLine{};
}

bool ReadLineDirective(const std::string& line, SourceLine& place) {
  if (!line.starts_with("#line ")) return false;
  place.line = std::strtol(line.c_str() + 6, nullptr, 10);
  if (const std::size_t quote = line.find('"'); quote != line.npos)
    place.file = line.substr(quote + 1, line.rfind('"') - quote - 1);
  return true;
}

}  // namespace glassproof
