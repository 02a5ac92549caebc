#include <imgui.h>

#include <cmath>

#include "screen.h"

namespace player {
namespace {

// Asks GDI for the file of a sans-serif font, so that none has to be shipped.
bool AddSystemFont(ImFontAtlas& atlas, float pixels) {
  const HDC dc = CreateCompatibleDC(nullptr);
  const HFONT font =
      CreateFontW(-16, 0, 0, 0, FW_NORMAL, FALSE, FALSE, FALSE, ANSI_CHARSET, OUT_TT_ONLY_PRECIS,
                  CLIP_DEFAULT_PRECIS, DEFAULT_QUALITY, VARIABLE_PITCH | FF_SWISS, L"Segoe UI");
  const HGDIOBJ previous = SelectObject(dc, font);
  const DWORD size = GetFontData(dc, 0, 0, nullptr, 0);
  const bool found = size != GDI_ERROR && size > 0;
  if (found) {
    void* data = ImGui::MemAlloc(size);  // the atlas frees it
    GetFontData(dc, 0, 0, data, size);
    atlas.AddFontFromMemoryTTF(data, static_cast<int>(size), pixels);
  }
  SelectObject(dc, previous);
  DeleteObject(font);
  DeleteDC(dc);
  return found;
}

}  // namespace

void Screen::LoadFonts(float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  if (AddSystemFont(atlas, std::round(kTextSize * scale)) &&
      AddSystemFont(atlas, std::round(kTitleSize * scale)) && atlas.Build())
    return;
  atlas.Clear();
  ImFontConfig built_in;
  built_in.SizePixels = std::round(13 * scale);
  atlas.AddFontDefault(&built_in);
}

}  // namespace player
