// Puts what a run found in the user's terms: lines of source, and what to give next.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "check/search.h"
#include "judge/findings.h"

namespace glassproof {

// The first `most` of them, and how many more there are.
std::string Listed(std::vector<std::string> items, std::size_t most, const char* between);

Place PlaceOf(const Subject& subject, Word at);
// Without repeats, in the order of the source.
std::vector<Place> PlacesOf(const Subject& subject, std::span<const Word> instructions);

FoundHazard Explained(const Subject& subject, const dxbc::Hazard& hazard);

// "gain = 0 and mask has mips"
std::string InWords(const Guesses& guesses, const Choice& choice, std::span<const int> knobs,
                    const Sizes& sizes);

std::string UnusedDefine(const JobPass& pass, const std::string& name);

// Adds the warnings of a pass's compilation, and what it was given for lack of a word.
void AddCircumstances(const Subject& subject, const BoundPass& bound, Circumstances& to);

// A sentence on where narrow bounds first became wide on their way to an output, or nothing.
std::string WhereBoundsOpen(const Subject& subject, const Prediction& prediction,
                            std::size_t output);

// Of an output that was written, but is flat or sparse.
std::string WhyNothingShows(const Evidence::Output& output, const std::string& name);

// Of the textures that were given, those whose texels or mips may differ much between devices.
std::vector<std::string> AskForPlainerTextures(const BoundPass& bound);

// How to replace the made-up inputs of a pass with real ones.
std::vector<std::string> AskForInputs(const Subject& subject, const BoundPass& bound);

}  // namespace glassproof
