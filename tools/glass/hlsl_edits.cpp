#include "glass/hlsl_edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "glass/hlsl_pieces.h"

namespace glassproof {
namespace {

using Pieces = std::span<const Piece>;

// Pieces of the old text, and those that have taken their place.
struct Hunk {
  Pieces before, after;
  std::size_t at;  // where it begins in the new text
};

// By the longest common subsequence. What is too long for that is one hunk.
std::vector<Hunk> HunksOf(Pieces a, Pieces b, std::size_t text_size) {
  constexpr std::size_t kMostCells = 1 << 24;
  const std::size_t columns = b.size() + 1;
  if ((a.size() + 1) * columns > kMostCells) {
    if (std::ranges::equal(a, b, {}, &Piece::words, &Piece::words)) return {};
    return {{a, b, b.empty() ? 0 : b[0].begin}};
  }
  std::vector<std::uint16_t> common((a.size() + 1) * columns);
  const auto from = [&](std::size_t i, std::size_t j) -> auto& { return common[i * columns + j]; };
  for (std::size_t i = a.size(); i-- > 0;) {
    for (std::size_t j = b.size(); j-- > 0;) {
      from(i, j) = a[i].words == b[j].words ? static_cast<std::uint16_t>(from(i + 1, j + 1) + 1)
                                            : std::max(from(i + 1, j), from(i, j + 1));
    }
  }

  std::vector<Hunk> hunks;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size(); ++i, ++j) {
    const std::size_t first_i = i, first_j = j;
    while (i < a.size() && j < b.size() && a[i].words != b[j].words)
      ++(from(i + 1, j) >= from(i, j + 1) ? i : j);
    if (i == a.size() || j == b.size()) i = a.size(), j = b.size();
    if (i > first_i || j > first_j)
      hunks.push_back({a.subspan(first_i, i - first_i), b.subspan(first_j, j - first_j),
                       first_j < b.size() ? b[first_j].begin : text_size});
  }
  return hunks;
}

std::string_view TextOf(std::string_view text, Pieces pieces) {
  return pieces.empty() ? "" : text.substr(pieces[0].begin, pieces.back().end - pieces[0].begin);
}

// The body of a branch must stay one statement. Where it is a branch itself, its end is not known.
std::string Trapped(std::string_view text, const Piece& piece) {
  const std::string own(TextOf(text, {&piece, 1}));
  const std::string with_trap = piece.place != Piece::Place::Body ? "GlassproofTrap(); " + own
                                : own.ends_with(';') ? "{ GlassproofTrap(); " + own + " }"
                                                     : "if (GlassproofTrap()) {} else " + own;
  return fmt::format(
      R"(#ifndef GLASSPROOF_TRAP
#define GLASSPROOF_TRAP
#ifdef COMPUTE
RWTexture2D<float> glassproof_trap : register(u{});
bool GlassproofTrap() {{ glassproof_trap[uint2(0, 0)] = 1; return false; }}
#else
bool GlassproofTrap() {{ discard; return false; }}
#endif
#endif
{}{}{})",
      kTrapSlot, text.substr(0, piece.begin), with_trap, text.substr(piece.end));
}

bool TakesTrap(const Piece& piece) { return piece.place != Piece::Place::Other; }

std::size_t BranchesIn(Pieces pieces) {
  std::set<int> blocks;
  for (const Piece& piece : pieces) {
    if (TakesTrap(piece)) blocks.insert(piece.block);
  }
  return blocks.size();
}

}  // namespace

std::vector<HlslEdit> EditsBetween(std::string_view before, std::string_view after) {
  const std::vector<Piece> old_pieces = PiecesOf(before), new_pieces = PiecesOf(after);
  const std::vector<Hunk> hunks = HunksOf(old_pieces, new_pieces, after.size());

  struct Site {
    const Piece* first;
    std::set<const Hunk*> hunks;
  };
  std::map<std::pair<bool, int>, Site> sites;  // by whether it was removed, and its block
  for (const Hunk& hunk : hunks) {
    // A branch that is gone was put to the test only if the old shader would have taken it.
    for (const bool removed : {false, true}) {
      if (removed && !hunk.after.empty() && BranchesIn(hunk.before) <= BranchesIn(hunk.after))
        continue;
      const Pieces pieces = removed ? hunk.before : hunk.after;
      const bool any_trap = BranchesIn(pieces) > 0;
      for (const Piece& piece : pieces) {
        if (any_trap ? !TakesTrap(piece) : &piece != pieces.data()) continue;
        sites.try_emplace({removed, piece.block}, Site{&piece}).first->second.hunks.insert(&hunk);
      }
    }
  }

  std::vector<HlslEdit> edits;
  for (const auto& [key, site] : sites) {
    HlslEdit& edit = edits.emplace_back(HlslEdit{site.first->line, key.first});
    std::size_t copied = 0;
    for (const Hunk* hunk : site.hunks) {
      edit.undone += fmt::format("{}\n{}\n", after.substr(copied, hunk->at - copied),
                                 TextOf(before, hunk->before));
      copied = hunk->at + TextOf(after, hunk->after).size();
    }
    edit.undone += after.substr(copied);
    if (TakesTrap(*site.first)) edit.trapped = Trapped(edit.removed ? before : after, *site.first);
  }
  return edits;
}

}  // namespace glassproof
