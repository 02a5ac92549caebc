#pragma once

#include <pugixml.hpp>

#include "import/artwork.h"

namespace glassproof {

// ThorVG takes one class for an element and one rule for a class, and no colour with an alpha.
// Illustrator, for one, writes more. So this moves every style into the attributes that it sets.
void MakePlain(pugi::xml_document& svg, const Warn& warn);

}  // namespace glassproof
